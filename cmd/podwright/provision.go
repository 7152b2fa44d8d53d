package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/provision"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/supabase"
)

type provisionOptions struct {
	dryRun, sql, create bool
	forRestore          bool
	ref, org, region    string
}

func (a *app) provisionCommand() *cobra.Command {
	var o provisionOptions
	cmd := a.jsonFlag(a.yesFlag(&cobra.Command{
		Use: "supabase", Short: "Give the pod its tables, ledger and buckets, or repair them", Args: takes(0),
		Long: "Give the pod its tables, ledger and buckets, or repair them.\n\n" +
			"Set SUPABASE_DB_URL, SUPABASE_URL and SUPABASE_SERVICE_KEY; or set\n" +
			"SUPABASE_ACCESS_TOKEN and give --project-ref or --create.",
		RunE: func(cmd *cobra.Command, _ []string) error { return a.provision(cmd.Context(), o) },
	}))
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "change nothing; exit 3 if anything would change")
	cmd.Flags().BoolVar(&o.sql, "sql", false, "change nothing; print the SQL")
	cmd.Flags().StringVar(&o.ref, "project-ref", "", "an existing project's `REF`")
	cmd.Flags().BoolVar(&o.create, "create", false, "make a new project")
	cmd.Flags().StringVar(&o.org, "org", "", "the new project's organisation, if you have several")
	cmd.Flags().StringVar(&o.region, "region", "", "the new project's region, such as eu-west-2")
	cmd.Flags().BoolVar(&o.forRestore, "for-restore", false, "point the pod at an empty project, to restore a backup into")
	cmd.MarkFlagsMutuallyExclusive("project-ref", "create")
	return group("provision", "Set up a production store", cmd)
}

// A provisioning is one run of the command.
type provisioning struct {
	*app
	provisionOptions
	pod      *pods.Pod
	settings settings
	access   provision.Access
	files    *supabase.Files
	report   provisionReport
	leaving  string // the daemon's address in a project that is given up
}

type provisionReport struct {
	provision.Plan
	Settings []string          `json:"settings"` // the names that go into .env
	Applied  bool              `json:"applied"`
	Trials   []provision.Trial `json:"trials,omitempty"`
}

var errWouldChange = fault{errors.New("provisioning would change something")}

func (a *app) provision(ctx context.Context, o provisionOptions) (err error) {
	run := &provisioning{app: a, provisionOptions: o}
	if _, run.pod, err = a.checked(); err != nil {
		return err
	}
	if run.settings, err = a.loadSettings(); err != nil {
		return err
	}
	if err := run.findProject(ctx); err != nil {
		return err
	}
	if err := run.sameHome(); err != nil {
		return err
	}
	if run.files, err = supabase.NewFiles(run.access.URL, run.access.ServiceKey, run.pod.Job.Name); err != nil {
		return err
	}
	project, err := provision.Open(ctx, provision.Target{
		AdminURL: run.access.DBURL, Options: sqlOptions(run.settings), Pod: run.pod, DaemonURL: run.unlessLeaving(run.settings.get(databaseSetting)),
		Reload: run.daemonURL, Ledger: run.liveLedger(),
	})
	if err != nil {
		return err
	}
	defer project.Close()
	err = run.carryOut(ctx, project)
	if a.json && !o.sql && run.report.Target != "" {
		return errors.Join(err, a.printJSON(run.report))
	}
	return err
}

// daemonURL reads the address afresh, since this run or another may have saved one.
func (r *provisioning) daemonURL() (string, error) {
	s, err := r.loadSettings()
	if err != nil {
		return "", err
	}
	return r.unlessLeaving(cmp.Or(s.saved[databaseSetting], s.get(databaseSetting))), nil
}

func (r *provisioning) unlessLeaving(url string) string {
	if url == r.leaving {
		return ""
	}
	return url
}

// liveLedger is the ledger that the database must hold, if the pod is already there.
func (r *provisioning) liveLedger() string {
	data, _ := os.ReadFile(r.path("keys/" + ledger.CheckpointFile))
	kept, err := ledger.ParseCheckpoint(data)
	if err != nil || r.forRestore || r.settings.saved[storeSetting] != onSupabase {
		return ""
	}
	return kept.Ledger
}

// sameHome keeps a live pod from being pointed at an empty store.
func (r *provisioning) sameHome() error {
	saved := r.settings.saved
	if saved[storeSetting] != onSupabase {
		return nil
	}
	if name := podOf(saved[databaseSetting]); name != "" && name != r.pod.Job.Name {
		return fmt.Errorf("this pod's cases are kept under the name %s, and pod.yaml now says %s: set job.name back", name, r.pod.Job.Name)
	}
	if home := strings.TrimRight(saved[projectSetting], "/"); home != "" && home != strings.TrimRight(r.access.URL, "/") {
		if !r.forRestore {
			return fmt.Errorf("this pod's cases are in the project at %s, not %s: give that project's settings, or to restore a backup here add --for-restore", home, r.access.URL)
		}
		r.leaving = saved[databaseSetting]
		r.say("The pod will leave the project at %s, which is not changed. Stop every daemon that uses it.", home)
	}
	return nil
}

// unsaved is the settings that the daemon needs and .env does not hold yet.
func (r *provisioning) unsaved() (map[string]string, error) {
	want := map[string]string{projectSetting: r.access.URL, keySetting: r.access.ServiceKey}
	if ca := r.settings.get(caSetting); ca != "" {
		var err error
		if want[caSetting], err = filepath.Abs(ca); err != nil {
			return nil, err
		}
	}
	if given := r.settings.get(databaseSetting); given != "" && r.settings.saved[databaseSetting] == "" {
		want[databaseSetting] = given
	}
	maps.DeleteFunc(want, func(name, value string) bool { return r.settings.saved[name] == value })
	return want, nil
}

func (r *provisioning) carryOut(ctx context.Context, project *provision.Project) error {
	plan, err := project.Inspect(ctx)
	if err != nil {
		return err
	}
	unsaved, err := r.unsaved()
	if err != nil {
		return err
	}
	r.report = provisionReport{Plan: plan, Settings: slices.AppendSeq([]string{}, maps.Keys(unsaved))}
	slices.Sort(r.report.Settings)
	r.showPlan()
	switch changes := !plan.Empty() || len(unsaved) > 0; {
	case r.dryRun && changes:
		return errWouldChange
	case r.dryRun || r.sql:
		return nil
	case changes:
		if err := r.consent(ctx, "Apply this to "+plan.Target+"?"); err != nil {
			return err
		}
	}
	if _, err := project.Apply(ctx, func(url string) error {
		return r.saveSettings(map[string]string{databaseSetting: url})
	}); err != nil {
		return err
	}
	r.report.Applied = !plan.Empty()
	daemonURL, err := r.daemonURL()
	if err != nil {
		return err
	}
	if err := r.selfTest(ctx, project, daemonURL); err != nil {
		return err
	}
	if len(unsaved) > 0 { // only once they are proved
		if _, ok := unsaved[databaseSetting]; ok {
			unsaved[databaseSetting] = daemonURL
		}
		if err := r.saveSettings(unsaved); err != nil {
			return err
		}
	}
	return r.switchOver(ctx)
}

func (r *provisioning) showPlan() {
	show := r.print
	if r.json || r.sql {
		show = r.say
	}
	show("%s", r.report.String())
	if len(r.report.Settings) > 0 {
		show("To be saved in %s: %s.", r.path(envFile), strings.Join(r.report.Settings, ", "))
	}
	if r.sql {
		fmt.Fprint(r.out, r.report.SQL())
	}
}

func (r *provisioning) selfTest(ctx context.Context, project *provision.Project, daemonURL string) error {
	trials, err := project.SelfTest(ctx, daemonURL)
	if err != nil {
		return err
	}
	storage := provision.Trial{What: "Storage keeps, returns and deletes a file", OK: true}
	if err := r.files.RoundTrip(ctx); err != nil {
		storage.OK, storage.Detail = false, err.Error()
	}
	r.report.Trials = append(trials, storage)
	failed := 0
	r.say("\nSelf-test:")
	for _, t := range r.report.Trials {
		if t.OK {
			r.say("  ok      %s", t.What)
			continue
		}
		failed++
		r.say("  FAILED  %s: %s", t.What, t.Detail)
	}
	if failed > 0 {
		return fault{errors.New("the self-test found " + count(failed, "fault") + ", so the pod was not switched over")}
	}
	return nil
}

// switchOver moves the pod to Supabase, but only if that leaves nothing behind.
func (r *provisioning) switchOver(ctx context.Context) error {
	if r.settings.saved[storeSetting] == onSupabase {
		if r.say("\nThe pod is on Supabase."); r.forRestore {
			r.say("Next: %s", r.command("restore DIR"))
		}
		return nil
	}
	moved, err := r.leaveEmptyDev(ctx)
	if err != nil {
		return err
	}
	if moved {
		r.say("\nThe pod is now on Supabase.\nNext: %s", r.command("run"))
	} else {
		r.say("\nThe pod stays on its dev store, which is not empty.\nNext: %s", r.command("migrate"))
	}
	return nil
}

// leaveEmptyDev retires the dev store and switches over, if it holds no ledger.
func (r *provisioning) leaveEmptyDev(ctx context.Context) (bool, error) {
	dev, err := r.openDev()
	if err != nil {
		return false, err
	}
	defer dev.Close()
	empty := func() (bool, error) {
		identity, err := store.Identities.Get(ctx, dev, store.IdentityKey)
		return err == nil && identity.Rev == 0, err
	}
	if ok, err := empty(); !ok {
		return false, err
	}
	if err := dev.Freeze(); err != nil {
		return false, err
	}
	if ok, err := empty(); !ok { // a first request got in before the freeze
		return false, errors.Join(err, dev.Thaw())
	}
	if err := r.saveSettings(map[string]string{storeSetting: onSupabase}); err != nil {
		return false, err
	}
	return true, dev.Retire(r.report.Target)
}
