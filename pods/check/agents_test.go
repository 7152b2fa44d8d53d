package check_test

import (
	"strings"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
)

func TestWhatAgentsAreToldAndOffered(t *testing.T) {
	pod := strings.NewReplacer("  - {name: mail, kind: mailbox}\n", `  - {name: mail, kind: mailbox}
  - {name: shop, kind: mcp, tools: [{name: find, reads: true}, {name: pay, safe: true}]}
  - {name: depot, kind: webhook, job: Counts, can: [decide, ask, negotiate, answer_for]}
budget: {turn: {calls: 5, time: 1m}}
`, "    job: Reads each document into fields\n", `    uses: [shop]
    prompt: You read.
    flow: [{do: Read, why: To know}]
    skills: [totals]
    tools: [traits, {name: shop.find, given: {a: case, b: requester, c: total, d: kind}}]
`, "  checker:\n", `  depot: {kind: system, wires: [{to: question, when: out.asks, max_rounds: 3}, {to: checker, when: out.complete}]}
  checker:
`, "{to: checker, when", "{to: depot, when").Replace(sound)
	const skill = "Take the **last** total on the page, never the subtotal."
	for _, e := range []edit{
		{"", "", ""},
		{"[traits,", "[shop.pay,", "pod.yaml:40:13: acting-tool: reader is offered shop.pay, which acts"},
		{"find, reads: true", "find", "acting-tool"},
		{"[requester]", "[{to: shop, tool: find}]", "acting-tool: reader is offered shop.find, with which the finisher"},
		{"[traits,", "[shop.Find,", "undeclared-tool"},
		{"[traits,", "[trait,", `Did you mean "traits"?`},
		{"[traits,", "[mail.send,", "bad-tool"},
		{"[traits,", "[till.find,", "unknown-system"},
		{"[traits,", "[traits, traits,", "listed twice"},
		{"[traits,", "[{name: traits, given: {a: kind}},", "is given nothing"},
		{"uses: [shop]", "uses: []", "not among the systems"},
		{"{name: pay,", "{name: find,", "declared twice"},
		{"{name: pay,", "{name: pay up,", "cannot be a tool's name"},
		{"kind: mailbox}", "kind: mailbox, tools: [{name: x}]}", "only a system of kind mcp"},
		{"d: kind", "d: owner", "unknown-field"},
		{"name: kind,", "name: case,", "reserved-name"},
		{"[requester]", "[{to: shop, tool: pay, args: {a: case, b: requester}}]", ""},
		{"[requester]", "[{to: shop, tool: pay, args: {a: today}}]", "unknown-field"},
		{"{kind: finisher}", "{kind: finisher, tools: [shop.pay]}", "only the tools in job.send_to"},
		{"supervisor: {kind: agent}", "supervisor: {kind: agent, prompt: Watch}", "runs on no model"},
		{", why: To know", "", "why is not given"},
		{"[totals]", "[totals.md]", "unknown-skill"},
		{"[totals]", "[]", "warning: unused-skill"},
		{"You read.", "You take the last total on the page; never the tip.", "warning: repeated-skill"},
		{"calls: 5", "calls: 0", "bad-budget"},
		{"calls: 5", "tokens: -1", "bad-budget"},
		{"time: 1m", "time: off", "bad-budget"},
		{"calls: 5", "calls: 5000", "warning: idle-cap"},
		{"depot, when: out.complete", "depot, when: out.asks", "gives no out.asks"},
		{"by: [manager]", "by: [depot]", "only people can stand here"},
		{"id: director", "id: depot", "system-approver"},
		{"{kind: system,", "{kind: gate, role: approval,", "system-gate"},
	} {
		if !strings.Contains(pod, e.old) {
			t.Fatalf("the pod has no %q", e.old)
		}
		_, found := check.Pod(pods.Files{pods.FileName: []byte(strings.Replace(pod, e.old, e.next, 1)), "skills/totals.md": []byte(skill)})
		e.expect(t, found)
	}
}

func TestASendToToolThatOnlyReads(t *testing.T) {
	text := strings.NewReplacer("[requester]", "[{to: shop, tool: find}]",
		"systems:\n", "systems:\n  - {name: shop, kind: mcp, tools: [{name: find, reads: true}]}\n").Replace(sound)
	edit{want: "warning: reading-tool"}.expect(t, findings(text))
}

func TestASkillWithNoDescription(t *testing.T) {
	_, found := check.Pod(pods.Files{pods.FileName: []byte(sound), "skills/bare.md": []byte("# Title\n")})
	edit{want: "warning: no-description"}.expect(t, found)
}
