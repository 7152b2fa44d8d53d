package pods

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

const tooLarge = "a number is too large"

// A value that is not known says why. Numbers are read and written as decimals
// and are exact fractions in between, so that 10 / 3 * 3 is 10.
type value struct {
	known  bool
	why    string
	is     bool
	number *big.Rat
	text   string
	date   time.Time
}

func truth(is bool) value     { return value{known: true, is: is} }
func number(r *big.Rat) value { return value{known: true, number: r} }
func whole(n int64) value     { return number(big.NewRat(n, 1)) }

func parseValue(kind valueKind, s string) value {
	switch kind {
	case numberKind:
		if !plainNumber.MatchString(s) {
			return value{}
		}
		return number(decimal.RequireFromString(s).Rat())
	case dateKind:
		date, err := time.Parse(time.DateOnly, s)
		return value{known: err == nil, date: date}
	default:
		return value{known: true, text: s}
	}
}

// compare orders two values of one kind; the parts of other kinds are zero in both.
func (v value) compare(w value) int {
	switch {
	case v.number != nil:
		return v.number.Cmp(w.number)
	case v.is != w.is:
		return 1
	}
	return cmp.Or(v.date.Compare(w.date), strings.Compare(fold(v.text), fold(w.text)))
}

// countDays counts both ends.
func countDays(first, last time.Time, onlyWorkdays bool) int64 {
	days := max((last.Unix()-first.Unix())/int64(day/time.Second)+1, 0)
	if !onlyWorkdays {
		return days
	}
	workdays := days / 7 * 5
	for i := range time.Weekday(days % 7) {
		if isWorkday((first.Weekday() + i) % 7) {
			workdays++
		}
	}
	return workdays
}

// An evaluation is one expression tried on one case.
type evaluation struct {
	facts  Facts
	item   int
	absent []Ref
	noted  map[Ref]bool
	sums   map[*term]value
}

func newEvaluation(f Facts, item int) *evaluation {
	return &evaluation{facts: f, item: item, noted: map[Ref]bool{}, sums: map[*term]value{}}
}

func (e *evaluation) field(f Field) value {
	if f.PerCase() {
		return e.read(Ref{Field: f.Name}, f.Type.kind(), e.facts.Fields[f.Name])
	}
	var text string
	if e.item >= 1 && e.item <= len(e.facts.Items) {
		text = e.facts.Items[e.item-1][f.Name]
	}
	return e.read(Ref{Item: e.item, Field: f.Name}, f.Type.kind(), text)
}

func (e *evaluation) read(ref Ref, kind valueKind, text string) value {
	if text == "" {
		return e.lacks(ref)
	}
	v := parseValue(kind, text)
	if !v.known {
		e.lacks(ref)
		v.why = fmt.Sprintf("%s is not %s", ref.Field, kind)
	}
	return v
}

func (e *evaluation) lacks(ref Ref) value {
	if !e.noted[ref] {
		e.noted[ref] = true
		e.absent = append(e.absent, ref)
	}
	return value{why: ref.Field + " is not known"}
}

// Test tries a condition on a case. One that does not compile is Unknown.
func (p *Pod) Test(e Expr, f Facts) Result {
	prog := p.condition(e)
	if prog.err != nil {
		return Result{Why: prog.err.Message}
	}
	run := newEvaluation(f, 0)
	if prog.perItem {
		return run.anyItem(prog)
	}
	v := prog.eval(run)
	r := Result{Absent: run.absent, Why: v.why}
	if v.known {
		r.Truth = False
		if v.is {
			r.Truth = True
		}
	}
	return r
}

func (e *evaluation) anyItem(prog *program) Result {
	if len(e.facts.Items) == 0 {
		return Result{Why: "the case has no items"}
	}
	var r Result
	for e.item = 1; e.item <= len(e.facts.Items); e.item++ {
		switch v := prog.eval(e); {
		case !v.known:
			r.Unsure, r.Why = append(r.Unsure, e.item), cmp.Or(r.Why, v.why)
		case v.is:
			r.Items = append(r.Items, e.item)
		}
	}
	r.Absent = e.absent
	switch {
	case len(r.Items) > 0:
		r.Truth, r.Why = True, ""
	case len(r.Unsure) == 0:
		r.Truth = False
	}
	return r
}

// Compute works out a computed field for an item, from 1, or with 0 for the
// case. The fields that it names must be in f already: see Computed. Money is
// rounded half away from zero. The result is True if there is a value.
func (p *Pod) Compute(field Field, f Facts, item int) (string, Result) {
	prog := p.computation(field)
	if prog.err != nil {
		return "", Result{Why: prog.err.Message}
	}
	run := newEvaluation(f, item)
	v := prog.eval(run)
	if !v.known {
		return "", Result{Absent: run.absent, Why: v.why}
	}
	var text string
	switch field.Type {
	case Money:
		text = p.FormatMoney(decimal.NewFromBigRat(v.number, p.decimals()))
	case Number:
		text = spellNumber(v.number)
	case Date:
		text = v.date.Format(time.DateOnly)
	default:
		text = strings.TrimSpace(v.text)
	}
	if v.number != nil && !plainNumber.MatchString(text) {
		return "", Result{Why: tooLarge}
	}
	return text, Result{Truth: True, Absent: run.absent}
}

// spellNumber rounds to 12 decimals, or to as many more as it takes not to land
// on a rounder number: what is just under a threshold stays under it.
func spellNumber(r *big.Rat) string {
	const fewest, most = 12, 60
	for places := int32(fewest); ; places++ {
		d := decimal.NewFromBigRat(r, places)
		if places == most || d.Rat().Cmp(r) == 0 || !d.Equal(d.Truncate(places-1)) {
			return d.String()
		}
	}
}
