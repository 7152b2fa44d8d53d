package desk

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"maps"
	"net/mail"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

// ErrKeyReused means that the request's key was used for other content.
const ErrKeyReused = cases.Refusal("that key was used for a different request: give this one a key of its own")

// ErrNoRequester means that the pod must know whose request this is.
const ErrNoRequester = cases.Refusal("the request does not say whose it is")

// A Request is what a trigger brings in.
type Request struct {
	Uploads []read.Upload
	Set     []Typed
	As      string // the requester's id or address; the default is the one that the request names
	// Key makes a repeat of the request open no second case. Without one, a
	// request with the same content is a repeat unless all its cases have ended
	// without a document.
	Key       string
	Via       cases.Via
	Rehearsal bool
}

// A Receipt says which cases hold a request. They are durable.
type Receipt struct {
	Cases  []string `json:"cases"`
	Repeat bool     `json:"repeat"` // the request had arrived before
}

// Submit stores a request as one case, or as one for each item where the job
// keeps them apart.
func (d *Desk) Submit(ctx context.Context, req Request) (Receipt, error) {
	p, err := d.Running(ctx)
	if err != nil {
		return Receipt{}, err
	}
	identity, err := d.id(ctx)
	if err != nil {
		return Receipt{}, err
	}
	if len(req.Uploads)+len(req.Set) == 0 {
		return Receipt{}, cases.Refusal("the request is empty: give a file or a value")
	}
	a := arrival{desk: d, Request: req, pod: p, claimKey: identity.ClaimKey}
	a.Rehearsal = a.Rehearsal || p.Rehearsal
	if a.reading, err = read.Request(&p.Charter, req.Uploads); err != nil {
		return Receipt{}, cases.Refusal(err.Error())
	}
	if a.requester, err = requester(p, req.As, a.reading); err != nil {
		return Receipt{}, err
	}
	if a.given, err = settings(&cases.Step{Pod: p, Current: p}, req.Set); err != nil {
		return Receipt{}, err
	}
	var receipt Receipt
	err = retry(ctx, func() (err error) {
		receipt, err = a.store(ctx)
		return err
	})
	return receipt, err
}

// requester settles whose request it is. Were it left open, the ban on
// approving one's own request could not be kept.
func requester(p *pods.Pod, as string, reading read.Reading) (cases.Requester, error) {
	named, namedErr := identify(p, reading.Requester)
	if as == "" {
		if namedErr == nil && named == (cases.Requester{}) && !slices.Contains(p.Job.Requesters, pods.Anyone) {
			return named, ErrNoRequester
		}
		return named, namedErr
	}
	r, err := identify(p, as)
	another := slices.ContainsFunc(p.People.List, func(person pods.Person) bool { return named.Is(person) && !r.Is(person) })
	if err == nil && another {
		return r, cases.Refusal(fmt.Sprintf("the request names %s as its requester, so it cannot be sent as %s", named, r))
	}
	return r, err
}

func identify(p *pods.Pod, who string) (cases.Requester, error) {
	if who == "" {
		return cases.Requester{}, nil
	}
	if person, ok := p.Person(strings.ToLower(who)); ok {
		return cases.Requester{Person: person.ID, Address: person.Email}, nil
	}
	address, err := mail.ParseAddress(who)
	if err != nil {
		return cases.Requester{}, cases.Refusal(fmt.Sprintf(
			"the requester %q is neither one of the pod's people nor a mail address: use an id from pod.yaml", who))
	}
	person, _ := p.PersonAt(address.Address)
	return cases.Requester{Person: person.ID, Address: strings.ToLower(address.Address)}, nil
}

// An arrival is a request that has been read and is ready to be stored.
type arrival struct {
	Request
	desk      *Desk
	pod       *pods.Pod
	claimKey  []byte
	reading   read.Reading
	requester cases.Requester
	given     []cases.Setting
}

// keys returns the name of the request's claim, and the hash of its content.
func (a *arrival) keys() (claim, content string) {
	var parts []string
	for _, doc := range a.reading.Documents {
		parts = append(parts, doc.File.SHA256)
	}
	for _, set := range a.given {
		parts = append(parts, set.Field+"="+set.Text)
	}
	slices.Sort(parts)
	content = cases.KeyedHash(a.claimKey, append([]string{"content", a.requester.String()}, parts...)...)
	kind, key := "content", content
	if a.Key != "" {
		kind, key = "key", a.Key
	}
	return cases.KeyedHash(a.claimKey, "request", strconv.FormatBool(a.Rehearsal), kind, key), content
}

func (a *arrival) store(ctx context.Context) (Receipt, error) {
	works, err := a.open()
	if err != nil {
		return Receipt{}, err
	}
	key, content := a.keys()
	lookup := cases.Lookup{Claims: []string{key}}
	for _, w := range works {
		lookup.Same = append(lookup.Same, w.SameKeys()...)
	}
	known, err := works[0].Look(ctx, lookup)
	if err != nil {
		return Receipt{}, err
	}
	if earlier, ok := known.Claims[key]; ok {
		if receipt, err := a.repeat(ctx, earlier, content); err != nil || receipt.Repeat {
			return receipt, err
		}
	}
	for _, doc := range a.reading.Documents {
		if _, err := a.desk.Files.Put(ctx, store.Incoming, doc.Data); err != nil {
			return Receipt{}, fmt.Errorf("store %s: %w", doc.File.Name, err)
		}
	}
	var receipt Receipt
	claim := cases.Claim{Content: content}
	for _, w := range works {
		w.Queue(known)
		claim.Holders = append(claim.Holders, cases.Holder{Case: w.Case.ID, At: w.Now})
		receipt.Cases = append(receipt.Cases, w.Case.ID)
	}
	works[0].Claim(key, claim)
	return receipt, a.desk.save(ctx, works...)
}

func (a *arrival) repeat(ctx context.Context, earlier cases.Claim, content string) (Receipt, error) {
	if earlier.Content != content {
		return Receipt{}, ErrKeyReused
	}
	receipt := Receipt{Repeat: a.Key != ""}
	for _, h := range earlier.Holders {
		receipt.Cases = append(receipt.Cases, h.Case)
	}
	rows, err := store.Cases.GetAll(ctx, a.desk.Store, receipt.Cases...)
	for _, row := range rows {
		receipt.Repeat = receipt.Repeat || row.Value.Status != cases.Rejected && row.Value.Status != cases.Closed
	}
	return receipt, err
}

// open makes the request's cases, each with its first step taken.
func (a *arrival) open() ([]*Work, error) {
	var works []*Work
	seen, now := newSeen(), a.desk.Now()
	parts := a.split()
	if i := slices.IndexFunc(a.given, func(s cases.Setting) bool { return s.Field == a.pod.Job.Total }); i >= 0 && len(parts) > 1 {
		return nil, cases.Refusal(fmt.Sprintf("the request makes %d cases, and one %s cannot stand for them all: "+
			"leave it out, and give it for each case when the pod asks", len(parts), a.pod.Job.Total))
	}
	for i, c := range parts {
		c.ID, c.Requester, c.Via, c.Rehearsal, c.Part = newID(), a.requester, a.Via, a.Rehearsal, i
		c.Subject = cmp.Or(a.reading.Subject, subject(c, a.pod))
		w := &Work{desk: a.desk, seen: seen, Step: &cases.Step{Case: c, Pod: a.pod, Current: a.pod, Now: now, ClaimKey: a.claimKey}}
		if err := w.Begin(a.given); err != nil {
			return nil, err
		}
		works = append(works, w)
	}
	return works, nil
}

// split shares the request's items out among cases. Supporting files go with each.
func (a *arrival) split() []*cases.Case {
	whole := &cases.Case{}
	for _, doc := range a.reading.Documents {
		whole.Files = append(whole.Files, doc.File)
		for _, item := range doc.Items {
			item.Values = maps.Clone(item.Values)
			whole.Items = append(whole.Items, item)
		}
	}
	if a.pod.Job.Several != pods.Apart || len(whole.Items) < 2 {
		return []*cases.Case{whole}
	}
	var parts []*cases.Case
	for _, item := range whole.Items {
		files := slices.DeleteFunc(slices.Clone(whole.Files), func(f cases.File) bool { return !f.Supporting && f.SHA256 != item.File })
		parts = append(parts, &cases.Case{Items: []cases.Item{item}, Files: files})
	}
	return parts
}

func subject(c *cases.Case, p *pods.Pod) string {
	switch {
	case len(c.Files) == 0:
		return p.Job.Produces
	case len(c.Files) > 1:
		return fmt.Sprintf("%s and %d more", c.Files[0].Name, len(c.Files)-1)
	case p.Job.Several == pods.Apart && len(c.Items) == 1 && c.Items[0].Row > 0:
		return fmt.Sprintf("%s, row %d", c.Files[0].Name, c.Items[0].Row)
	}
	return c.Files[0].Name
}

// newID is random, because it stands in ledger lines that can never be erased.
func newID() string {
	id := make([]byte, 8)
	rand.Read(id)
	return hex.EncodeToString(id)
}
