package desk

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// A Summary is one line of a list of cases.
type Summary struct {
	ID, Subject, Requester string
	Status                 cases.Status
	Total, Currency, At    string
	Kind                   cases.WaitKind
	On, Unreached          []string
	Opened, Since, Expires time.Time
	Flags                  int
	Rehearsal, Stuck       bool
}

// A card is a case packed small. It never changes once made.
type card struct {
	text     string // the parts below, joined by gap
	standing unique.Handle[standing]
	// Times are in microseconds, and 0 for never.
	opened, since, expires, approved, issued int64
	input, output, flags, place              int32
}

const gap = "\x00"

// The parts of a card's text. The values are in lower case, and only searched.
const (
	idPart = iota
	requesterPart
	totalPart
	subjectPart
	valuesPart
)

// A standing is what many cases have in common.
type standing struct {
	status                      cases.Status
	kind                        cases.WaitKind
	at, currency, on, unreached string
	rehearsal, stuck            bool
}

func (c *Catalog) card(ctx context.Context, cs *cases.Case) (*card, error) {
	p, err := c.desk.Version(ctx, cs.Version)
	if err != nil {
		return nil, err
	}
	total := cs.Total(p)
	if cs.Reverses != nil && total != "" {
		total = "-" + total
	}
	parts := []string{cs.ID, cs.Requester.String(), total, cs.Subject, searchable(cs)}
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, gap, " ")
	}
	k := &card{
		text: strings.Join(parts, gap), opened: micros(cs.Opened), flags: int32(len(cs.Flags)), place: int32(cs.Part),
		input: int32(cs.Use.Input), output: int32(cs.Use.Output),
	}
	st := standing{status: cs.Status, at: cs.At, currency: TotalCurrency(p, cs.Currency), rehearsal: cs.Rehearsal, stuck: len(cs.Stuck()) > 0}
	if w := cs.Wait; w != nil {
		st.kind, st.on, st.unreached = w.Kind, strings.Join(w.On, gap), strings.Join(cs.Unreached(), gap)
		k.since, k.expires = micros(w.Since), micros(w.Expires)
	}
	if cs.Issue != nil {
		k.issued = micros(cs.Issue.At)
		for _, s := range cs.Issue.Signatures {
			k.approved = max(k.approved, micros(s.At))
		}
	}
	k.standing = unique.Make(st)
	// Neither a move along a wire nor a failed try at a delivery leaves an entry.
	if cs.Status == cases.Working || slices.ContainsFunc(cs.Deliveries, func(d cases.Delivery) bool { return d.Status == cases.Queued }) {
		c.moving[cs.ID] = true
	} else {
		delete(c.moving, cs.ID)
	}
	return k, nil
}

// TotalCurrency returns currency if the job's total is money, and else "".
func TotalCurrency(p *pods.Pod, currency string) string {
	if f, ok := p.Field(p.Job.Total); ok && f.Type == pods.Money {
		return currency
	}
	return ""
}

// searchable returns in lower case all that the other parts do not hold so already.
func searchable(c *cases.Case) string {
	content := c.Content()
	var values []string
	for word := range strings.FieldsSeq(c.Subject + " " + c.Requester.String()) {
		if lower := strings.ToLower(word); lower != word {
			values = append(values, lower)
		}
	}
	for _, fields := range append(content.Items, content.Fields) {
		for _, v := range fields {
			values = append(values, strings.ToLower(v))
		}
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), "\n")
}

func (k *card) part(n int) string {
	rest := k.text
	for range n {
		rest = rest[strings.IndexByte(rest, gap[0])+1:]
	}
	part, _, _ := strings.Cut(rest, gap)
	return part
}

func (k *card) summary() Summary {
	st := k.standing.Value()
	return Summary{
		ID: k.part(idPart), Subject: k.part(subjectPart), Requester: k.part(requesterPart), Total: k.part(totalPart),
		Status: st.status, Currency: st.currency, At: st.at, Kind: st.kind, On: unpack(st.on), Unreached: unpack(st.unreached),
		Opened: moment(k.opened), Since: moment(k.since), Expires: moment(k.expires),
		Flags: int(k.flags), Rehearsal: st.rehearsal, Stuck: st.stuck,
	}
}

func byOpening(a, b *card) int {
	if order := cmp.Or(cmp.Compare(a.opened, b.opened), cmp.Compare(a.place, b.place)); order != 0 {
		return order
	}
	return strings.Compare(a.part(idPart), b.part(idPart))
}

func unpack(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, gap)
}

func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

func moment(micros int64) time.Time {
	if micros == 0 {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}
