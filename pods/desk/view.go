package desk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// A View is a case as its pod's own people see it, and its form in JSON.
type View struct {
	ID         string              `json:"id"`
	Status     cases.Status        `json:"status"`
	Reason     string              `json:"reason"`
	Requester  string              `json:"requester"`
	Via        cases.Via           `json:"via"`
	Subject    string              `json:"subject"`
	Opened     time.Time           `json:"opened"`
	Rehearsal  bool                `json:"rehearsal"`
	Reverses   string              `json:"reverses,omitempty"`
	ReversedBy string              `json:"reversed_by,omitempty"`
	Erased     bool                `json:"erased,omitempty"`
	Round      int                 `json:"round"`
	Digest     string              `json:"digest"`
	Fields     map[string]string   `json:"fields"`
	Items      []map[string]string `json:"items"`
	Total      string              `json:"total"`
	Currency   string              `json:"currency"`
	Sources    []Sourced           `json:"sources"`
	Flags      []string            `json:"flags"`
	Waiting    *Waiting            `json:"waiting"`
	Verdicts   []cases.Verdict     `json:"verdicts"`
	Notes      []cases.Note        `json:"notes"`
	Files      []cases.File        `json:"files"`
	Document   *cases.File         `json:"document"`
	Copy       *cases.File         `json:"copy,omitempty"`
	Deliveries []cases.Delivery    `json:"deliveries"` // of the document
	Notices    []cases.Delivery    `json:"notices"`    // to people, about the case

	State string      `json:"-"` // changes whenever a page that shows this goes stale
	Case  *cases.Case `json:"-"`
	Pod   *pods.Pod   `json:"-"` // the version that it began on
}

// Sourced is one value with where it came from.
type Sourced struct {
	pods.Ref
	cases.Value
}

// Waiting says what a case waits for.
type Waiting struct {
	Kind       cases.WaitKind `json:"kind"`
	On         []string       `json:"on"`
	Unreached  []string       `json:"unreached,omitempty"` // those of On who could not be told
	Level      int            `json:"level,omitempty"`
	Questions  []cases.Ask    `json:"questions,omitempty"`
	Releasable bool           `json:"releasable,omitempty"`
	Since      time.Time      `json:"since"`
	Expires    time.Time      `json:"expires,omitzero"`
}

// NewView shows a case that began on p.
func NewView(p *pods.Pod, c *cases.Case) View {
	content := c.Content()
	v := View{
		ID: c.ID, Status: c.Status, Reason: c.Reason, Requester: c.Requester.String(), Subject: c.Subject,
		Via: c.Via, Opened: c.Opened, Rehearsal: c.Rehearsal, Round: c.Round, Digest: c.Digest(),
		Erased: c.Erased, Fields: content.Fields, Items: orEmpty(content.Items), Total: c.Total(p), Currency: c.Currency,
		Flags: orEmpty(content.Flags), Verdicts: orEmpty(c.Verdicts), Notes: orEmpty(c.Notes), Files: orEmpty(c.Files),
		Document: c.Document, Copy: c.Copy, Case: c, Pod: p, State: stateOf(c),
		Sources: []Sourced{}, Deliveries: []cases.Delivery{}, Notices: []cases.Delivery{},
	}
	if v.ReversedBy = c.ReversedBy; c.Reverses != nil {
		v.Reverses = c.Reverses.Case
	}
	for _, f := range p.AllFields() {
		for _, ref := range c.Refs(f) {
			if value := c.Get(ref); value != (cases.Value{}) {
				v.Sources = append(v.Sources, Sourced{ref, value})
			}
		}
	}
	slices.SortStableFunc(v.Sources, func(a, b Sourced) int { return a.Item - b.Item })
	for _, d := range c.Deliveries {
		if d.Purpose == cases.SendDocument {
			v.Deliveries = append(v.Deliveries, d)
		} else {
			v.Notices = append(v.Notices, d)
		}
	}
	if w := c.Wait; w != nil {
		v.Waiting = &Waiting{
			Kind: w.Kind, On: w.On, Unreached: c.Unreached(), Level: w.Level,
			Releasable: w.Waiver != nil, Since: w.Since, Expires: w.Expires,
		}
		if w.Kind == cases.QuestionWait {
			v.Waiting.Questions = c.Asks
		}
	}
	return v
}

func orEmpty[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}

func (d *Desk) view(w *Work, err error) (View, error) {
	if err != nil {
		return View{}, err
	}
	return NewView(w.Pod, w.Case), nil
}

// Show looks up one case.
func (d *Desk) Show(ctx context.Context, id string) (View, error) { return d.view(d.Load(ctx, id)) }

// List returns every case, or those with one status, oldest first.
func (d *Desk) List(ctx context.Context, status cases.Status) ([]View, error) {
	return d.list(ctx, string(status))
}

func (d *Desk) list(ctx context.Context, tag string) ([]View, error) {
	views := []View{}
	for row, err := range store.Cases.Find(ctx, d.Store, store.RowQuery{Tag: tag}) {
		if err != nil {
			return nil, err
		}
		p, err := d.Version(ctx, row.Value.Version)
		if err != nil {
			return nil, err
		}
		views = append(views, NewView(p, &row.Value))
	}
	slices.SortStableFunc(views, func(a, b View) int { return cmp.Or(a.Opened.Compare(b.Opened), a.Case.Part-b.Case.Part) })
	return views, nil
}

const minPrefix = 4

// Resolve returns the id of the one case that starts with prefix.
func (d *Desk) Resolve(ctx context.Context, prefix string) (string, error) {
	if len(prefix) < minPrefix {
		return "", fmt.Errorf("%w: %q; give at least %d characters of its id", ErrNoCase, prefix, minPrefix)
	}
	var ids []string
	for row, err := range d.Store.Rows(ctx, store.RowQuery{Table: store.Cases.Name, Prefix: strings.ToLower(prefix), Limit: 2}) {
		if err != nil {
			return "", err
		}
		ids = append(ids, row.Key)
	}
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("%w: %q", ErrNoCase, prefix)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("several cases start with %q: give more of the id", prefix)
}
