package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/sql"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
	"github.com/podwright/podwright/store/supabase"
)

// The settings that choose a store and reach it.
const (
	storeSetting    = "PODWRIGHT_STORE"
	databaseSetting = "PODWRIGHT_DATABASE_URL"
	connsSetting    = "PODWRIGHT_DATABASE_CONNECTIONS"
	projectSetting  = "SUPABASE_URL"
	keySetting      = "SUPABASE_SERVICE_KEY"
	caSetting       = "SUPABASE_CA_FILE"

	onSupabase = "supabase"
)

// A backend is one open store with its files.
type backend struct {
	store.Store
	files   store.Files
	name    string
	kind    string // its name with no address or schema
	retired bool
	// prepare makes room for a version before it runs.
	prepare func(context.Context, *pods.Pod) error
	// attend marks a running daemon, until release.
	attend func() (release func(), err error)
}

func (a *app) openBackend(ctx context.Context, s settings) (backend, error) {
	switch kind := s.get(storeSetting); kind {
	case onSupabase:
		return a.openSupabase(ctx, s)
	case "", "dev":
		dev, err := a.openDev()
		if err != nil {
			return backend{}, err
		}
		state, err := dev.State()
		if err != nil {
			return backend{}, errors.Join(err, dev.Close())
		}
		if state.Retired() {
			a.say("This dev store is retired, and shows the pod as it was before it moved to %s.", state.MovedTo)
		}
		return backend{
			Store: dev, retired: state.Retired(), files: dev.Files(), kind: "dev store", name: "the dev store, which is for development and pilots",
			prepare: func(context.Context, *pods.Pod) error { return nil }, attend: dev.Attend,
		}, nil
	default:
		return backend{}, fmt.Errorf("%s is %q: it is either dev or supabase", storeSetting, kind)
	}
}

func (a *app) openDev() (*devjson.Store, error) { return devjson.Open(a.path("data")) }

func (a *app) openSupabase(ctx context.Context, s settings) (backend, error) {
	for _, name := range []string{databaseSetting, projectSetting, keySetting} {
		if s.get(name) == "" {
			return backend{}, withHint(errors.New("the pod is not provisioned: "+name+" is not set"), "%s", a.command("provision supabase"))
		}
	}
	// A shell set up for the next client must not send this one's files there.
	if home := s.saved[projectSetting]; home != "" && s.get(databaseSetting) == s.saved[databaseSetting] &&
		strings.TrimRight(home, "/") != strings.TrimRight(s.get(projectSetting), "/") {
		return backend{}, withHint(fmt.Errorf("%s in the environment is another project than this pod's, %s", projectSetting, home),
			"unset %s and %s", projectSetting, keySetting)
	}
	cfg := supabase.Config{URL: s.get(databaseSetting), Pod: podOf(s.get(databaseSetting)), Options: sqlOptions(s)}
	if cfg.Pod == "" {
		return backend{}, withHint(errors.New(databaseSetting+" is not the address of a pod's own role, pod_NAME_daemon"),
			"remove it, and let this write it: %s", a.command("provision supabase"))
	}
	if text := s.get(connsSetting); text != "" {
		var err error
		if cfg.MaxConns, err = strconv.Atoi(text); err != nil || cfg.MaxConns < 2 {
			return backend{}, fmt.Errorf("%s is %q: give a whole number from 2", connsSetting, text)
		}
	}
	files, err := supabase.NewFiles(s.get(projectSetting), s.get(keySetting), cfg.Pod)
	if err != nil {
		return backend{}, err
	}
	st, err := supabase.Open(ctx, cfg)
	if err != nil {
		return backend{}, err
	}
	return backend{
		Store: st, files: files, kind: "Supabase", name: "Supabase, in the schema " + sql.Schema(cfg.Pod), prepare: st.AddRecordColumns,
		attend: func() (func(), error) { return func() {}, nil },
	}, nil
}

func sqlOptions(s settings) sql.Options { return sql.Options{RootCert: s.get(caSetting)} }

var daemonUser = regexp.MustCompile(`^pod_(\w+)_daemon(?:\.\w+)?$`)

// podOf names the pod that a daemon's address is for. The address decides, and
// not pod.yaml, so that renaming the job does not lose the store.
func podOf(daemonURL string) string {
	if u, err := url.Parse(daemonURL); err == nil {
		if m := daemonUser.FindStringSubmatch(u.User.Username()); m != nil {
			return m[1]
		}
	}
	return ""
}
