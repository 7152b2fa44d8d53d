package read

import (
	"regexp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
)

// A Standing is how one sum stands among a document's sums.
type Standing struct {
	Aside    bool     // it stands only as a tender, change, a tax or a subtotal
	Labelled bool     // one of the field's labels points to it
	Others   []string // the other sums as written, the labelled ones first
}

const subtotalWords vocabulary = " sub subtotal zwischensumme sous subtotaal "

var sentenceEnd = regexp.MustCompile(`^(?s:.*)(?:[;!?]|\pL{5}\.\s)`)

// StandingOf places a money field's canonical value among the sums in words.
func StandingOf(c *pods.Charter, f pods.Field, value, words string) Standing {
	want, err := decimal.NewFromString(value)
	if err != nil || len(words) > maxText {
		return Standing{}
	}
	b := newReader(c).newPage(words).newBill()
	claimed := map[int][]decimal.Decimal{}
	for _, claim := range b.claims(f) {
		claimed[claim.line] = append(claimed[claim.line], claim.amount)
	}
	var s Standing
	var aside, plain bool
	var rest []string
	seen := map[string]bool{}
	for i, l := range b.lines {
		for j, fig := range l.figures {
			n, err := b.number(fig.sum, true, b.habit)
			lead, at := b.leadOf(i, j)
			labelled := slices.ContainsFunc(claimed[at], n.Equal)
			switch same := err == nil && n.Equal(want); {
			case same && b.isAside(lead, labelled):
				aside = true
			case same:
				plain, s.Labelled = plain || labelled || b.suits(l, f, fig), s.Labelled || labelled
			case labelled && !seen["="+fig.words]:
				s.Others, seen["="+fig.words] = append(s.Others, fig.words), true
			case isMoney(fig) && !seen[fig.words]:
				rest, seen[fig.words] = append(rest, fig.words), true
			}
		}
	}
	s.Aside = aside && !plain
	s.Others = append(s.Others, slices.DeleteFunc(rest, func(sum string) bool { return seen["="+sum] })...)
	return s
}

// leadOf gives the words that introduce figure j of line i, and their line.
func (p *page) leadOf(i, j int) ([]string, int) {
	l := p.lines[i]
	if i > 0 && l.isValue() && len(p.lines[i-1].figures) == 0 {
		return wordsOf(cut(p.lines[i-1].text, maxWords)), i - 1
	}
	start := l.figures[j].start
	from := max(0, start-maxWords)
	for k := j - 1; k >= 0 && l.figures[k].end > from; k-- {
		if isMoney(l.figures[k]) && len(wordsOf(l.text[l.figures[k].end:start])) > 0 {
			from = l.figures[k].end
		}
	}
	before := l.text[from:start]
	return wordsOf(before[len(sentenceEnd.FindString(before)):]), i
}

func (b *bill) isAside(lead []string, labelled bool) bool {
	switch {
	case changeWords.among(lead), subtotalWords.among(lead):
		return true
	case taxWords.among(lead) && !slices.Contains(lead, "invoice"):
		return !labelled
	case labelled && !paidWords.among(lead):
		return false
	}
	// Without change, "paid" alone is what was owed.
	return !slices.Contains(lead, "to") && slices.ContainsFunc(lead, func(word string) bool {
		return tenderWords.has(word) && (b.change != nil || !paidWords.has(word) && word != "pay" && word != "received")
	})
}
