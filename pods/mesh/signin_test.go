package mesh_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/store"
)

func (r *rig) signIn(id string) string {
	r.t.Helper()
	i, err := r.desk.Invite(r.ctx, id, terminal)
	r.must(err)
	session, err := r.desk.SignIn(r.ctx, i.Link, i.Code)
	r.must(err)
	return session
}

func TestALinkNeedsItsCodeOnceAndInTime(t *testing.T) {
	r := newRig(t, "expenses")
	invite := func() desk.Invitation {
		i, err := r.desk.Invite(r.ctx, "manager", terminal)
		r.must(err)
		return i
	}
	try := func(link, code string) error { _, err := r.desk.SignIn(r.ctx, link, code); return err }
	good, guessed, late := invite(), invite(), invite()
	for range 10 {
		r.refused(try(good.Link, ""), "type the code")
	}
	r.must(try(good.Link, good.Code[:3]+" "+good.Code[3:]))
	r.refused(try(good.Link, good.Code), "expired or been used")
	for range 5 {
		r.refused(try(guessed.Link, "wrong"), "not the code")
	}
	r.refused(try(guessed.Link, guessed.Code), "expired or been used")
	r.pass(16 * time.Minute)
	r.refused(try(late.Link, late.Code), "expired or been used")
	if !slices.Contains(r.kinds(ledger.PodCase), "invited") {
		t.Error("the ledger does not record the links")
	}
	r.verify()
}

func TestASessionEnds(t *testing.T) {
	for name, end := range map[string]func(r *rig, session string){
		"by signing out": func(r *rig, session string) { r.must(r.desk.SignOut(r.ctx, session)) },
		"with time":      func(r *rig, _ string) { r.pass(desk.SessionLife) },
		"on leaving, for good": func(r *rig, _ string) {
			r.apply("joiner@example.test", "new@example.test")
			r.apply("new@example.test", "joiner@example.test")
		},
	} {
		r := newRig(t, "expenses")
		session := r.signIn("joiner")
		if person, err := r.desk.Session(r.ctx, session); err != nil || person.ID != "joiner" {
			t.Fatalf("%v, %v", person, err)
		}
		end(r, session)
		if _, err := r.desk.Session(r.ctx, session); !errors.Is(err, desk.ErrSignedOut) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTeamsHearsOnlyThatSomethingWaits(t *testing.T) {
	r := newRig(t, "invoices")
	mail, teams := &post{name: "gmail"}, &post{name: "teams"}
	r.mesh.PublicURL = "https://pod.example.test"
	r.mesh.Wire = func(*pods.Pod) []mesh.Link {
		return []mesh.Link{{Name: "gmail", Channel: cases.Mail, Sender: mail}, {Name: "teams", Channel: cases.Teams, Sender: teams}}
	}
	id := r.open("", `{"supplier": "Mills", "number": "1", "date": "2026-01-05", "amount": 20000}`)
	r.decide(id, cases.Approve, "buyer")
	for range 9 {
		r.must(r.desk.AskToSignIn(r.ctx, "Treasurer@example.test", r.mesh.PublicURL, "/cases/"+id))
		r.must(r.desk.AskToSignIn(r.ctx, "nobody@example.test", r.mesh.PublicURL, ""))
	}
	r.run()
	if said := fmt.Sprint(teams.sent); len(teams.sent) != 1 || teams.sent[0].Token != "" || strings.Contains(said, "Mills") ||
		teams.sent[0].Letter.Link != "https://pod.example.test/cases/"+id {
		t.Errorf("the channel got %s", said)
	}
	if n := len(mail.to("", cases.SendSignIn)); n != 5 {
		t.Errorf("%d sign-in mails, want 5", n)
	}
	letter := r.last(mail, "treasurer", cases.SendSignIn).Letter
	link := regexp.MustCompile(`/signin/(\w+)`).FindStringSubmatch(letter.Link)[1]
	session, err := r.desk.SignIn(r.ctx, link, regexp.MustCompile(`\d{6}`).FindString(letter.Lead))
	r.must(err)
	for row, err := range r.desk.Store.Rows(r.ctx, store.RowQuery{Table: store.Passes.Name}) {
		if r.must(err); strings.Contains(row.Key+string(row.Data), link) || strings.Contains(row.Key+string(row.Data), session) {
			t.Errorf("the store holds a secret in %s", row.Key)
		}
	}
}

func TestASuccessorInheritsNoCases(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	r.apply("joiner@example.test", "new@example.test")
	if _, err := r.desk.ShowTo(r.ctx, id, pods.Person{ID: "joiner", Email: "new@example.test"}); !errors.Is(err, desk.ErrNoCase) {
		t.Errorf("got %v", err)
	}
	r.refused(r.tryAmend(id, "joiner", "11"), "only its requester")
}
