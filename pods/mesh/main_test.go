package mesh_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/provision/provisiontest"
	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/devjson"
	"github.com/podwright/podwright/store/supabase"
	"github.com/podwright/podwright/store/supabase/storagetest"
)

var (
	stores    = flag.String("stores", "dev,supabase", "the stores on which every test runs")
	storeKind string

	// Provisioning and casting are done once, since they would take most of every test's time.
	provisioned struct {
		db  *pgtest.DB
		url string
	}
	castStarters = map[string]pods.Files{}
)

// TestMain runs the whole package once on each store.
func TestMain(m *testing.M) {
	// Defaults, which -rapid.seed and -rapid.checks replace.
	if err := errors.Join(flag.Set("rapid.seed", "20260105"), flag.Set("rapid.checks", "25"), flag.Set("rapid.steps", "60")); err != nil {
		panic(err)
	}
	flag.Parse()
	status := 0
	for kind := range strings.SplitSeq(*stores, ",") {
		storeKind = kind
		fmt.Fprintln(os.Stdout, "store:", storeKind)
		status = max(status, m.Run())
	}
	pgtest.Stop()
	os.Exit(status)
}

func openStore(t *testing.T, dir string) (store.Store, store.Files) {
	t.Helper()
	if storeKind == "dev" {
		st, err := devjson.Open(filepath.Join(dir, "data"))
		if err != nil {
			t.Fatal(err)
		}
		return st, st.Files()
	}
	const name = "rig"
	if provisioned.db == nil {
		provisioned.db = pgtest.Template(t)
		provisioned.url = provisiontest.Pod(t, provisioned.db, name)
	}
	db := provisioned.db.Copy(t)
	url := strings.Replace(provisioned.url, provisioned.db.Name, db.Name, 1)
	storage := storagetest.New(t, db)
	files, err := supabase.NewFiles(storage.URL, storage.ServiceKey, name)
	if err != nil {
		t.Fatal(err)
	}
	st, err := supabase.Open(t.Context(), supabase.Config{URL: url, Pod: name})
	if err != nil {
		t.Fatal(err)
	}
	return st, files
}
