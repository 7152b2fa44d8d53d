package intake

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/podwright/podwright/pods"
)

// Mermaid draws the pod as a flowchart. Nodes are numbered, so that no name
// can be taken for one of Mermaid's keywords.
func (e Explanation) Mermaid() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString("  " + fmt.Sprintf(format, args...) + "\n") }
	b.WriteString("flowchart TD\n")
	members := travelOrder(e.Members)
	for i, m := range members {
		line("m%d"+shape(m), i, label(append([]string{m.Name, m.Job}, e.levelsAt(m)...)...))
	}
	for i, t := range e.Triggers {
		line("t%d[/%s/]", i, label(t.Name, t.Kind))
		if len(members) > 0 && members[0].Role == pods.Coordinator {
			line("t%d --> m0", i)
		}
	}
	for i, m := range members {
		for n, w := range m.Wires {
			if orderMatters(m.Wires) {
				w.When = fmt.Sprintf("%s (try %d)", w.When, n+1)
			}
			if to := indexOf(members, w.To); to >= 0 {
				line("m%d -->|%s| m%d", i, label(w.When), to)
			}
		}
	}
	for i, t := range e.Tools {
		line("s%d[(%s)]", i, label(t.Name, "tool"))
		for _, user := range t.UsedBy {
			if from := indexOf(members, user); from >= 0 {
				line("m%d -.- s%d", from, i)
			}
		}
	}
	return b.String()
}

func (e Explanation) levelsAt(m Member) []string {
	if m.Role == pods.Approval {
		return e.Approvals
	}
	return nil
}

func shape(m Member) string {
	switch pods.MemberKind(m.Kind) {
	case pods.GateMember:
		return "{{%s}}"
	case pods.FinisherMember:
		return "([%s])"
	case pods.SystemMember:
		return "[[%s]]"
	default:
		return "[%s]"
	}
}

// label quotes lines of text, with a character code for whatever Mermaid,
// Markdown or HTML could act on.
func label(lines ...string) string {
	var escaped []string
	for _, l := range lines {
		var b strings.Builder
		for _, r := range l {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.'", r) {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, "#%d;", r)
			}
		}
		if b.Len() > 0 {
			// Mermaid obeys "direction LR" anywhere on a line, even within quotes.
			escaped = append(escaped, strings.ReplaceAll(b.String(), "direction ", "direction#32;"))
		}
	}
	if len(escaped) == 0 {
		return `" "`
	}
	return `"` + strings.Join(escaped, "<br>") + `"`
}
