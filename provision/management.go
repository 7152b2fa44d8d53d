package provision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// API is a client of Supabase's Management API. Its errors hold no secret.
type API struct {
	URL, Token string       // URL is Supabase's own if empty
	Progress   func(string) // told what is being waited for; may be nil
	RootCert   string       // as in sql.Options, for trying a temporary login
}

// An Organization owns projects. Other calls take its Slug.
type Organization struct {
	ID   string `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
}

type apiProject struct {
	Ref     string `json:"ref"`
	Name    string `json:"name"`
	Status  string `json:"status"`
	OrgID   string `json:"organization_id"`
	OrgSlug string `json:"organization_slug"`
}

const projectPatience = 15 * time.Minute

var projectRefShape = regexp.MustCompile(`^[a-z0-9]{20}$`)

// Organizations lists those that the token can see.
func (a API) Organizations(ctx context.Context) ([]Organization, error) {
	var orgs []Organization
	if err := a.call(ctx, http.MethodGet, "/v1/organizations", nil, &orgs); err != nil {
		return nil, fmt.Errorf("list organizations: %w", err)
	}
	return orgs, nil
}

// Find returns the ref of the project of this name, or "" if there is none.
// An empty org means any. Several of one name are an error.
func (a API) Find(ctx context.Context, name, org string) (string, error) {
	var projects []apiProject
	if err := a.call(ctx, http.MethodGet, "/v1/projects", nil, &projects); err != nil {
		return "", fmt.Errorf("list projects: %w", err)
	}
	var refs []string
	for _, p := range projects {
		gone := p.Status == "REMOVED" || p.Status == "GOING_DOWN"
		if p.Name == name && !gone && (org == "" || org == p.OrgSlug || org == p.OrgID) {
			refs = append(refs, p.Ref)
		}
	}
	if len(refs) > 1 {
		return "", fmt.Errorf("%d projects are named %q: choose one of %s with --project-ref", len(refs), name, strings.Join(refs, ", "))
	}
	return cmp.Or(refs...), nil
}

// Create makes a project, unless one of that name exists. It asks only once:
// there is no idempotency key, and a project costs money. If the answer is
// lost, it looks for the project in the list.
func (a API) Create(ctx context.Context, name, org, region, dbPassword string) (string, error) {
	if slices.Contains([]string{name, org, region, dbPassword}, "") {
		return "", errors.New("a new project needs a name, an organization, a region and a database password")
	}
	if ref, err := a.Find(ctx, name, org); err != nil {
		return "", err
	} else if ref != "" {
		return "", fmt.Errorf("a project named %q exists already: use it with --project-ref %s", name, ref)
	}
	type selection struct {
		Type string `json:"type"`
		Code string `json:"code"`
	}
	request := struct {
		Name     string    `json:"name"`
		Org      string    `json:"organization_slug"`
		Password string    `json:"db_pass"`
		Region   selection `json:"region_selection"`
	}{name, org, dbPassword, selection{"specific", region}}
	var made apiProject
	err := a.call(ctx, http.MethodPost, "/v1/projects", request, &made, dbPassword)
	if apiOutcomeUnknown(err) {
		made.Ref, err = a.findLost(ctx, name, org, err)
	}
	if err != nil {
		return "", fmt.Errorf("create project %q: %w", name, err)
	}
	return made.Ref, nil
}

func (a API) findLost(ctx context.Context, name, org string, cause error) (string, error) {
	a.say("Supabase did not confirm the new project; looking for it.")
	for attempt := 1; attempt < apiAttempts; attempt++ {
		if err := apiPause(ctx, apiBackoff(attempt)); err != nil {
			return "", err
		}
		if ref, err := a.Find(ctx, name, org); ref != "" || err != nil {
			return ref, err
		}
	}
	return "", fmt.Errorf("%w; it is not listed yet, so run this again in a minute", cause)
}

// Wait returns once the project's database, pooler and Storage are healthy.
func (a API) Wait(ctx context.Context, ref string) error {
	path, err := projectPath(ref)
	if err != nil {
		return err
	}
	var last string
	var said time.Time
	for attempt, start := 1, time.Now(); ; attempt++ {
		pending, err := a.pending(ctx, path)
		switch {
		case err != nil:
			return fmt.Errorf("project %s: %w", ref, err)
		case pending == "":
			return nil
		case time.Since(start) > projectPatience:
			return fmt.Errorf("project %s is not ready after %s (%s): look at it in Supabase's dashboard, then run this again with --project-ref %s", ref, projectPatience, pending, ref)
		case pending != last || time.Since(said) > 30*time.Second:
			a.say("Waiting for project %s: %s (%s).", ref, pending, time.Since(start).Round(time.Second))
			last, said = pending, time.Now()
		}
		if err := apiPause(ctx, apiBackoff(attempt)); err != nil {
			return err
		}
	}
}

// pending says what is not ready yet, or nothing.
func (a API) pending(ctx context.Context, path string) (string, error) {
	var p apiProject
	err := a.call(ctx, http.MethodGet, path, nil, &p)
	if apiOutcomeUnknown(err) {
		return err.Error(), nil
	} else if err != nil {
		return "", err
	}
	switch p.Status {
	case "ACTIVE_HEALTHY":
		return a.unhealthy(ctx, path)
	case "INACTIVE", "PAUSING":
		return "", errors.New("it is paused: restore it in Supabase's dashboard and run this again")
	case "INIT_FAILED":
		return "", errors.New("it could not be set up by Supabase: delete it in the dashboard and create it again, or ask Supabase's support")
	case "REMOVED", "GOING_DOWN":
		return "", errors.New("it has been deleted: choose another, or use --create")
	}
	return fmt.Sprintf("its status is %q", p.Status), nil
}

func (a API) unhealthy(ctx context.Context, path string) (string, error) {
	var services []struct{ Name, Status string }
	err := a.call(ctx, http.MethodGet, path+"/health?services=db,pooler,storage", nil, &services)
	if apiOutcomeUnknown(err) {
		return err.Error(), nil
	} else if err != nil {
		return "", err
	}
	waiting := []string{"db", "pooler", "storage"}
	for _, s := range services {
		waiting = slices.DeleteFunc(waiting, func(name string) bool { return name == s.Name && s.Status == "ACTIVE_HEALTHY" })
	}
	if len(waiting) == 0 {
		return "", nil
	}
	return strings.Join(waiting, ", ") + " not healthy yet", nil
}

// projectPath does not quote a wrong ref, which may be a secret in the wrong place.
func projectPath(ref string) (string, error) {
	if !projectRefShape.MatchString(ref) {
		return "", errors.New("a project's ref is the 20 lower-case letters in https://PROJECTREF.supabase.co: copy it from the project's settings")
	}
	return "/v1/projects/" + ref, nil
}

func (a API) say(format string, args ...any) {
	if a.Progress != nil {
		a.Progress(fmt.Sprintf(format, args...))
	}
}
