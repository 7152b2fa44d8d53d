package provision

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Plan is what provisioning would change. It holds no secret.
type Plan struct {
	Target string   `json:"target"` // host, database and schema
	Create []Step   `json:"create"`
	Repair []Step   `json:"repair"` // drift
	Notes  []string `json:"notes"`

	steps []Step // both kinds, in the order that they run
}

// A Step is one change. Its SQL is empty only where it would hold a password.
type Step struct {
	What string `json:"what"`
	SQL  string `json:"sql"`

	setsPassword bool
}

// Empty reports whether the database is already as it should be.
func (p Plan) Empty() bool { return len(p.Create)+len(p.Repair) == 0 }

// String is the plan as a person reads it. Its last line is the summary.
func (p Plan) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Target: %s\n", printable(p.Target))
	section := func(title, mark string, steps []Step) {
		if len(steps) > 0 {
			fmt.Fprintf(&b, "\n%s\n", title)
		}
		for _, s := range steps {
			fmt.Fprintf(&b, "  %s %s\n", mark, s.What)
		}
	}
	section("Create:", "+", p.Create)
	section("Drift to repair:", "~", p.Repair)
	for _, note := range p.Notes {
		fmt.Fprintf(&b, "\nNote: %s\n", note)
	}
	if p.Empty() {
		return b.String() + "\nNothing to change."
	}
	return b.String() + fmt.Sprintf("\n%d to create, %d to repair.", len(p.Create), len(p.Repair))
}

// SQL is the plan as one transaction, for review or for psql. It leaves the
// daemon's password unset.
func (p Plan) SQL() string {
	var b strings.Builder
	fmt.Fprintf(&b, "-- Target: %s\n", printable(p.Target))
	if p.Empty() {
		return b.String() + "-- Nothing to change.\n"
	}
	fmt.Fprintf(&b, "BEGIN;\nSELECT pg_advisory_xact_lock(%d);\n%s\n", lockKey, settings)
	for _, s := range p.steps {
		fmt.Fprintf(&b, "\n-- %s\n%s", s.What, s.SQL)
		if s.setsPassword {
			b.WriteString("-- Left out here: podwright provision supabase sets it, and saves the daemon's URL.")
		}
		b.WriteString("\n")
	}
	return b.String() + "\nCOMMIT;\n"
}

// add appends a step, as drift if repair is set.
func (p *Plan) add(repair bool, s Step) {
	s.What = printable(s.What)
	p.steps = append(p.steps, s)
	if repair {
		p.Repair = append(p.Repair, s)
	} else {
		p.Create = append(p.Create, s)
	}
}

func (p *Plan) create(what string, statements ...string) { p.add(false, step(what, statements)) }
func (p *Plan) repair(what string, statements ...string) { p.add(true, step(what, statements)) }

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, printable(fmt.Sprintf(format, args...)))
}

func (p Plan) setsPassword() bool {
	return slices.ContainsFunc(p.steps, func(s Step) bool { return s.setsPassword })
}

func step(what string, statements []string) Step {
	return Step{What: what, SQL: strings.Join(statements, ";\n") + ";"}
}

// printable keeps a name from the catalog inside its line of a terminal or an SQL comment.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, s)
}
