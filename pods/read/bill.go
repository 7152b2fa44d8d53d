package read

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods/cases"
)

const (
	roundingWords vocabulary = " rounding round rounded rnd adj adjustment adjustments rundung arrondi redondeo afronding "
	extraWords    vocabulary = " service svc tip gratuity shipping delivery postage freight fee surcharge charge "
	refundTitles  vocabulary = " refund refundreceipt creditnote creditmemo gutschrift avoir creditnota "
	reliefWords   vocabulary = " discount disc coupon promotion rebate rabatt remise descuento korting "
)

// A bill is a page seen as sums that must add up.
type bill struct {
	*page
	entries []entry
	tenders []entry
	change  *entry
	changes int // how many different sums were given as change
}

// An entry is a line that ends in one sum of money.
type entry struct {
	line   int
	kind   entryKind
	words  []string
	figure figure
	amount decimal.Decimal
}

type entryKind int

const (
	charge entryKind = iota
	tender
	change
	rounding
)

func (p *page) newBill() *bill {
	b := &bill{page: p}
	for i, l := range p.lines {
		e, ok := p.entryOf(l)
		if e.line = i; ok {
			b.entries = append(b.entries, e)
		}
	}
	b.entries = b.entries[max(0, len(b.entries)-maxEntries):]
	for _, e := range b.entries {
		switch {
		case e.kind == tender:
			b.tenders = append(b.tenders, e)
		case e.kind == change && (b.change == nil || !b.change.amount.Equal(e.amount)):
			b.change = &e
			b.changes++
		}
	}
	return b
}

func (p *page) entryOf(l line) (entry, bool) {
	sums := slices.DeleteFunc(slices.Clone(l.figures), func(f figure) bool { return !isMoney(f) })
	if len(sums) == 0 || slices.ContainsFunc(sums, func(f figure) bool { return f.digits != sums[0].digits }) {
		return entry{}, false
	}
	e := entry{figure: sums[0], words: wordsOf(cut(l.text[:sums[0].start], maxWords))}
	amount, err := p.number(e.figure.sum, true, p.habit)
	switch e.amount = amount; {
	case changeWords.among(e.words):
		e.kind, e.amount = change, amount.Abs()
	case tenderWords.among(e.words) && !slices.Contains(e.words, "to") && !reliefWords.among(e.words) && !extraWords.among(e.words):
		e.kind, e.amount = tender, amount.Abs()
	case roundingWords.among(e.words) && !sumWords.among(e.words):
		e.kind = rounding
	}
	return e, err == nil
}

// payments lists what may have been paid: each tender, and all of them
// together, less the change.
func (b *bill) payments() []decimal.Decimal {
	var back, all decimal.Decimal
	if b.change != nil {
		back = b.change.amount
	}
	var paid []decimal.Decimal
	for _, e := range b.tenders {
		all = all.Add(e.amount)
		paid = append(paid, e.amount.Sub(back), all.Sub(back))
	}
	return paid
}

// pays reports whether a line other than the claim's own pays exactly its sum.
func (b *bill) pays(c claim) bool {
	if b.change == nil && len(b.tenders) == 1 && b.tenders[0].line == c.line {
		return false
	}
	return slices.ContainsFunc(b.payments(), c.amount.Equal)
}

func (b *bill) nearlyPays(c claim) bool {
	return slices.ContainsFunc(b.payments(), func(paid decimal.Decimal) bool { return b.rounds(paid.Sub(c.amount.Abs())) })
}

// handedOver reports whether a sum is cash from which change was given.
func (b *bill) handedOver(c claim) bool {
	return c.paid && b.change != nil && !b.change.amount.IsZero() && !b.pays(c)
}

// rounds reports whether a difference is within cash rounding: five of the
// currency's smallest unit.
func (b *bill) rounds(gap decimal.Decimal) bool {
	return gap.Abs().LessThanOrEqual(decimal.New(5, -int32(b.places)))
}

func (b *bill) between(first, last claim, kind entryKind) bool {
	return slices.ContainsFunc(b.entries, func(e entry) bool { return e.kind == kind && first.line < e.line && e.line < last.line })
}

func (b *bill) sourceOf(e entry) cases.Source {
	l := b.lines[e.line]
	return l.source(cases.Value{}, l.text).Source
}
