package check_test

import (
	"strings"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
)

const charter = `version: 1
client: Example
locale: en-GB
timezone: Europe/London
backend: none
job:
  name: claims
  does: Pays claims
  currency: GBP
  fields:
    - {name: amount, type: money}
    - {name: kind, type: choice, options: [meals, travel]}
  total: amount
  approvals:
    - {by: [manager]}
    - {by: [director], above: 500}
  produces: Claim
  send_to: [requester]
triggers:
  - {name: inbox, kind: email, system: mail}
people:
  - {id: lead, name: Lead, email: lead@example.test, owner: true}
  - {id: manager, name: Manager, email: manager@example.test}
  - {id: director, name: Director}
systems:
  - {name: mail, kind: mailbox}
`

const sound = charter + `members:
  coordinator:
    kind: agent
    wires: [{to: reader, when: out.accepted}]
  reader:
    kind: agent                      # agent, gate, finisher, system
    job: Reads each document into fields
    wires:                           # the first that matches is taken
      - {to: checker, when: out.complete}
      - {to: question, when: not out.complete, max_rounds: 3}
  question:
    kind: gate
    wires: [{to: reader, verdict: answered}]
  checker:
    kind: agent
    wires: [{to: approval, when: out.complete}]
  approval:
    kind: gate
    wires:
      - {to: finisher, verdict: approved}
      - {to: question, verdict: returned, max_rounds: 2}
  finisher: {kind: finisher}
  supervisor: {kind: agent}
`

func findings(text string) pods.Findings {
	_, found := check.Pod(pods.Files{pods.FileName: []byte(text)})
	return found
}

// An edit replaces old with next in the sound pod, and must bring the finding.
type edit struct{ old, next, want string }

func try(t *testing.T, edits []edit) {
	t.Helper()
	for _, e := range edits {
		if !strings.Contains(sound, e.old) {
			t.Fatalf("the pod has no %q", e.old)
		}
		e.expect(t, findings(strings.Replace(sound, e.old, e.next, 1)))
	}
}

func (e edit) expect(t *testing.T, found pods.Findings) {
	t.Helper()
	switch harmless := e.want == "" || strings.HasPrefix(e.want, "warning"); {
	case !strings.Contains(found.Error(), e.want) || harmless != (found.Err() == nil):
		t.Errorf("%q: want %q, got:\n%v", e.next, e.want, found)
	case e.want == "" && len(found) > 0:
		t.Errorf("%q: %v", e.next, found)
	}
	for _, f := range found {
		if f.Line == 0 || f.Fix == "" {
			t.Errorf("no line or no fix: %v", f)
		}
	}
}

func TestASoundPodHasNoFindings(t *testing.T) { try(t, []edit{{"", "", ""}}) }

func TestNoApprovalNoEffect(t *testing.T) {
	try(t, []edit{
		{"{to: checker, when", "{to: finisher, when", "pod.yaml:35:9: ungated-finisher: coordinator → reader → finisher passes no approval"},
		{"{to: question, verdict: returned", "{to: finisher, verdict: returned", "ungated-finisher"},
		{"finisher, verdict: approved", "finisher", "ungated-finisher"},
		{"finisher, verdict: approved", "finisher, verdict: expired", `no wire carries "expired"`},
		{"finisher, verdict: approved", "finisher, verdict: Approved", "bad-verdict"},
		{"reader, verdict: answered", "finisher, verdict: approved", "ungated-finisher"},
		{"approval, when: out.complete", "finisher, verdict: approved", "checker is no gate"},
		{"approval:\n    kind: gate", "approval:\n    kind: agent", "ungated-finisher"},
		{"approval:\n    kind: gate", "approval:\n    kind: system\n    role: approval", "wrong-role"},
		{"finisher, verdict: approved}\n      - {to: question, verdict: returned, max_rounds: 2}", "tidy, verdict: approved}\n  tidy: {kind: agent, job: Tidies, wires: [{to: finisher}]}", "approval → tidy → finisher lets tidy change"},
		{"{kind: finisher}", "{kind: finisher, wires: [{to: reader, max_rounds: 1}]}", "the finisher has no wires"},
		{"supervisor: {kind: agent}", "second: {kind: finisher}", "several-finishers"},
		{"supervisor: {kind: agent}", "second: {kind: agent, role: coordinator}", "several-coordinators"},
		{"  coordinator:", "  door:", "no-coordinator"},
		{"finisher, verdict: approved", "question, verdict: approved, max_rounds: 1", "unreachable-finisher"},
		{"{to: checker, when", "{to: approval, when", "skips-checker: coordinator → reader → approval"},
		{"reader, verdict: answered", "approval, verdict: answered", "skips-checker"},
		{"reader, when: out.accepted", "checker, when: out.accepted", "skips-reader"},
		{"{by: [manager]}", "{by: [manager], above: 0}", "no-level-always-applies"},
		{"{by: [manager]}", `{by: [manager], when: "true"}`, "no-level-always-applies"},
	})
}

func TestAuthority(t *testing.T) {
	try(t, []edit{
		{"[director]", "[directer]", "unknown-approver: no person has the id \"directer\"\n    Fix: Did you mean \"director\"?"},
		{"[director]", "[mail]", "That is a system"},
		{"[director]", "[requester]", "unknown-approver"},
		{"[director]", "[], else: [director]", "empty-level"},
		{"[director]", "[director, director], else: [director], need: 2", "give only 1"},
		{"[director]", "[director], need: -1", "unfillable-level"},
		{"[director]", "[manager]", "levels 1, 2 apply together"},
		{"[director]", "[director, manager], need: 2", "levels 1, 2 apply together"},
		{"[director]", "[requester.manager]", "nobody has a manager"},
		{"{by: [manager]}", "{by: [director, manager]}", ""},
		{"above: 500}", "when: kind == 'meals'}\n    - {by: [director], when: kind == 'travel'}", ""},
		{"  total: amount\n", "", "no-total"},
		{"  total:", "  self_approval: true\n  total:", "warning: self-approval"},
		{", owner: true", "", "no-owner"},
		{"name: Director", "name: Director, owner: yes", "several-owners"},
		{"name: Director", "name: Director, aliases: [LEAD@example.test]", "shared-address"},
		{"name: Director", "name: Director, manager: director", "own-manager"},
		{"id: director", "id: operator", "reserved-name"},
	})
}

func TestEveryLoopIsBounded(t *testing.T) {
	try(t, []edit{
		{", max_rounds: 3", "", "unbounded-loop: reader → question → reader"},
		{"max_rounds: 2", "max_rounds: 0", "unbounded-loop: reader → checker → approval → question → reader"},
		{"max_rounds: 2", "max_rounds: -1", "bad-rounds"},
		{"when: out.accepted}", "when: out.accepted}, {to: coordinator}", "coordinator → coordinator"},
	})
}

func TestMembers(t *testing.T) {
	try(t, []edit{
		{"to: checker", "to: checkr", "unknown-member"},
		{"to: question, when", "to: supervisor, when", "no wire goes to the supervisor"},
		{"supervisor: {kind: agent}", "spare: {kind: agent, job: Waits}", "unreachable-member"},
		{"    wires: [{to: reader, verdict: answered}]\n", "", "dead-end"},
		{"when: out.accepted", "when: out.complete", "bad-condition"},
		{"document into fields", "document and pays it", "two-jobs"},
		{"    job: Reads", "    uses: [crm]\n    job: Reads", "unknown-system"},
		{"supervisor: {kind: agent}", "mail: {kind: system}", "below-the-bar"},
		{"{kind: agent}\n", "{kind: agent}\n  m: {kind: agent, yields: [{name: amount, type: text}]}", `pod.yaml:50:30: duplicate-name`},
		{"checker, when: out.complete", "checker", "warning: unconditional-wire"},
		{"checker, when: out.complete", "checker", "warning: shadowed-wire"},
		{"      - {to: question, when: not out.complete, max_rounds: 3}\n", "", "warning: no-question"},
	})
}

func TestCharter(t *testing.T) {
	job := func(line, want string) edit { return edit{"  total:", "  " + line + "\n  total:", want} }
	field := func(entry, want string) edit { return job("  - "+entry, want) }
	try(t, []edit{
		{"version: 1", "version: 2", "version"},
		{"en-GB", "English", "bad-locale"},
		{"Europe/London", "Local", "bad-timezone"},
		{"GBP", "pounds", "bad-currency"},
		{"  currency: GBP\n", "", "job.currency is not given"},
		{"backend: none", "backend: books", "unknown-system"},
		{"name: claims", "name: " + strings.Repeat("a", 53), "limit of 42"},
		{"name: claims", "name: My Claims", "as in my_claims"},
		{"name: inbox", "name: mail", "duplicate-name"},
		{"name: inbox", "name: model", "reserved-name"},
		{"name: inbox", "name: mail_imap", "PODWRIGHT_MAIL_IMAP_"},
		{"kind: email", "kind: chat", "bad-trigger"},
		{"email, system: mail", "schedule, does: open, cron: 0 8 30 2 *", "never comes"},
		{"email, system: mail", "schedule, does: open, cron: TZ=UTC", "bad-cron"},
		{"lead@example.test", "lead.example.test", "bad-address"},
		{"total: amount", "total: kind", "bad-total"},
		{"[requester]", "[field.kind]", "holds no address"},
		{"[requester]", "[{to: lead, tool: add}]", "only a system of kind mcp"},
		{"[requester]", "[finance]", "unknown-recipient"},
		job("requesters: [example.test]", "bad-requester"),
		job("expire_after: never", "bad-span"),
		job("same_when: [amuont]", "unknown-field"),
		job("remember: {kind: [iban]}", "unknown-field"),
		job("at_most: {count: 0, per: requester, within: 1h}", "bad-limit"),
		job("never: [{when: amount > 1}]", "say is not given"),
		job("message: amount", "bad-message"),
		field("{name: total, type: money}", "reserved-name"),
		field("{name: a, type: number, compute: b}\n    - {name: b, type: number, compute: a + 1}", "a → b → a"),
		field("{name: a, type: number, per: case, compute: amount}", "inside sum"),
		field("{name: a, type: choice}", "options is not given"),
	})
}

func TestAValueThatCannotBeDecodedHasOneFinding(t *testing.T) {
	if found := findings(strings.Replace(sound, "[director]", "director", 1)); len(found) != 1 {
		t.Error(found)
	}
}

func TestOneJob(t *testing.T) {
	for job, want := range map[string]bool{"Handles standard brands": true, "Reads AND pays": false, "Reads & pays": false, "Reads and/or pays": false} {
		if check.OneJob(job) != want {
			t.Errorf("%q: want %v", job, want)
		}
	}
}

func TestSecretsAreFoundAndNeverRepeated(t *testing.T) {
	const body = "Zq9Zq9Zq9Zq9Zq9Zq9Zq9"
	for _, start := range []string{
		"xoxb-", "xapp-1-", "sk-ant-", "whsec_", "sb_secret_", "eyJhbGciOi.eyJzdWIiOi.", "postgres://user:", "password: ", "API_KEY=",
		"https://hooks.slack.com/services/", "https://example.webhook.office.com/webhookb2/", "-----BEGIN RSA PRIVATE KEY----- ",
	} {
		secret := start + body + "@db.test"
		for _, files := range []pods.Files{
			{pods.FileName: []byte(sound + "# " + secret)},
			{pods.FileName: []byte(sound + "'" + secret + "': [")},
			{pods.FileName: []byte(sound + "'" + secret + "': 1")},
			{pods.FileName: []byte(strings.Replace(sound, "out.accepted", "'1 "+secret+"'", 1))},
			{pods.FileName: []byte(strings.Replace(sound, "en-GB", "'"+secret+"'", 1))},
			{pods.FileName: []byte(sound), "skills/reader.md": []byte("Use " + secret)},
		} {
			_, found := check.Pod(files)
			if text := found.Faults().Error(); !strings.Contains(text, ": secret: ") || strings.Contains(strings.ToLower(text), "zq9") {
				t.Errorf("%s: %s", start, text)
			}
		}
	}
	for _, text := range []string{
		"A risk-assessment-for-every-task", "Token: the number on the ticket", "password: $MAIL_PASSWORD", "secret: PODWRIGHT_API_SECRET",
		"when: token == 'abcdef'", "https://example.test:8443/a@b", "Set whsec_… in .env", "args: {token: reference}",
	} {
		if found := pods.Secrets("x", []byte(text)); len(found) > 0 {
			t.Errorf("%q: %v", text, found)
		}
	}
}
