package agents

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

// maxShown is how much of a case's documents a specialist or a drafter gets, in bytes.
const maxShown = 60_000

// An audience is who may come to read what the member writes.
type audience struct {
	outsider bool
	third    bool // an outsider who is not the requester
}

func (t Turn) audience() (a audience) {
	if t.Member().Role != pods.Drafter || !slices.ContainsFunc(t.yields(), func(f pods.Field) bool { return !f.Internal }) {
		return a
	}
	_, insider := t.Case.Requester.In(t.Current)
	a.third = slices.ContainsFunc(t.Pod.Job.SendTo, func(r pods.Recipient) bool { return strings.HasPrefix(r.To, pods.FieldPrefix) })
	a.outsider = a.third || !insider || t.Case.Shared
	return a
}

// visible lists the fields that the member is shown. None rests on its own work
// or on a later member's, so doing that work never changes its input.
func (t Turn) visible() []pods.Field {
	me := t.Member()
	fields := t.readFields()
	for _, m := range t.Pod.Members {
		if m.Name == me.Name && me.Role != pods.Drafter {
			break
		}
		fields = append(fields, m.Yields...)
	}
	for _, f := range t.Pod.Computed() {
		unseen := func(name string) bool {
			input, _ := t.Pod.Field(name)
			return input.Name != "" && input.Compute == "" && !slices.ContainsFunc(fields, func(v pods.Field) bool { return v.Name == name })
		}
		if !slices.ContainsFunc(t.Pod.Inputs(f.Name), unseen) {
			fields = append(fields, f)
		}
	}
	outsider := t.audience().outsider
	return slices.DeleteFunc(fields, func(f pods.Field) bool {
		now, _ := t.Current.Field(f.Name)
		return outsider && (f.Internal || now.Internal)
	})
}

// A view is a case as a model sees it. It never has flags, notes or verdicts.
type view struct {
	Case     string              `json:"case"`
	Opened   string              `json:"opened"`
	Status   string              `json:"status,omitempty"`
	Subject  string              `json:"subject,omitempty"`
	Currency string              `json:"currency,omitempty"`
	Total    string              `json:"total,omitempty"`
	Fields   map[string]string   `json:"fields"`
	Items    []map[string]string `json:"items"`
}

func (v view) String() string { return jsonText(v) }

func jsonText(v any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // strings and parsed JSON always marshal
	return strings.TrimSpace(b.String())
}

// view shows c, and adds what it shows to e unless that is nil.
func (t Turn) view(c *cases.Case, e *evidence) view {
	v := view{Case: c.ID, Opened: c.Opened.In(t.Pod.Location()).Format("2006-01-02"), Currency: c.Currency}
	fields := t.visible()
	pick := func(values cases.Values) map[string]string {
		texts := map[string]string{}
		for _, f := range fields {
			if text := values[f.Name].Text; text != "" {
				if texts[f.Name] = text; e != nil {
					e.addValue(f, text)
					if t.backs(c, f) {
						e.back(e.inData(text)...)
					}
				}
			}
		}
		return texts
	}
	v.Fields = pick(c.Fields)
	for _, item := range c.Items {
		v.Items = append(v.Items, pick(item.Values))
	}
	if slices.ContainsFunc(fields, func(f pods.Field) bool { return f.Name == t.Pod.Job.Total }) {
		v.Total = c.Total(t.Pod)
	}
	if t.showsDocuments() {
		v.Subject = c.Subject
	}
	if e != nil {
		e.add(v.Subject)
		for _, text := range []string{v.Case, v.Opened, v.Total} {
			e.addValue(pods.Field{}, text)
		}
		if total, _ := t.Pod.Field(t.Pod.Job.Total); t.backs(c, total) {
			e.back(v.Total)
		}
	}
	return v
}

// backs reports whether a field's value is more than the sender's word.
func (t Turn) backs(c *cases.Case, f pods.Field) bool {
	_, insider := c.Requester.In(t.Current)
	return insider || !f.Read()
}

// showsDocuments keeps the request's own words from a draft for an outsider if
// they are someone else's, or if internal values were read from them.
func (t Turn) showsDocuments() bool {
	a := t.audience()
	internal := func(f pods.Field) bool { return f.Internal && f.Read() }
	return !a.third && (!a.outsider || !slices.ContainsFunc(slices.Concat(t.Pod.Job.Fields, t.Current.Job.Fields), internal))
}

// brief is the case and its documents, as data.
func (t Turn) brief(ctx context.Context, e *evidence) (string, error) {
	text := "Here is the case.\n" + quoted("case", t.view(t.Case, e).String())
	if !t.showsDocuments() {
		return text, nil
	}
	left := maxShown
	for _, file := range t.Case.Files {
		if isImage(file) || isTable(file) {
			continue
		}
		data, err := t.Files.Get(ctx, store.Incoming, file.SHA256)
		if err != nil {
			return "", fmt.Errorf("fetch %s: %w", file.Name, err)
		}
		words, err := read.Words(file, data)
		if err != nil {
			text += "A document that came with it could not be read.\n"
			continue
		}
		words = bounded(words, left)
		left = max(0, left-len(words))
		e.add(words)
		text += quoted("document", words)
	}
	return text, nil
}

// bounded cuts text between words, so that no figure is cut into another.
func bounded(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:strings.LastIndexAny(text[:limit], " \n\"")+1] + "\n[the rest is left out]"
}
