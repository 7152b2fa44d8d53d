package intake_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/mattn/go-runewidth"
	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

func pick[T any](t *rapid.T, from ...T) T { return rapid.SampledFrom(from).Draw(t, "pick") }

func some[T comparable](t *rapid.T, least int, from ...T) []T {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(from), least, len(from), rapid.ID).Draw(t, "some")
}

// hostile is text that YAML, a comment, a terminal or Mermaid might act on.
func hostile(t *rapid.T) string {
	piece := rapid.OneOf(rapid.SampledFrom([]string{
		"no", "No", "007", "1e3", "0x1F", "1_000", "12:30", "2026-01-05", "null", "~", "true", ".inf", "<<", "=", "end",
		`"`, "'", `\`, `\n`, ": ", " #", "#", "- ", "? ", "[", "]", "{", "}", ",", "&a", "*a", "!!str", "|", ">", "%", "@", "`",
		"\n", "\nmembers: {}\n", "\r", "\t", " ", "---", "...", "\x1b[2J", "\x00", "\x7f", "\u0085", "\u009b", "\u00a0",
		"\u2028", "\u202e", "\ufeff", "Müller", "経費精算", "👩‍🔧", "1 day", "4h", strings.Repeat("long", 30),
	}), rapid.StringN(1, 6, -1))
	return strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(t, "text"), "")
}

func words(t *rapid.T) string {
	if rapid.IntRange(0, 2).Draw(t, "hostile") > 0 {
		return "Plain words"
	}
	return hostile(t)
}

func sum(t *rapid.T) *pods.Amount {
	digits := pick(t, "", "500", "0.10", "1.234", "99999999999999999.99")
	if digits == "" {
		return nil
	}
	return &pods.Amount{Decimal: decimal.RequireFromString(digits)}
}

func randomAnswers(t *rapid.T) *intake.Answers {
	ids := []string{"no", "null", "on", "end"}
	a := &intake.Answers{Charter: pods.Charter{
		Version: 1, Client: words(t), Locale: pick(t, "en-GB", "de-DE"), Timezone: "Europe/Oslo",
		Backend:  pick(t, pods.NoBackend, "off"),
		Job:      randomJob(t, ids),
		Triggers: some(t, 1, pods.Trigger{Name: "inbox", Kind: pods.EmailTrigger, System: "mail"}, pods.Trigger{Name: "yes", Kind: pods.FormTrigger}),
		Systems: []pods.System{
			{Name: "mail", Kind: pods.MailboxSystem, Holds: words(t)},
			{Name: "shop", Kind: pods.MCPSystem, Can: some(t, 0, pods.CanDecide, pods.CanAsk), Tools: some(t, 0,
				pods.Tool{Name: "Find.order", Reads: true}, pods.Tool{Name: "007", Reads: true, Safe: true}, pods.Tool{Name: "refund", Safe: true})},
			{Name: "off", Kind: pods.WebhookSystem, Holds: words(t)},
		},
	}}
	for i, id := range ids {
		a.People.List = append(a.People.List, pods.Person{ID: id, Name: words(t), Email: id + "@example.test", Owner: i == 0})
	}
	for _, name := range some(t, 0, "depot", "true") {
		a.Systems = append(a.Systems, pods.System{
			Name: name, Kind: pods.WebhookSystem, Job: words(t),
			Can: []pods.Ability{pods.CanDecide, pods.CanAsk, pods.CanNegotiate, pods.CanAnswerFor},
		})
	}
	for _, name := range some(t, 0, "y", "graph", "specialist") {
		a.Specialists = append(a.Specialists, intake.Specialist{
			Name: name, Job: words(t), Uses: some(t, 0, "shop"), Yields: []pods.Field{{Name: name + "_found", Type: pods.Text}},
		})
	}
	for range pick(t, 0, 0, 1, 2) {
		slip(t, a)
	}
	return a
}

func randomJob(t *rapid.T, ids []string) pods.Job {
	j := pods.Job{
		Name: "job", Does: words(t), Currency: "NOK", Total: "amount", NeverAbove: sum(t), Produces: words(t),
		Requesters: some(t, 0, pods.AllPeople, "@example.test"), Several: pick(t, "", pods.Apart),
		Fields: []pods.Field{
			{Name: "amount", Type: pods.Money, Labels: []string{words(t)}},
			{Name: "sort", Type: pods.Choice, Options: []string{"no", "007", "x" + words(t)}},
		},
		Flags:     []pods.Rule{{When: `sort == "007" or sort == 'no'`, Say: words(t)}},
		Remember:  pick(t, nil, map[string][]string{"sort": {"amount"}}),
		Approvals: []pods.Level{{By: some(t, 1, ids...), Else: some(t, 0, "no")}},
		SendTo:    []pods.Recipient{{To: pick(t, pods.Requester, "null", "off")}},
	}
	if tool := pick(t, "", "", "refund", "007"); tool != "" {
		j.SendTo = append(j.SendTo, pods.Recipient{To: "shop", Tool: tool, Args: map[string]string{"of": pick(t, "sort", pods.Total, pods.Requester, pods.CaseID)}})
	}
	if rapid.Bool().Draw(t, "drafts") {
		j.Fields = append(j.Fields, pods.Field{Name: "reply", Type: pods.Text, Draft: words(t), Uses: some(t, 0, "shop")})
	}
	if rapid.Bool().Draw(t, "second level") {
		j.Approvals = append(j.Approvals, pods.Level{By: some(t, 2, ids...), Need: pick(t, 0, 1, 2), Above: sum(t)})
	}
	return j
}

// slip changes one answer in a way that may or may not be a fault.
func slip(t *rapid.T, a *intake.Answers) {
	names := []*string{
		&a.Backend, &a.Job.Name, &a.Job.Ask, &a.Job.Total, &a.Job.Message, &a.Job.SendTo[0].To, &a.Job.Fields[1].Name,
		&a.Job.Approvals[0].By[0], &a.People.List[3].ID, &a.People.List[1].Reach, &a.Triggers[0].Name,
		(*string)(&a.Job.RemindAfter), (*string)(&a.Job.ExpireAfter), (*string)(&a.Job.Approvals[0].When),
	}
	for i := range a.Systems {
		s := &a.Systems[i]
		names = append(names, &s.Name, &s.Job, (*string)(&s.Kind))
		for j := range s.Tools {
			names = append(names, &s.Tools[j].Name)
		}
	}
	for i := range a.Specialists {
		s := &a.Specialists[i]
		s.Uses = append(s.Uses, "off")
		names = append(names, &s.Name, &s.Name, &s.Job, &s.Uses[0], &s.Yields[0].Name, &s.Yields[0].Draft, (*string)(&s.Yields[0].Compute))
	}
	*pick(t, names...) = pick(t, "", "reader", "drafter", "question", "finisher", "partner", "supervisor", "requester",
		"depot", "shop", "mail", "graph", "no", "amount", "amount > 5", "none", "mcp", "1h", "30 days", "Finds and files", hostile(t))
}

func TestWhatParsesCastsToAPodThatPassesCheck(t *testing.T) {
	const tries = 150
	generator, cast := rapid.Custom(randomAnswers), 0
	for seed := range tries {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			a := generator.Example(seed)
			drawsSafely(t, intake.Explain(a.Pod()))
			data, err := a.Marshal()
			if err != nil {
				t.Fatal(err)
			}
			parsed, findings := intake.Parse(intake.FileName, data, reader(nil))
			if findings.Err() != nil {
				if _, err := intake.Cast(a); err == nil {
					t.Fatalf("Cast accepts what Parse refuses: %v\n%s", findings.Err(), data)
				}
				return
			}
			cast++
			same(t, "the answers read back", a, parsed)
			p, _ := castAndCheck(t, parsed, nil)
			same(t, "the pod read back", a.Pod(), p)
			for _, m := range p.Members {
				for _, use := range m.Tools {
					if strings.HasSuffix(use.Name, ".refund") || m.Role == pods.Reader {
						t.Errorf("%s is offered %s", m.Name, use.Name)
					}
				}
			}
		})
	}
	t.Logf("%d of %d cast", cast, tries)
	if cast < tries/4 || cast > tries*9/10 {
		t.Errorf("%d of %d answers cast: the generator no longer tries both sides", cast, tries)
	}
}

var mermaidLine = regexp.MustCompile(`^  [mts]\d+( -->(\|"L"\|)? m\d+| -\.- s\d+|[\[({/]+"L"[\])}/]+)$`)

var mermaidLabel = regexp.MustCompile(`"([\pL\pN ,.']|#\d+;|<br>)+"`)

func drawsSafely(t *testing.T, e intake.Explanation) {
	t.Helper()
	data, err := json.Marshal(e)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range e.Text(80) + e.Mermaid() + string(data) {
		if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl) {
			t.Fatalf("%U reaches the terminal", r)
		}
	}
	for _, width := range []int{40, 80} {
		for line := range strings.SplitSeq(e.Text(width), "\n") {
			if (&runewidth.Condition{StrictEmojiNeutral: true}).StringWidth(line) > width {
				t.Fatalf("wider than %d columns: %q", width, line)
			}
		}
	}
	for _, line := range strings.Split(strings.TrimSpace(e.Mermaid()), "\n")[1:] {
		if !mermaidLine.MatchString(mermaidLabel.ReplaceAllString(line, `"L"`)) {
			t.Fatalf("not a node or an edge: %q", line)
		}
	}
}
