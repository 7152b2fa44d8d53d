package intake

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/podwright/podwright/pods"
)

// Skills returns a first skill for each agent that runs on a model, named after
// the agent. The pod.yaml that Cast writes lists them.
func Skills(a *Answers) pods.Files {
	files := pods.Files{}
	for _, s := range a.Pod().Skills {
		files[pods.SkillFile(s.Name)] = fmt.Appendf(nil, "---\ndescription: %s\n---\n\n%s\n", s.Description, s.Body)
	}
	return files
}

func firstSkills(p *pods.Pod) []pods.Skill {
	var skills []pods.Skill
	for _, m := range p.Members {
		if !m.Role.RunsOnModel() {
			continue
		}
		n := &notes{Pod: p}
		var description string
		switch m.Role {
		case pods.Reader:
			description = "What each field is called in documents, and how values are written here."
			n.reading()
		case pods.Drafter:
			description = "What each draft is for, and what it may and may not say."
			n.drafting(m)
		default:
			description = "What to report, where to look, and which rules rest on the answer."
			n.finding(m)
		}
		skills = append(skills, pods.Skill{Name: m.Name, Description: description, Body: strings.TrimSpace(n.text.String())})
	}
	slices.SortFunc(skills, func(a, b pods.Skill) int { return cmp.Compare(a.Name, b.Name) })
	return skills
}

// notes is a skill being written.
type notes struct {
	*pods.Pod
	text strings.Builder
}

// section leaves out empty points, and itself if none remains.
func (n *notes) section(title string, points ...string) {
	points = slices.DeleteFunc(each(points, plain), func(p string) bool { return p == "" })
	if len(points) > 0 {
		n.text.WriteString("## " + title + "\n\n- " + strings.Join(points, "\n- ") + "\n\n")
	}
}

func (n *notes) reading() {
	j := &n.Job
	fields := where(j.Fields, pods.Field.Read)
	n.section("The fields", each(fields, fieldWords)...)
	n.section("How values are written", n.conventions(fields)...)
	points := []string{"Report a value as it stands even if it looks wrong: code tests the rules, and people judge."}
	if f, ok := n.Field(j.Total); ok && f.Read() {
		points = append(points, "Code adds up "+code(j.Total)+" over the items, so never report both a sum and its parts, or one item twice.")
	}
	if same := named(fields, j.SameWhen); same != "" {
		points = append(points, "Duplicates are found by "+same+". Keep every letter and leading zero.")
	}
	for _, f := range fields {
		if traits := named(fields, j.Remember[f.Name]); traits != "" {
			points = append(points, "A change in "+traits+" for a known "+code(f.Name)+" holds the case. Take it from this document alone.")
		}
	}
	n.section("What rests on them", append(points, n.rules(fields)...)...)
}

func (n *notes) conventions(fields []pods.Field) []string {
	has := func(t pods.FieldType) bool {
		return slices.ContainsFunc(fields, func(f pods.Field) bool { return f.Type == t })
	}
	points := []string{"The locale is " + n.Locale + ". A document may use another language, or other words for a label."}
	if has(pods.Money) || has(pods.Number) {
		points = append(points, message.NewPrinter(language.Make(n.Locale)).Sprintf("Numbers here look like %.2f.", 12345.67))
	}
	if has(pods.Money) {
		points = append(points, "Money is in "+n.Job.Currency+". Never convert another currency. A credit keeps its minus sign.")
	}
	if has(pods.Date) {
		points = append(points, "Day and month come in the order of that locale, unless the document shows otherwise. Never supply a missing year.")
	}
	return points
}

func (n *notes) finding(m pods.Member) {
	if len(m.Yields) == 0 {
		n.section("What to report", "You fill no field. Keep to a short account of what you found.")
	}
	n.section("What to report", each(m.Yields, fieldWords)...)
	n.section("What to go on", append(n.sources(m), given(where(n.Job.Fields, func(f pods.Field) bool { return f.Draft == "" })))...)
	n.section("Reading a result",
		"An empty result means that the system answered and holds no such thing. That is a finding.",
		"An unreachable or skipped tool has told you nothing. Never report that as a match, or as something missing.")
	n.section("What rests on it", n.rules(m.Yields)...)
}

func (n *notes) drafting(m pods.Member) {
	n.section("What to write", each(drafted(&n.Job), func(f pods.Field) string {
		words := fieldWords(f) + " The brief is “" + f.Draft + "”."
		if f.Name == n.Job.Message {
			words += " Recipients get these words alone, so make them a whole message, with no placeholder."
		}
		return words
	})...)
	known := where(n.AllFields(), func(f pods.Field) bool { return f.Draft == "" && !f.Internal })
	n.section("What to go on", append(n.sources(m), given(known))...)
	points := []string{
		"Copy amounts, dates and identifiers from the case or a tool's result. Work none out yourself.",
		"Promise nothing that they do not show to be settled.",
		"Mention no warning, rule or approver, and nothing about anyone else's case.",
		"Unless the brief says otherwise, write for the locale " + n.Locale + ".",
	}
	if internal := where(n.AllFields(), func(f pods.Field) bool { return f.Internal }); len(internal) > 0 {
		points = append(points, "Outsiders must never learn "+fieldNames(internal)+".")
	}
	n.section("What a draft may say", points...)
}

func (n *notes) sources(m pods.Member) []string {
	return each(m.Uses, func(name string) string {
		if s, _ := n.System(name); s.Holds != "" {
			return "The system " + code(name) + " holds “" + s.Holds + "”. Consult it if you are offered its tools."
		}
		return "Consult the system " + code(name) + " if you are offered its tools."
	})
}

var exprName = regexp.MustCompile(`"[^"]*"|'[^']*'|\w+`)

// rules words those of the job's rules that name one of the fields.
func (n *notes) rules(fields []pods.Field) (points []string) {
	point := func(when pods.Expr, then string) {
		if named(fields, exprName.FindAllString(string(when), -1)) != "" {
			points = append(points, "If "+code(string(when))+", "+then)
		}
	}
	for _, r := range n.Job.Flags {
		point(r.When, "approvers are warned “"+r.Say+"”.")
	}
	for _, r := range n.Job.Never {
		point(r.When, "nothing is issued, because “"+r.Say+"”.")
	}
	for _, l := range n.Job.Approvals {
		point(l.When, "a further approval may be needed.")
	}
	return points
}

func fieldWords(f pods.Field) string {
	words := code(f.Name) + " is " + map[pods.FieldType]string{
		pods.Text: "text", pods.Money: "an amount of money", pods.Number: "a number", pods.Date: "a date",
		pods.Email: "an email address", pods.Choice: "one of " + quotes(f.Options),
	}[f.Type]
	if f.PerCase() {
		words += ", once for the whole case."
	} else {
		words += ", for each item."
	}
	if len(f.Labels) > 0 {
		words += " Look for " + quotes(f.Labels) + "."
	}
	if f.Optional {
		words += " It may be absent."
	}
	return words
}

func given(fields []pods.Field) string {
	if len(fields) == 0 {
		return ""
	}
	return "The case may hold " + fieldNames(fields) + "."
}

// named lists the fields that are among the names.
func named(fields []pods.Field, names []string) string {
	return fieldNames(where(fields, func(f pods.Field) bool { return slices.Contains(names, f.Name) }))
}

func fieldNames(fields []pods.Field) string {
	return join(each(fields, func(f pods.Field) string { return code(f.Name) }), "and")
}

func where(fields []pods.Field, keep func(pods.Field) bool) []pods.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f pods.Field) bool { return !keep(f) })
}

func code(text string) string { return "`" + text + "`" }

func quotes(words []string) string {
	return join(each(words, func(w string) string { return "“" + w + "”" }), "or")
}
