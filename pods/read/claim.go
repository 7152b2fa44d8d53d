package read

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// The words that stand around a sum's label, on any bill or receipt.
const (
	plainWords vocabulary = " total amount amt sum sale sales bill invoice receipt order price cost charge charged value gross" +
		" the this my our your a i is was are it of in for to be came comes please pay claim unit each" +
		" betrag brutto summe gesamt zu ttc montant importe bedrag te "
	finalWords vocabulary = " grand final payable due rounded rounding round after adj adjustment adjusted zahlen payer pagar betalen "
	paidWords  vocabulary = " paid payment bezahlt paye pagado betaald "
	withWords  vocabulary = " incl inc inclusive including with after inkl inklusive incluido inclusief "
	taxWords   vocabulary = " tax taxes vat gst sst hst pst mwst ust tva iva btw "
	// With one of these, the sum is a part, a count or something else.
	otherWords vocabulary = " sub subtotal excl exc ex excluding exclusive excluded before pre without taxable exkl zzgl ht netto sous" +
		" qty quantity item items count units pcs weight points point saving savings saved save discount discounts disc" +
		" change tender tendered previous prior last tip tips gratuity shipping delivery postage line page deposit "
	cardWords   vocabulary = " card visa mastercard master amex debit credit "
	tenderWords            = cardWords + "cash tender tendered paid payment pay received gegeben especes efectivo contant "
	changeWords vocabulary = " change ruckgeld wechselgeld rendu cambio wisselgeld "
	// After a sum, these alter it.
	alteringWords vocabulary = " plus excl ex excluding exclusive before zzgl ht net netto cr credit refund refunded thousand million k m per or "
)

// A weight is how surely a label means the field's own sum.
type weight int

const (
	weak  weight = iota // among unknown words or other numbers: it needs support
	firm                // "Total incl. tax"
	final               // "Grand total"
)

// A claim is a sum after one of a field's labels.
type claim struct {
	line   int // its index
	weight weight
	paid   bool // it may be what was handed over, and not what was owed
	marked bool // in the pod's currency, by its own mark
	amount decimal.Decimal
	value  cases.Value
}

func hasCents(f figure) bool {
	i := strings.LastIndexAny(f.digits, ".,")
	return i >= 0 && len(f.digits)-i <= 3
}

func isMoney(f figure) bool { return f.mark != "" || strings.ContainsAny(f.digits, ".,") }

// claims lists the sums that a field's labels point to.
func (p *page) claims(f pods.Field) []claim {
	var found []claim
	p.eachLabel(f, func(i int, at label) {
		if c, ok := p.claimAt(f, i, at); ok {
			found = append(found, c)
		}
	})
	return found
}

func (p *page) claimAt(f pods.Field, i int, at label) (claim, bool) {
	l := p.lines[i]
	figures, holder := l.figuresIn(at.end, at.to), l
	between, after := l.text[at.end:at.to], ""
	if len(figures) > 0 {
		between, after = l.text[at.end:figures[0].start], cut(l.text[figures[0].end:at.to], maxWords)
	} else if next, ok := p.below(i, at); ok && next.isValue() && len(next.figures) == 1 && isMoney(next.figures[0]) {
		figures, holder = next.figures, next
	} else {
		return claim{}, false
	}
	lead := l.lead(at.from, at.start)
	w, ok := p.weigh(wordsOf(lead), wordsOf(l.text[at.start:at.end]), wordsOf(between))
	if !ok {
		return claim{}, false
	}
	fig := figures[0]
	c := claim{line: i, weight: w, marked: p.origin(fig.mark) == own, paid: paidWords.among(wordsOf(lead + l.text[at.start:at.end] + between))}
	c.value = p.sumValue(f, fig.sum, p.habit)
	if !standsAlone(figures, between, after) || at.from > 0 && strings.TrimSpace(l.text[at.from:at.start]) == "" && !plainWords.has(fold(l.text[at.start:at.end])) {
		c.weight = weak
	}
	if gap := strings.Map(plainMarks, strings.TrimSpace(between)); strings.HasSuffix(gap, "-") && !strings.HasSuffix(gap, "--") && c.value.Doubt == "" {
		c.value = doubt("the dash in %s may be a minus sign", quote(l.around(at.start, at.to)))
	}
	words := l.around(at.start, at.to)
	if holder.number != l.number {
		words += " " + holder.text
	}
	c.value = holder.source(c.value, words)
	for _, mark := range p.marksIn(l.text[at.end:at.end+len(between)], nil) {
		c.value, c.marked = p.sumIn(c.value, fig.words, mark), c.marked || p.origin(mark) == own
	}
	if !c.marked {
		c.value = p.sumIn(c.value, fig.words, p.currency)
	}
	c.amount, _ = decimal.NewFromString(c.value.Text) // zero for a doubt
	return c, true
}

// sumIn makes a sum a doubt if mark is another currency's.
func (p *page) sumIn(v cases.Value, words, mark string) cases.Value {
	if p.origin(mark) != foreign || v.Original != "" {
		return v
	}
	other := p.foreignSum(words, mark)
	other.Source = v.Source
	return other
}

func (l line) figuresIn(from, to int) []figure {
	at := func(f figure, place int) int { return f.start - place }
	first, _ := slices.BinarySearchFunc(l.figures, from, at)
	last, _ := slices.BinarySearchFunc(l.figures, to, at)
	for last > first && l.figures[last-1].end > to {
		last--
	}
	return l.figures[first:last]
}

// standsAlone reports whether the first figure is the label's whole value: not
// one of a table's columns, a count, or a sum that later words alter.
func standsAlone(figures []figure, between, after string) bool {
	words := wordsOf(after)
	if len(words) > 0 && alteringWords.has(words[0]) || strings.HasPrefix(strings.TrimSpace(after), "+") {
		return false
	}
	if len(figures) > 1 && (len(words) == 0 || len(wordsOf(cut(after, figures[1].start-figures[0].end))) == 0) {
		return false
	}
	ends := strings.TrimSpace(after) == "" || strings.ContainsAny(after[:1], ".,;")
	return isMoney(figures[0]) || ends && (strings.ContainsAny(between, ":=") || len(wordsOf(between)) == 0)
}

// weigh judges the words before a label, in it, and between it and its sum.
// The label's own words are never held against it.
func (p *page) weigh(lead, name, between []string) (weight, bool) {
	around := slices.Concat(lead, between)
	inclusive := withWords.among(around)
	w := firm
	if finalWords.among(around) || finalWords.among(name) {
		w = final
	}
	for _, word := range around {
		switch {
		case inclusive && (otherWords.has(word) && !strings.HasPrefix(word, "sub") && slices.Contains(between, word) || taxWords.has(word)):
		case otherWords.has(word), taxWords.has(word):
			return weak, false
		case !plainWords.has(word) && !finalWords.has(word) && !paidWords.has(word) && !withWords.has(word) && p.origin(word) == unmarked:
			w = weak
		}
	}
	return w, true
}
