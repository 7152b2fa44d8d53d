package read

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// More sums than these are not one bill, and are not reconciled.
const maxEntries = 400

// money finds a money field. The job's total is held against the rest of the
// bill; any other must simply agree with itself.
func (p *page) money(f pods.Field) []cases.Value {
	claims := p.claims(f)
	sure := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.weight == weak })
	if f.Name == p.job.Total && len(claims) <= maxEntries {
		return p.newBill().settle(f, claims, sure)
	}
	if len(sure) == 0 && len(claims) > 0 {
		return []cases.Value{unclear(f, claims[0])}
	}
	return valuesOf(sure)
}

func valuesOf(claims []claim) []cases.Value {
	values := make([]cases.Value, len(claims))
	for i, c := range claims {
		values[i] = c.value
	}
	return values
}

func unclear(f pods.Field, c claim) cases.Value {
	if c.value.Doubt != "" {
		return c.value
	}
	return doubted(c.value, "%s says %s, which may not be the %s", c.value.Source.Where, quote(c.value.Source.Words), strings.ReplaceAll(f.Name, "_", " "))
}

func (b *bill) settle(f pods.Field, claims, sure []claim) []cases.Value {
	if slices.ContainsFunc(sure, func(c claim) bool { return c.value.Doubt != "" }) {
		return valuesOf(sure)
	}
	// A weak claim counts if the payment or the arithmetic bears it out.
	standing := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool {
		return c.weight == weak && (c.value.Doubt != "" || !b.pays(c) && !b.followsSubtotal(c)) || b.handedOver(c) && len(claims) > 1
	})
	if len(standing) == 0 {
		return b.withoutLabel(f, claims)
	}
	best := standing[len(standing)-1]
	for _, c := range standing {
		if b.pays(c) && !b.pays(best) && b.change != nil {
			best = c
		}
	}
	for _, c := range standing {
		if !c.amount.Equal(best.amount) && !b.leadsTo(c, best) {
			return []cases.Value{conflict(c.value.Source, best.value.Source)}
		}
	}
	if against, ok := b.contradicts(best, claims); ok {
		return []cases.Value{conflict(best.value.Source, against)}
	}
	return []cases.Value{best.value}
}

// withoutLabel takes a sum that the bill prints and that cash less change comes to.
func (b *bill) withoutLabel(f pods.Field, claims []claim) []cases.Value {
	for _, e := range b.entries {
		if b.change != nil && e.kind == charge && b.pays(claim{amount: e.amount}) && sumWords.among(e.words) {
			l := b.lines[e.line]
			v := l.source(b.sumValue(f, e.figure.sum, b.habit), l.text)
			return []cases.Value{b.sumIn(v, e.figure.words, b.currency)}
		}
	}
	if len(claims) == 0 {
		return nil
	}
	return []cases.Value{unclear(f, claims[len(claims)-1])}
}

// leadsTo reports whether the bill shows how an earlier sum became the best.
func (b *bill) leadsTo(c, best claim) bool {
	gap := best.amount.Sub(c.amount)
	switch {
	case c.paid && c.amount.IsZero():
		return true
	case c.line > best.line || best.paid && best.amount.LessThan(c.amount) && !b.rounds(gap):
		return false
	case b.between(c, best, change):
		return false // two payments are two receipts
	case b.rounds(gap) && (best.weight == final || b.pays(best) || b.between(c, best, rounding)):
		return true
	case b.between(c, best, tender):
		return false
	}
	added, explained := b.adjustments(c, best)
	paid := b.change != nil && b.pays(best) && (c.weight < best.weight || c.line+1 < best.line)
	return explained && (paid || b.addsUp(c, added, best))
}

// adjustments adds up the taxes, fees and discounts between two sums. It fails
// if goods stand there too.
func (b *bill) adjustments(c, best claim) (added decimal.Decimal, ok bool) {
	for _, e := range b.entries {
		switch {
		case e.line <= c.line || e.line >= best.line || e.kind != charge:
		case reliefWords.among(e.words):
			added = added.Sub(e.amount.Abs())
		case sumWords.among(e.words) && (e.amount.Equal(c.amount) || b.rounds(e.amount.Sub(best.amount))):
		case extraWords.among(e.words) || taxWords.among(e.words):
			added = added.Add(e.amount)
		default:
			return added, false
		}
	}
	return added, true
}

func (b *bill) addsUp(c claim, added decimal.Decimal, best claim) bool {
	return !added.IsZero() && b.rounds(c.amount.Add(added).Sub(best.amount))
}

// followsSubtotal reports whether a sum is a subtotal with its adjustments.
func (b *bill) followsSubtotal(c claim) bool {
	return slices.ContainsFunc(b.entries, func(e entry) bool {
		if e.line >= c.line || !slices.Contains(e.words, "sub") && !slices.Contains(e.words, "subtotal") {
			return false
		}
		subtotal := claim{line: e.line, amount: e.amount}
		added, ok := b.adjustments(subtotal, c)
		return ok && b.addsUp(subtotal, added, c)
	})
}

// contradicts finds a line that speaks against the best sum: a refund's title,
// a payment of something else, or a later sum that is greater.
func (b *bill) contradicts(best claim, claims []claim) (cases.Source, bool) {
	for _, l := range b.lines {
		if len(l.text) < maxWords && refundTitles.has(keyOf(l.text)) && best.amount.IsPositive() {
			return l.source(cases.Value{}, l.text).Source, true
		}
	}
	if b.changes > 1 || b.change != nil && len(b.tenders) > 0 && !b.nearlyPays(best) {
		return b.sourceOf(*b.change), true
	}
	if b.change != nil && b.nearlyPays(best) {
		return cases.Source{}, false
	}
	for _, c := range claims {
		if c.weight == weak && c.value.Doubt == "" && c.amount.GreaterThan(best.amount) && !b.rounds(c.amount.Sub(best.amount)) && (c.line > best.line || !b.pays(best) && best.weight < final) {
			return c.value.Source, true
		}
	}
	for _, e := range b.tenders {
		if e.line > best.line && cardWords.among(e.words) && e.amount.GreaterThan(best.amount.Abs()) && !b.nearlyPays(best) {
			return b.sourceOf(e), true
		}
	}
	return b.addedTo(best)
}

// addedTo finds a later line that is the best sum plus a tip, a tax or a fee.
func (b *bill) addedTo(best claim) (cases.Source, bool) {
	var extras []decimal.Decimal
	running := best.amount
	for _, e := range b.entries {
		if e.line <= best.line || e.kind == change || e.kind == rounding || e.amount.IsZero() {
			continue
		}
		gap := e.amount.Sub(best.amount)
		if !b.rounds(gap) && (e.amount.Equal(running) || slices.ContainsFunc(extras, gap.Equal)) {
			return b.sourceOf(e), true
		}
		if e.kind == charge {
			if reliefWords.among(e.words) {
				e.amount = e.amount.Abs().Neg()
			}
			extras, running = append(extras, e.amount), running.Add(e.amount)
		}
	}
	return cases.Source{}, false
}
