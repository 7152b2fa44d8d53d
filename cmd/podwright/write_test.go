package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/podwright/podwright/intake"
)

func TestRecastingKeepsEditedSkillsAndDropsStaleOnes(t *testing.T) {
	dir := t.TempDir()
	recast := func(starter string) (edited []string) {
		t.Helper()
		files, err := intake.StarterFiles(starter)
		if err != nil {
			t.Fatal(err)
		}
		plan, err := (&app{dir: dir}).planCast(files)
		if err == nil {
			_, err = plan.write()
		}
		if err != nil {
			t.Fatal(err)
		}
		return plan.edited
	}
	skill := func(name string) string { return filepath.Join(dir, "skills", name+".md") }
	recast("invoices")
	if edited := recast("support"); len(edited) > 0 || exists(skill("matcher")) || !exists(skill("drafter")) {
		t.Fatalf("the skills do not follow the agents; edited: %v", edited)
	}
	for _, name := range []string{"reader", "drafter"} {
		if err := os.WriteFile(skill(name), []byte("Ours."), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if edited := recast("expenses"); !slices.Equal(edited, []string{"skills/reader.md"}) {
		t.Errorf("edited: %v", edited)
	}
	copies, _ := filepath.Glob(skill("reader") + ".*.bak")
	if len(copies) != 1 || !exists(skill("drafter")) {
		t.Errorf("an edit was lost; copies: %v", copies)
	}
}
