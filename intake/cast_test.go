package intake_test

import (
	"strings"
	"testing"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

func TestStartersCastOnlyTheMembersTheyNeed(t *testing.T) {
	between := map[string]string{"invoices": "matcher procurement ", "support": "drafter "}
	for _, info := range intake.Starters() {
		t.Run(info.Name, func(t *testing.T) {
			a, files := starter(t, info.Name)
			p, findings := castAndCheck(t, a, files)
			same(t, "warnings", pods.Findings{}, findings)
			same(t, "the pod read back", a.Pod(), p)
			var names []string
			for _, m := range p.Members {
				names = append(names, m.Name)
			}
			same(t, "members", "coordinator reader "+between[info.Name]+"checker question approval finisher supervisor",
				strings.Join(names, " "))

			data, err := a.Marshal()
			if err != nil {
				t.Fatal(err)
			}
			back, findings := intake.Parse(intake.FileName, data, reader(files))
			same(t, "findings", pods.Findings{}, findings)
			same(t, "the answers read back", a, back)
		})
	}
}

func TestCastGolden(t *testing.T) {
	a, _ := starter(t, "invoices")
	data, err := intake.Cast(a)
	if err != nil {
		t.Fatal(err)
	}
	golden(t, "invoices.pod.yaml", data)
	untouched, _ := starter(t, "invoices")
	same(t, "the answers after casting", untouched, a)
}

func TestStaffListStaysAFile(t *testing.T) {
	a, files := starter(t, "leave")
	data, err := intake.Cast(a)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(data), "\npeople: leave-people.csv\n") || len(files["leave-people.csv"]) == 0 {
		t.Errorf("the staff list is not named or not supplied:\n%s", data)
	}
}

func TestUnknownStarterNamesTheOthers(t *testing.T) {
	if _, err := intake.Starter("../refunds"); err == nil || !strings.Contains(err.Error(), "quotes or leave") {
		t.Errorf("got %v", err)
	}
}

func TestCastRefusesFaultyAnswers(t *testing.T) {
	a, _ := starter(t, "expenses")
	a.Job.Approvals = nil
	if data, err := intake.Cast(a); err == nil {
		t.Errorf("cast a pod with no approvals:\n%s", data)
	}
}

func TestBar(t *testing.T) {
	for _, tt := range []struct {
		can  []pods.Ability
		want intake.Verdict
	}{
		{nil, intake.Verdict{Reason: "A tool: it cannot decide, ask questions, negotiate or answer for an outcome."}},
		{
			[]pods.Ability{pods.CanAsk, pods.CanDecide, pods.CanDecide, pods.CanNegotiate},
			intake.Verdict{Reason: "A tool: it can decide, ask questions and negotiate, but it cannot answer for an outcome."},
		},
		{
			[]pods.Ability{pods.CanAnswerFor, pods.CanAsk, pods.CanDecide, pods.CanNegotiate},
			intake.Verdict{Member: true, Reason: "A member: it can decide, ask questions, negotiate and answer for an outcome."},
		},
	} {
		same(t, "verdict", tt.want, intake.Bar(pods.System{Can: tt.can}))
	}
}
