//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/intake"
)

const reviewStep = 9

// toReview accepts each step as it stands, from this one on.
func (term *terminal) toReview(from int) *terminal {
	term.t.Helper()
	for step := from; step < reviewStep; step++ {
		term.see(fmt.Sprintf("Step %d of", step)).press(enter)
	}
	return term.see("Write this pod")
}

func content(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// sameAsFrom checks the pod in dir against the one that --from casts.
func sameAsFrom(t *testing.T, dir, answers string) {
	t.Helper()
	answers, err := filepath.Abs(answers)
	if err != nil {
		t.Fatal(err)
	}
	other := t.TempDir()
	succeed(t, other, "intake", "--from", answers, "--yes")
	if diff := cmp.Diff(content(t, other, podFile), content(t, dir, podFile)); diff != "" {
		t.Error(diff)
	}
	succeed(t, dir, "check")
	if exists(filepath.Join(dir, draftFile)) {
		t.Error("the draft outlived the interview")
	}
}

func TestInterviewFromEachStarter(t *testing.T) {
	t.Parallel()
	for i, s := range intake.Starters() {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			term := onTerminal(t, podwright(t, dir, "intake"))
			term.see(s.Description).press(slices.Repeat([]string{down}, i+1)...).press(enter)
			term.toReview(1).press(enter).see("Next: podwright submit").exits(0)
			if term.presses >= 20 {
				t.Errorf("it took %d key presses", term.presses)
			}
			sameAsFrom(t, dir, "../../intake/starters/"+s.Name+".yaml")
		})
	}
}

const typedAnswers = `version: 1
client: Café Example
locale: en-GB
timezone: UTC
backend: none
job:
  name: refunds
  does: "Refunds orders: all kinds"
  currency: GBP
  fields: [{name: amount, type: money}]
  total: amount
  approvals: [{by: [lead]}]
  produces: Refund note
  send_to: [requester]
triggers: [{name: email, kind: email, system: mail}]
people: [{id: lead, name: Lead, email: lead@example.test, owner: true}]
systems: [{name: mail, kind: mailbox, holds: The mailbox for requests}]
`

func TestInterviewFromBlank(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	term := onTerminal(t, podwright(t, dir, "intake"))
	for _, turn := range [][2]string{
		{"Blank", ""},
		{"organisation called?", "Café Example"},
		{"call this job?", "refunds"},
		{"job do?", "Refunds orders: all kinds"},
		{"document called?", "Refund note"},
		{"written here?", "en-GB"},
		{"Whose clock", "UTC"},
		{"Continue", ""},
		{"Add a detail", ""},
		{"detail called?", "amount"},
		{"What kind of thing", down},
		{"Done", ""},
		{"Add a detail", end},
		{"Which currency", "gbp"},
		{"added up", home},
		{"Add a way in", ""},
		{"How does the request arrive?", ""},
		{"Which mailbox", ""},
		{"Can it make a decision?", ""},
		{"Done", ""},
		{"Add a way in", end},
		{"Add a person", ""},
		{"their name?", "Lead"},
		{"their email address?", "lead@example.test"},
		{"accountable for the pod?", down},
		{"Done", ""},
		{"Add a person", end},
		{"Add a system", end},
		{"Add a level", ""},
		{"approve at this level?", " "},
		{"Done", ""},
		{"Add a level", end},
		{"Add a recipient", ""},
		{"Who or what gets it?", ""},
		{"Add a recipient", end},
	} {
		term.see(turn[0]).press(turn[1], enter)
	}
	term.toReview(reviewStep - 1).press(enter).exits(0)
	put(t, dir, "typed.yaml", typedAnswers)
	sameAsFrom(t, dir, filepath.Join(dir, "typed.yaml"))
}

func TestInterviewResumes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	term := onTerminal(t, podwright(t, dir, "intake", "--starter", "leave"))
	term.see("Example Clinic").press(home, enter).see("ctrl+u").press(ctrlU, "Other Clinic", enter)
	term.see("Continue").press(end, enter).see("Step 2 of").press(ctrlC)
	term.see("your answers are saved").see("podwright intake, to resume").exits(1)
	left, _ := os.ReadDir(dir)
	if info, err := os.Stat(filepath.Join(dir, draftFile)); err != nil || info.Mode().Perm() != 0o600 || len(left) != 1 {
		t.Fatalf("want only a private draft, got %v (%v)", left, err)
	}

	term = onTerminal(t, podwright(t, dir, "intake"))
	term.see("Resume").press(enter).toReview(2).press(enter).exits(0)
	if !strings.Contains(content(t, dir, podFile), "client: Other Clinic") {
		t.Error("the answer from before Ctrl-C was lost")
	}
	sameAsFrom(t, dir, filepath.Join(dir, intake.FileName))
}

func TestInterviewKeepsAnEditByHand(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeed(t, dir, "intake", "--starter", "leave", "--yes")
	cast := content(t, dir, podFile)
	edited := strings.Replace(cast, "above: 10", "above: 15", 1)
	put(t, dir, podFile, edited)

	term := onTerminal(t, podwright(t, dir, "intake"))
	term.see("Example Clinic").toReview(1).see("By hand pod.yaml").press(" ").see("above: 15").see("above: 10")
	term.press(enter).see("Replace the edits").press(enter).see("Write this pod").press(ctrlC).exits(1)
	if content(t, dir, podFile) != edited {
		t.Fatal("the edit was overwritten unasked")
	}

	term = onTerminal(t, podwright(t, dir, "intake"))
	term.see("Resume").press(enter).see("Write this pod").press(enter).see("Replace the edits").press(down, enter).exits(0)
	kept, _ := filepath.Glob(filepath.Join(dir, "pod.yaml.*.bak"))
	if content(t, dir, podFile) != cast || len(kept) != 1 || content(t, "", kept[0]) != edited {
		t.Errorf("want the pod cast again and the edit kept, got copies %v", kept)
	}
}

func TestInterviewHonoursNoColor(t *testing.T) {
	t.Parallel()
	colour := regexp.MustCompile(`\x1b\[(\d*;)*([349][0-8]|10[0-7])([;:]\d*)*m`)
	for value, want := range map[string]bool{"": true, "1": false, "please": false} {
		term := onTerminal(t, podwright(t, t.TempDir(), "intake", "--starter", "support"), "NO_COLOR="+value)
		term.toReview(1).press(enter).exits(0)
		if got := colour.Match(term.raw); got != want {
			t.Errorf("with NO_COLOR=%s, colour is %v", value, got)
		}
	}
}

func TestWhatNeverStartsTheInterview(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	onTerminal(t, podwright(t, dir, "intake"), "TERM=dumb").see("TERM=dumb").see("--from FILE").exits(1)
	onTerminal(t, podwright(t, dir, "intake", "--yes")).see("needs ready answers").exits(1)
	onTerminal(t, podwright(t, dir, "intake", "--starter", "support", "--yes")).see("Wrote pod.yaml").exits(0)
	onTerminal(t, podwright(t, dir, "intake", "--from", intake.FileName)).see("[y/N]").press("y", enter).exits(0)
}
