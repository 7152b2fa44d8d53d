package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

type kind int

const (
	pageKind kind = iota // rows, each a node
	textKind
	oneKind
	manyKind
	addKind // the row that lengthens a list
)

// A node is a question, or a page of them.
type node struct {
	// path is the answer's, as findings spell it. A page that only groups
	// answers has the path that holds them all, then # and a name.
	path  string
	kind  kind
	label string // of its row
	shown string // the answer, in its row
	ask   string
	help  string
	note  string // what follows from the answer

	asked  bool // in turn, when its page is new
	needed bool // cannot be left empty
	reread bool // an unchanged answer is taken again

	value   []string // a text is one value
	options []option // for a text, examples
	set     func(value []string) error

	rows   func() []node
	add    func() (path string)
	remove func()
	move   func(by int) (path string)
}

type option struct {
	value, label, about string
	then                string // the path of a question that follows from it
}

func (n node) first() node    { n.asked = true; return n }
func (n node) required() node { n.asked, n.needed = true, true; return n }

func (n node) firstIf(asked bool) node      { n.asked = asked; return n }
func (n node) helped(help string) node      { n.help = help; return n }
func (n node) noted(note string) node       { n.note = note; return n }
func (n node) like(examples ...option) node { n.options = examples; return n }
func (n node) unanswered() bool             { return n.needed && strings.Join(n.value, "") == "" }

// or says what leaving the answer empty means.
func (n node) or(empty string) node {
	if n.shown == "" {
		n.shown = empty
	}
	return n
}

// after adds what follows from a changed answer.
func (n node) after(follow func()) node {
	set := n.set
	n.set = func(v []string) error {
		err := set(v)
		if err == nil {
			follow()
		}
		return err
	}
	return n
}

func page(path, label, ask string, rows func() []node) node {
	return node{path: path, label: label, ask: ask, rows: rows}
}

// more keeps the rarer questions out of the way.
func more(path string, rows ...node) node {
	n := page(path+"more", "More…", "Less common choices", func() []node { return rows })
	n.shown = strings.ToLower(strings.Join(each(rows, func(r node) string { return r.label }), ", "))
	return n
}

// list gives a row for each entry, and one that adds an entry.
func list[T any](path, add string, entries *[]T, entry func(path string, e *T) node) []node {
	at := func(i int) string { return fmt.Sprintf("%s[%d]", path, i) }
	var rows []node
	for i := range *entries {
		n := entry(at(i), &(*entries)[i])
		if n.label == "" {
			n.label = "(unnamed)"
		}
		n.remove = func() { *entries = slices.Delete(*entries, i, i+1) }
		n.move = func(by int) string {
			j := min(max(i+by, 0), len(*entries)-1)
			(*entries)[i], (*entries)[j] = (*entries)[j], (*entries)[i]
			return at(j)
		}
		rows = append(rows, n)
	}
	return append(rows, node{path: path, kind: addKind, label: "+ " + add, add: func() string {
		*entries = append(*entries, *new(T))
		return at(len(*entries) - 1)
	}})
}

// listPage is a list on a page of its own.
func listPage[T any](path, label, ask, add string, entries *[]T, entry func(string, *T) node) node {
	n := page(path+"#list", label, ask, func() []node { return list(path, add, entries, entry) })
	rows := n.rows()
	n.shown = strings.Join(each(rows[:len(rows)-1], func(r node) string { return r.label }), "; ")
	return n.or("None")
}

func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (outer == "" || rest == "" || strings.ContainsAny(rest[:1], ".[#"))
}

// trail leads from n to the node that comes nearest to path. It is empty if none holds it.
func (n node) trail(path string) []node {
	outer, _, groups := strings.Cut(n.path, "#")
	switch {
	case n.path == path:
		return []node{n}
	case n.kind == addKind || !within(path, outer):
		return nil
	}
	if n.rows != nil {
		for _, row := range n.rows() {
			if rest := row.trail(path); rest != nil {
				return append([]node{n}, rest...)
			}
		}
	}
	if groups {
		return nil
	}
	return []node{n}
}

// trail leads from a step to the node that comes nearest to path.
func (a *answers) trail(path string) []node {
	if a.People.File != "" && within(path, "people") && !strings.Contains(path, "#") {
		path = staffPath
	}
	for _, step := range a.steps() {
		if trail := step.trail(path); trail != nil {
			return trail
		}
	}
	return nil
}

func (a *answers) node(path string) node {
	if trail := a.trail(path); trail != nil {
		return trail[len(trail)-1]
	}
	return node{}
}

// A problem is a finding, with the way to where it can be put right.
type problem struct {
	pods.Finding
	trail []node
}

func (a *answers) problems() []problem {
	const most = 50 // the rest appear as these are settled
	found := a.Check()
	found = append(found.Faults(), slices.DeleteFunc(found, func(f pods.Finding) bool { return !f.Warning })...)
	return each(found[:min(len(found), most)], func(f pods.Finding) problem { return problem{f, a.trail(f.Path)} })
}

func (p problem) under(path string) bool {
	return slices.ContainsFunc(p.trail, func(n node) bool { return n.path == path })
}

func (p problem) place() string {
	labels := each(p.trail, func(n node) string { return n.label })
	return strings.Join(slices.DeleteFunc(labels, func(l string) bool { return l == "More…" || strings.HasPrefix(l, "+") }), " › ")
}

// words rewords the findings that speak of the file's keys.
func (p problem) words() string {
	switch p.Code {
	case "missing":
		return "This still needs an answer."
	case "no-owner":
		return "Nobody is the owner yet. Make one person accountable for the pod."
	case "no-level-always-applies":
		return "Every request needs someone's approval. Add a level that always applies."
	case "empty-level":
		return "Nobody is named to approve at this level."
	case "no-total":
		return "This needs a total. Under Details, say what is added up."
	case "unfillable-level":
		return "Too few people can approve here, since nobody counts twice. Name more, or ask for fewer."
	case "self-approval", "idle-level":
		return sentence(strings.ReplaceAll(p.Message, "never_above", "the highest total"))
	case "unknown-person", "unknown-approver", "unknown-system", "unknown-field", "unknown-recipient":
		return sentence(p.Message) + " Choose again, or add it."
	}
	return sentence(p.Message) + " " + p.Fix
}

func each[T, U any](values []T, f func(T) U) []U {
	out := make([]U, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}
