package intake_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, want := range wants {
		if !strings.Contains(flat, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestExplainGolden(t *testing.T) {
	a, _ := starter(t, "invoices")
	e := intake.Explain(a.Pod())
	golden(t, "invoices.txt", []byte(e.Text(80)))
	golden(t, "invoices.mmd", []byte(e.Mermaid()))
}

func TestExplainJSON(t *testing.T) {
	a, _ := starter(t, "expenses")
	data, err := json.Marshal(intake.Explain(a.Pod()))
	if err != nil {
		t.Fatal(err)
	}
	type named struct{ Name, Reason string }
	var got struct{ Members, Tools []named }
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	same(t, "people", []named{
		{"lead", "Operations Lead owns the pod."},
		{"manager", "Workshop Manager approves at level 1."},
		{"director", "Managing Director approves at level 2 and stands in at level 1."},
	}, got.Members[7:])
	same(t, "tools", 3, len(got.Tools))
	contains(t, got.Tools[2].Reason, "Scanned paperwork.", "Nothing in the pod uses it.")
}

func TestExplainBlankAnswers(t *testing.T) {
	for _, p := range []*pods.Pod{{}, new(intake.Answers).Pod()} {
		e := intake.Explain(p)
		data, err := json.Marshal(e)
		if err != nil || strings.Contains(string(data), "null") {
			t.Errorf("got %s, %v", data, err)
		}
		contains(t, e.Text(0), "No public address is needed")
		contains(t, e.Mermaid(), "flowchart TD")
	}
}

func TestExplainManagersAndRecords(t *testing.T) {
	a, _ := starter(t, "leave")
	text := intake.Explain(a.Pod()).Text(80)
	contains(t, text, "Head Nurse approves for their own staff at level 1.", "If the total is above 10, the case needs",
		"Supabase will hold the records", "No public address is needed")
	if strings.Contains(text, "Ward Nurse") {
		t.Error("a person who sits at no gate is listed")
	}
}

func TestExplainFollowsHandEdits(t *testing.T) {
	a, _ := starter(t, "invoices")
	p := a.Pod()
	p.Members = append(p.Members[:3], p.Members[4:]...) // procurement loses its seat
	matcher := &p.Members[2]
	matcher.Uses = nil
	matcher.Wires = []pods.Wire{{To: "checker", When: "total < 50"}, {To: "question", MaxRounds: 1}}
	e := intake.Explain(p)
	contains(t, e.Text(80),
		"▼ if “total < 50” (try 1)", "to question always, once at most (try 2)",
		"It passes the membership bar, but has no seat under members.",
		"answer for an outcome. Nothing in the pod uses it. procurement")
	if strings.Contains(e.Text(80), "flagged") {
		t.Error("the explanation keeps the words of a wire that was removed")
	}
}

func TestMermaidKeepsTextAsText(t *testing.T) {
	a, _ := starter(t, "invoices")
	a.Specialists[0].Name, a.Specialists[0].Job = "end", "\"]-->x\n<b>`direction LR"
	contains(t, intake.Explain(a.Pod()).Mermaid(),
		`m2["end<br>#34;#93;#45;#45;#62;x #60;b#62;#96;direction#32;LR"]`)
}
