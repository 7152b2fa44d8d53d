// Package provisiontest provisions a pod for other packages' tests.
package provisiontest

import (
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/provision"
	"github.com/podwright/podwright/sql/pgtest"
)

// Pod provisions a pod that keeps its own records, and returns its daemon's URL.
// Roles belong to the server, so the name must be the test's own.
func Pod(t testing.TB, db *pgtest.DB, name string) (daemonURL string) {
	t.Helper()
	pod := &pods.Pod{Charter: pods.Charter{Backend: pods.NoBackend, Job: pods.Job{Name: name}}}
	project, err := provision.Open(t.Context(), provision.Target{AdminURL: db.AdminURL, Pod: pod})
	if err != nil {
		t.Fatal(err)
	}
	defer project.Close()
	if _, err := project.Apply(t.Context(), func(url string) error { daemonURL = url; return nil }); err != nil {
		t.Fatal(err)
	}
	return daemonURL
}
