package cases

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
)

// Texts returns the values that are known.
func (vs Values) Texts() map[string]string {
	texts := make(map[string]string, len(vs))
	for name, v := range vs {
		if v.Text != "" {
			texts[name] = v.Text
		}
	}
	return texts
}

// Get returns the value that ref names. An item has the case's fields too.
func (c *Case) Get(ref pods.Ref) Value {
	if ref.Item > 0 {
		if v, ok := c.Items[ref.Item-1].Values[ref.Field]; ok {
			return v
		}
	}
	return c.Fields[ref.Field]
}

// Put sets the value that ref names, or with the zero Value removes it.
func (c *Case) Put(ref pods.Ref, v Value) {
	vs := &c.Fields
	if ref.Item > 0 {
		vs = &c.Items[ref.Item-1].Values
	}
	if v == (Value{}) {
		delete(*vs, ref.Field)
		return
	}
	if *vs == nil {
		*vs = Values{}
	}
	(*vs)[ref.Field] = v
}

// Refs names each place in the case where the field has a value to hold.
func (c *Case) Refs(f pods.Field) []pods.Ref {
	if f.PerCase() {
		return []pods.Ref{{Field: f.Name}}
	}
	refs := make([]pods.Ref, len(c.Items))
	for i := range refs {
		refs[i] = pods.Ref{Item: i + 1, Field: f.Name}
	}
	return refs
}

// Total is the sum of the job's total field, or "" if the job has none or any
// part of it is not known.
func (c *Case) Total(p *pods.Pod) string { return c.sum(p, false) }

// Gross is Total over the positive items only. Controls compare with it, so
// that a credit cannot carry a large sum under a limit.
func (c *Case) Gross(p *pods.Pod) string { return c.sum(p, true) }

func (c *Case) sum(p *pods.Pod, positiveOnly bool) string {
	f, ok := p.Field(p.Job.Total)
	if !ok || c.Erased {
		return ""
	}
	var sum decimal.Decimal
	for _, ref := range c.Refs(f) {
		d, err := decimal.NewFromString(c.Get(ref).Text)
		if err != nil {
			return ""
		}
		if d.IsPositive() || !positiveOnly {
			sum = sum.Add(d)
		}
	}
	if f.Type == pods.Money {
		return p.FormatMoney(sum)
	}
	return sum.String()
}

// Facts is the case as p's expressions see it.
func (c *Case) Facts(p *pods.Pod) pods.Facts {
	f := pods.Facts{Fields: c.Fields.Texts(), Total: c.Total(p), Requester: c.Requester.String()}
	for _, item := range c.Items {
		f.Items = append(f.Items, item.Values.Texts())
	}
	return f
}

// String is the requester's id, else their address, else "".
func (r Requester) String() string {
	if r.Person != "" {
		return r.Person
	}
	return r.Address
}

// File returns the file with this hash.
func (c *Case) File(hash string) (File, bool) {
	i := slices.IndexFunc(c.Files, func(f File) bool { return f.SHA256 == hash })
	if i < 0 {
		return File{}, false
	}
	return c.Files[i], true
}

// Content is what a verdict is given on. Its JSON, after digestPrefix, is what
// the digest hashes, so a change to it needs a new prefix.
type Content struct {
	Case       string              `json:"case"`
	Round      int                 `json:"round"`
	Fields     map[string]string   `json:"fields"`
	Items      []map[string]string `json:"items"`
	Currency   string              `json:"currency"`
	Files      []string            `json:"files"`
	Requester  [2]string           `json:"requester"`
	Flags      []string            `json:"flags"`
	Recipients [][2]string         `json:"recipients"`
}

const digestPrefix = "podwright-digest-v1\n"

// Content returns what an approver would be approving now.
func (c *Case) Content() Content {
	content := Content{
		Case: c.ID, Round: c.Round, Fields: c.Fields.Texts(), Currency: c.Currency,
		Requester: [2]string{c.Requester.Person, c.Requester.Address},
	}
	for _, item := range c.Items {
		content.Items = append(content.Items, item.Values.Texts())
	}
	for _, f := range c.Files {
		content.Files = append(content.Files, f.SHA256)
	}
	for _, f := range c.Flags {
		content.Flags = append(content.Flags, f.Text)
	}
	for _, r := range c.Recipients {
		content.Recipients = append(content.Recipients, [2]string{r.To, r.Address})
	}
	return content
}

// Digest is the hash of the case's Content.
func (c *Case) Digest() string {
	data, _ := json.Marshal(c.Content()) // strings and numbers always marshal
	sum := sha256.Sum256(append([]byte(digestPrefix), data...))
	return hex.EncodeToString(sum[:])
}

// Compute works out every computed field afresh, and returns why any could not be.
func (s *Step) Compute() map[pods.Ref]pods.Result {
	c := s.Case
	computed := s.Pod.Computed()
	for _, f := range computed {
		for _, ref := range c.Refs(f) {
			c.Put(ref, Value{})
		}
	}
	failed := map[pods.Ref]pods.Result{}
	for _, f := range computed {
		facts := c.Facts(s.Pod)
		for _, ref := range c.Refs(f) {
			text, r := s.Pod.Compute(f, facts, ref.Item)
			if r.Truth != pods.True {
				failed[ref] = r
				continue
			}
			c.Put(ref, Value{Text: text, Source: Source{Kind: Computed, Words: string(f.Compute)}})
		}
	}
	return failed
}
