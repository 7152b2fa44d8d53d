package cases

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
)

const (
	kindIssued = "issued"
	// maxReopened bounds the one loop that is no wire: from the finisher back.
	maxReopened = 10
)

// Reopen sends the case back from the finisher to an earlier member.
func (s *Step) Reopen(member, why string) {
	c := s.Case
	s.Record("reopened", c.At, stopped{At: member, Reason: why})
	if !s.spend(c.At+"/reopened", maxReopened) {
		s.hold(fmt.Sprintf("%s has sent it back %s: %s", c.At, times(maxReopened), why), member, nil)
		return
	}
	s.moveTo(member)
}

// Issue records the decision to issue, on the approvals that the record bears
// out now. The document is published in a later step.
func (s *Step) Issue() error {
	c := s.Case
	st := s.Standing()
	if !st.Met() || c.Issue != nil {
		return fmt.Errorf("case %s cannot be issued: it lacks its approvals or was issued before", c.ID)
	}
	requester, _ := c.Requester.In(s.Current)
	c.Issue = &Issue{
		At: s.Now, Digest: c.Digest(), Total: c.Total(s.Pod), Signatures: st.Signatures,
		RequesterName: cmp.Or(requester.Name, c.Requester.String(), "Not named"),
		SelfApproval:  s.Current.Job.SelfApproval,
		Edition:       Edition,
	}
	s.Record(kindIssued, c.At, issued{c.Content(), c.Issue.Digest, c.Issue.Total, st.Signatures})
	if !c.Rehearsal && s.Current.Backend == pods.NoBackend {
		s.Records = c.Records(s.Pod)
	}
	s.moveTo(c.At)
	return nil
}

type issued struct {
	Content    Content     `json:"content"`
	Digest     string      `json:"digest"`
	Total      string      `json:"total,omitempty"`
	Signatures []Signature `json:"signatures"`
}

// Issuing reports whether this step is the decision to issue.
func (s *Step) Issuing() bool {
	return slices.ContainsFunc(s.Events, func(ev ledger.Event) bool { return ev.Kind == kindIssued })
}

// Records gives an issued case's items as the books take them. A reversal's
// sums are negated, so that the two cases add up to nothing.
func (c *Case) Records(p *pods.Pod) []Record {
	var by []string
	for _, sig := range c.Issue.Signatures {
		by = append(by, sig.By)
	}
	records := make([]Record, len(c.Items))
	for i, item := range c.Items {
		values := c.Fields.Texts()
		maps.Copy(values, item.Values.Texts())
		reverses := ""
		if c.Reverses != nil {
			reverses = c.Reverses.Case
			negate(p, values)
		}
		records[i] = Record{
			Reverses: reverses,
			Case:     c.ID, Item: i + 1, Issued: c.Issue.At, Requester: c.Requester.String(),
			ApprovedBy: by, Currency: c.Currency, Values: values,
		}
	}
	return records
}

func negate(p *pods.Pod, values map[string]string) {
	for name, text := range values {
		f, _ := p.Field(name)
		if d, err := decimal.NewFromString(text); err == nil && !d.IsZero() && (f.Type == pods.Money || name == p.Job.Total) {
			values[name] = strings.TrimPrefix("-"+text, "--")
		}
	}
}

// Publish ends the case with its stored document, and its copy for outsiders if
// any recipient is one.
func (s *Step) Publish(document File, outside *File) {
	c := s.Case
	c.Document, c.Copy = &document, outside
	s.Record("published", c.At, published{document, outside})
	s.end(Done, "")
	s.sendDocument()
}

type published struct {
	Document File  `json:"document"`
	Copy     *File `json:"copy,omitempty"`
}
