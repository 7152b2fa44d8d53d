package tui

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

// slug makes a name that files and conditions can use out of a person's words.
func slug(words string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return r
	}, norm.NFKD.String(strings.ReplaceAll(strings.ToLower(words), "ß", "ss")))
	return strings.Join(strings.FieldsFunc(bare, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "_")
}

// unused numbers a name if it must.
func unused(name string, taken []string) string {
	free := name
	for n := 2; slices.Contains(taken, free); n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	return free
}

// named asks for a name in any words. If rename is given, it carries a new name
// to wherever the old one was used.
func named(path, ask string, p *string, taken []string, rename func(from, to string)) node {
	n := typed(path, "Name", ask, *p, func(words string) error {
		from, to := *p, slug(words)
		switch {
		case to == "":
			return errors.New("give a name with some of the letters a to z in it")
		case to != from && slices.Contains(taken, to):
			return fmt.Errorf("the name %s is taken, so choose another", to)
		}
		*p = to
		if rename != nil && from != "" {
			rename(from, to)
		}
		return nil
	})
	if *p != "" {
		n.note = "The pod will call it " + *p + "."
	}
	return n.required()
}

// takenNames are those of people, systems, triggers and specialists, which can stand in each other's places.
func (a *answers) takenNames() []string {
	return slices.Concat(values(a.peopleOptions("")), a.connectionNames())
}

func (a *answers) connectionNames() []string {
	return slices.Concat(values(a.systemOptions()),
		each(a.Triggers, func(t pods.Trigger) string { return t.Name }),
		each(a.Specialists, func(s intake.Specialist) string { return s.Name }))
}

// nameAfter gives a new person an id from their name. An id from before the
// interview stays, since cases and the ledger may hold it.
func (a *answers) nameAfter(p *pods.Person, oldName string) {
	settled := slices.ContainsFunc(a.settled, func(s pods.Person) bool { return s.ID == p.ID })
	if p.ID != "" && (settled || p.ID != slug(oldName)) {
		return
	}
	from, id := p.ID, cmp.Or(slug(p.Name), "person")
	p.ID = ""
	p.ID = unused(id[:min(len(id), 56)], append(a.takenNames(), pods.Requester, pods.Operator, pods.AllPeople, pods.Anyone))
	if from != "" {
		a.renamePerson(from, p.ID)
	}
}

type renaming struct{ from, to string }

func (r renaming) in(places ...*string) {
	for _, p := range places {
		if *p == r.from {
			*p = r.to
		}
	}
}

func (r renaming) inAll(lists ...[]string) {
	for _, names := range lists {
		for i := range names {
			r.in(&names[i])
		}
	}
}

// A quoted text, a function's name with its bracket, or a name.
var exprWord = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|[\w.]+\(?`)

func (r renaming) inExpr(e *pods.Expr) {
	*e = pods.Expr(exprWord.ReplaceAllStringFunc(string(*e), func(word string) string {
		r.in(&word)
		return word
	}))
}

func (a *answers) renamePerson(from, to string) {
	r := renaming{from, to}
	r.in(&a.Job.Ask)
	for i := range a.People.List {
		r.in(&a.People.List[i].Manager)
	}
	for i := range a.Job.SendTo {
		r.in(&a.Job.SendTo[i].To)
	}
	for _, l := range a.Job.Approvals {
		r.inAll(l.By, l.Else)
	}
	// A condition compares the requester with an id in quotes.
	for _, e := range a.expressions() {
		if strings.Contains(string(*e), pods.Requester) {
			renaming{`'` + from + `'`, `'` + to + `'`}.inExpr(e)
			renaming{`"` + from + `"`, `"` + to + `"`}.inExpr(e)
		}
	}
}

// renameSystem leaves a staff list alone: it is the user's file, and check names the rows to change.
func (a *answers) renameSystem(from, to string) {
	r := renaming{from, to}
	r.in(&a.Backend)
	for i := range a.Triggers {
		r.in(&a.Triggers[i].System)
	}
	for i := range a.People.List {
		if a.People.File == "" {
			r.in(&a.People.List[i].Reach)
		}
	}
	for i := range a.Job.SendTo {
		r.in(&a.Job.SendTo[i].To)
	}
	for _, f := range a.Job.Fields {
		r.inAll(f.Uses)
	}
	for _, s := range a.Specialists {
		r.inAll(s.Uses)
	}
}

func (a *answers) renameField(from, to string) {
	r, j := renaming{from, to}, &a.Job
	r.in(&j.Total, &j.Message)
	r.inAll(j.SameWhen)
	if j.AtMost != nil {
		r.in(&j.AtMost.Per)
	}
	for _, traits := range j.Remember {
		r.inAll(traits)
	}
	if traits, ok := j.Remember[from]; ok {
		delete(j.Remember, from)
		j.Remember[to] = traits
	}
	for i := range j.SendTo {
		renaming{pods.FieldPrefix + from, pods.FieldPrefix + to}.in(&j.SendTo[i].To)
	}
	if from == pods.Total { // in conditions and arguments, that word goes on meaning the case's total
		return
	}
	for _, recipient := range j.SendTo {
		for arg, field := range recipient.Args {
			r.in(&field)
			recipient.Args[arg] = field
		}
	}
	for _, e := range a.expressions() {
		r.inExpr(e)
	}
}

func (a *answers) expressions() (all []*pods.Expr) {
	j := &a.Job
	for i := range j.Fields {
		all = append(all, &j.Fields[i].Compute)
	}
	for i := range j.Approvals {
		all = append(all, &j.Approvals[i].When)
	}
	for _, rules := range [][]pods.Rule{j.Flags, j.Never} {
		for i := range rules {
			all = append(all, &rules[i].When)
		}
	}
	return all
}
