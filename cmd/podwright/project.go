package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/podwright/podwright/provision"
)

const (
	adminSetting = "SUPABASE_DB_URL"
	tokenSetting = "SUPABASE_ACCESS_TOKEN"
)

// findProject settles which project is meant, and how to get in.
func (r *provisioning) findProject(ctx context.Context) error {
	s := r.settings
	if r.ref == "" && !r.create {
		var missing []string
		for _, name := range []string{adminSetting, projectSetting, keySetting} {
			if s.get(name) == "" {
				missing = append(missing, name)
			}
		}
		if len(missing) > 0 {
			return withHint(errors.New("not set: "+strings.Join(missing, ", ")),
				"copy them from the project's Connect and API Keys pages; or set %s and add --project-ref REF or --create", tokenSetting)
		}
		r.access = provision.Access{DBURL: s.get(adminSetting), URL: s.get(projectSetting), ServiceKey: s.get(keySetting)}
		return nil
	}
	api := provision.API{
		URL: s.get("SUPABASE_API_URL"), Token: s.get(tokenSetting), RootCert: s.get(caSetting),
		Progress: func(line string) { r.say("%s", line) },
	}
	if api.Token == "" {
		return withHint(errors.New(tokenSetting+" is not set"), "make a personal access token on your Supabase account's page")
	}
	ref, password, err := r.ref, "", error(nil)
	if r.create {
		if ref, password, err = r.createProject(ctx, api); err != nil {
			return err
		}
	}
	if err := api.Wait(ctx, ref); err != nil {
		return err
	}
	if r.access, err = api.Access(ctx, ref, password); err != nil {
		return err
	}
	// A custom domain stands; another project's own address does not.
	if custom := s.get(projectSetting); custom != "" && !strings.Contains(custom, ".supabase.co") {
		r.access.URL = custom
	}
	return nil
}

// createProject makes the pod's project, or finds the one that an earlier run made.
func (r *provisioning) createProject(ctx context.Context, api provision.API) (ref, password string, err error) {
	org, err := r.organisation(ctx, api)
	if err != nil {
		return "", "", err
	}
	name := r.pod.Client + " " + r.pod.Job.Name
	if ref, err = api.Find(ctx, name, org); err != nil || ref != "" {
		if err == nil {
			r.say("The project %q exists already, as %s.", name, ref)
		}
		return ref, "", err
	}
	if r.settings.saved[storeSetting] == onSupabase {
		return "", "", errors.New("this pod is already in the project at " + r.settings.saved[projectSetting] + ": use --project-ref")
	}
	region := r.region
	if region == "" {
		region = provision.RegionNear(r.pod.Timezone)
	}
	r.say("Create the project %q in the organisation %s, region %s. Supabase may charge for it.", name, org, region)
	switch {
	case r.dryRun:
		return "", "", errWouldChange
	case r.sql:
		return "", "", errors.New("--sql needs a project to inspect: create it first")
	}
	if err := r.consent(ctx, "Create it?"); err != nil {
		return "", "", err
	}
	password = rand.Text()
	ref, err = api.Create(ctx, name, org, region, password)
	if err == nil {
		r.say("Created %s. Its database password is kept nowhere: reset it in the dashboard if you want one.", ref)
	}
	return ref, password, err
}

func (r *provisioning) organisation(ctx context.Context, api provision.API) (string, error) {
	orgs, err := api.Organizations(ctx)
	if err != nil {
		return "", err
	}
	var slugs []string
	for _, org := range orgs {
		if org.Slug == r.org || r.org == "" && len(orgs) == 1 {
			return org.Slug, nil
		}
		slugs = append(slugs, fmt.Sprintf("%s (%s)", org.Slug, org.Name))
	}
	if len(orgs) == 0 {
		return "", errors.New("the account has no organisation: make one in the Supabase dashboard")
	}
	return "", errors.New("say which organisation with --org: " + strings.Join(slugs, ", "))
}
