package intake_test

import (
	"path"
	"strings"
	"testing"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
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
	for file, skill := range intake.Skills(a) {
		golden(t, "invoices."+path.Base(file), skill)
	}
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

func TestAgentsAreOfferedOnlyWhatReads(t *testing.T) {
	for name, want := range map[string]string{
		"invoices": "matcher:earlier_cases matcher:traits matcher:orders.find",
		"support":  "drafter:shop.find",
	} {
		a, _ := starter(t, name)
		for i, s := range a.Systems {
			if s.Kind == pods.MCPSystem {
				a.Systems[i].Tools = []pods.Tool{{Name: "find", Reads: true}, {Name: "cancel", Safe: true}}
			}
		}
		p, findings := castAndCheck(t, a, nil)
		same(t, "warnings", pods.Findings{}, findings)
		var offered []string
		for _, m := range intake.Explain(p).Members {
			for _, tool := range m.Tools {
				offered = append(offered, m.Name+":"+tool.Name)
			}
		}
		same(t, name, want, strings.Join(offered, " "))
	}
}

func TestTheCommentedLinesWorkAsWritten(t *testing.T) {
	a, _ := starter(t, "support")
	data, err := intake.Cast(a)
	if err != nil {
		t.Fatal(err)
	}
	const declaration = "tools: [{name: TOOL, reads: true, safe: true}]"
	if !strings.Contains(string(data), declaration) {
		t.Fatalf("no comment shows the declaration:\n%s", data)
	}
	files := intake.Skills(a)
	files[pods.FileName] = []byte(strings.NewReplacer("# budget:", "budget:", "\n#   ", "\n  ",
		"#   tools: [shop.", "tools: [shop.", "holds: Orders", "holds: Orders, "+declaration).Replace(string(data)))
	p, findings := check.Pod(files)
	same(t, "findings", pods.Findings{}, findings)
	same(t, "budget", pods.Budget{}.Caps(), p.Budget)
	drafter, _ := p.First(pods.Drafter)
	same(t, "tools", []pods.ToolUse{{Name: "shop.TOOL"}}, drafter.Tools)
}
