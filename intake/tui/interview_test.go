package tui

import (
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func TestAStarterComesOutAsItWentIn(t *testing.T) {
	for i, info := range intake.Starters() {
		keys := strings.Repeat("\x1b[B", i+1) + strings.Repeat("\r", 10)
		got, err := Run(t.Context(), Options{In: strings.NewReader(keys), Out: io.Discard})
		must(t, err)
		same(t, got, Result{Files: from(t, info.Name).StartFiles})
	}
}

func TestFromBlankToAPod(t *testing.T) {
	u := sit(t, Options{})
	u.press("enter enter")
	u.sees("This needs an answer")
	u.answer("Example Shop", "Customer Refunds", "Refunds customers", "Refund note", "en-GB", "Europe/Londn")
	u.sees("is not a time zone")
	u.answer("Europe/London")
	u.press("enter enter")
	u.answer("Total")
	u.sees("The name total is taken")
	u.answer("Amount paid")
	u.pick("Money", "enter enter")
	u.pick("Continue", "enter")
	u.answer("gbp")
	u.pick("amount_paid", "enter")
	u.press("enter enter enter")
	u.sees("What can mail do on its own?")
	u.press("space down space down space")
	u.sees("A tool: it can decide, ask questions and negotiate, but it cannot answer for an outcome.")
	u.press("down space")
	u.sees("A member")
	u.press("space enter enter")
	u.pick("Continue", "enter enter")
	u.answer("Zoë O'Neill", "zoe@example.test")
	u.pick("Yes", "enter enter")
	u.pick("Continue", "enter enter enter space enter enter")
	u.pick("Continue", "enter enter enter")
	u.pick("Continue", "enter")
	a := u.finish()
	same(t, []string{a.Job.Name, a.Job.Currency, a.Job.Total}, []string{"customer_refunds", "GBP", "amount_paid"})
	same(t, a.People.List, []pods.Person{{ID: "zoe_oneill", Name: "Zoë O'Neill", Email: "zoe@example.test", Owner: true}})
	same(t, a.Triggers, []pods.Trigger{{Name: "email", Kind: pods.EmailTrigger, System: "mail"}})
	same(t, a.Job.Approvals, []pods.Level{{By: []string{"zoe_oneill"}}})
	same(t, a.Job.SendTo, []pods.Recipient{{To: pods.Requester}})
}

func TestARenameReachesEveryUse(t *testing.T) {
	for _, info := range intake.Starters() {
		a, err := starter(info.Name)
		must(t, err)
		a.Job.Flags = append(a.Job.Flags, pods.Rule{When: pods.Expr("requester == '" + a.People.List[0].ID + "'"), Say: "From the owner"})
		a.visit(func(n node) {
			if n.label != "Short name" && (n.label != "Name" || within(n.path, "people")) {
				return
			}
			c := a.clone()
			must(t, c.node(n.path).set([]string{"Other Name"}))
			if faults := c.Check().Faults(); (len(faults) > 0) != (a.People.File != "" && within(n.path, "systems")) {
				t.Errorf("%s: renaming %s gives: %v", info.Name, n.path, faults)
			}
		})
	}
	e := pods.Expr(`sum > sum(sum) and kind == 'sum' and sums`)
	renaming{"sum", "net"}.inExpr(&e)
	same(t, e, `net > sum(net) and kind == 'sum' and sums`)
}

func TestARemovalIsAnnouncedAndMustBeSettled(t *testing.T) {
	u := sit(t, from(t, "expenses"))
	u.press("enter enter enter")
	u.pick("Finance Officer", "d")
	u.sees("Result › finance › Goes to")
	u.press("enter")
	same(t, len(u.m.a.People.List), 5)
	u.press("d down enter enter enter enter enter enter")
	u.sees("things to settle")
	u.press("enter")
	u.pick("Whoever asked", "enter")
	same(t, u.finish().Job.SendTo, []pods.Recipient{{To: pods.Requester}})
}

func TestASecretIsNeitherShownNorSaved(t *testing.T) {
	u := sit(t, Options{})
	u.press("enter")
	u.answer("xoxb-" + "1234567890-abcdef")
	u.sees("looks like a Slack token")
	must(t, u.m.save())
	if strings.Contains(u.screen()+string(u.drafts[0].Answers), "1234567890") {
		t.Fatalf("the secret got out:\n%s%s", u.screen(), u.drafts[0].Answers)
	}
}

func TestControlCharactersAndColourStayOffTheScreen(t *testing.T) {
	const bad = "x\x1b]0;t\a\x1b[31m\u202e\u009b"
	o := from(t, "expenses")
	o.NoColor, o.Plan = true, func(pods.Files) (Plan, error) { return Plan{Difference: "+" + bad, Next: bad}, nil }
	o.Start.Client, o.Start.Job.Produces, o.Start.People.List[1].Name, o.Start.Systems[0].Holds = bad, bad, bad, bad
	u := sit(t, o)
	u.m.width, u.m.height = 140, 150
	emphasis := regexp.MustCompile("\x1b\\[[017]?m")
	look := func() {
		if s := emphasis.ReplaceAllString(u.m.render(), ""); strings.ContainsAny(s, "\x1b\a\u202e\u009b") {
			t.Fatalf("%q", s)
		}
	}
	u.m.a.visit(func(n node) {
		u.m.open(n)
		u.m.Update(keyMsg("x"))
		look()
		u.m.goTo(0)
	})
	u.pick("Organisation", "enter")
	u.paste(bad)
	look()
	u.m.goTo(8)
	u.sees("What changes")
	look()
}

func TestCtrlCSavesAndTheDraftResumes(t *testing.T) {
	var d Draft
	o := from(t, "leave")
	o.In, o.Out, o.Save = strings.NewReader("\x1b[B\r Two\r\x1b[A\r\r\x03"), io.Discard, func(saved Draft) error { d = saved; return nil }
	if _, err := Run(t.Context(), o); !errors.Is(err, ErrInterrupted) {
		t.Fatal(err)
	}
	same(t, o.Start.Client, "Example Clinic")
	u := sit(t, Options{Resume: &d})
	u.press("enter")
	u.sees("Step 3 of 9")
	a := u.finish()
	same(t, []any{a.Client, len(a.People.List)}, []any{"Example Clinic Two", 5})

	o.In, o.Save = strings.NewReader("\x03"), func(Draft) error { return os.ErrPermission }
	if _, err := Run(t.Context(), o); !errors.Is(err, os.ErrPermission) {
		t.Fatalf("a draft that was not saved gave %v", err)
	}
}

func TestAStaffListIsReadAndKept(t *testing.T) {
	const staff = "\ufeffID;Name;Owner\r\nlead;Shop Lead;yes\r\ndesk;Service Desk;\r\n"
	o := from(t, "support")
	o.ReadFile = func(name string) ([]byte, error) {
		if name != "../hr/staff.csv" {
			return nil, os.ErrNotExist
		}
		return []byte(staff), nil
	}
	u := sit(t, o)
	u.press("enter enter enter")
	u.pick("Staff list", "enter")
	u.answer("staff.csv")
	u.sees("does not exist")
	u.answer("../hr/staff.csv")
	u.pick("Continue", "enter")
	same(t, u.finish().People.File, "staff.csv")
	same(t, string(u.m.result.Files["staff.csv"]), staff)
}

func TestAStaffListMayBeDraggedIn(t *testing.T) {
	for _, dropped := range []string{`"/hr/all staff.csv"`, `'/hr/all staff.csv' `, `/hr/all\ staff.csv `} {
		o := from(t, "support")
		o.ReadFile = func(name string) ([]byte, error) {
			same(t, name, "/hr/all staff.csv")
			return []byte("id,name,owner\nlead,Shop Lead,yes\n"), nil
		}
		u := sit(t, o)
		u.press("enter enter enter")
		u.pick("Staff list", "enter")
		u.answer(dropped)
		same(t, u.m.a.People.File, "all staff.csv")
	}
}

func TestEditsByHandAreReplacedOnlyOnAYes(t *testing.T) {
	o := from(t, "support")
	o.Plan = func(pods.Files) (Plan, error) {
		return Plan{Difference: "-by hand\n", Edited: []string{"pod.yaml"}}, nil
	}
	u := sit(t, o)
	u.press(strings.Repeat("enter ", 20))
	same(t, u.m.result, nil)
	u.press("enter down enter")
	same(t, u.m.result.Overwrite, true)
}
