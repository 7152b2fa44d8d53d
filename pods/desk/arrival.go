package desk

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

// An arrival is a request that has been read and is ready to be stored.
type arrival struct {
	Request
	desk      *Desk
	pod       *pods.Pod
	claimKey  []byte
	reading   read.Reading
	requester cases.Requester
	given     []cases.Setting
	flags     []cases.Flag
	current   store.Stored[store.Current]
	fault     string // why a message must be held
}

// read takes in the request's files, and settles whose it is.
func (a *arrival) read() (err error) {
	if a.message != nil {
		a.readMessage()
		return nil
	}
	a.reading, err = read.Request(&a.pod.Charter, a.Uploads)
	switch {
	case errors.Is(err, read.ErrLimit):
		return fmt.Errorf("%w: %w", connectors.ErrTooLarge, cases.Refusal(err.Error()))
	case err != nil:
		return cases.Refusal(err.Error())
	case a.Via.Channel != cases.Schedule:
		a.requester, err = requester(a.pod, a.As, a.reading)
	}
	return err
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
		kind, key = "key"+a.Via.System, a.Key
	}
	return requestKey(a.claimKey, a.Rehearsal, kind, key), content
}

func requestKey(claimKey []byte, rehearsal bool, kind, key string) string {
	return cases.KeyedHash(claimKey, "request", strconv.FormatBool(rehearsal), kind, key)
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
	thread := ""
	if a.message != nil && a.message.Ref != "" {
		thread = threadKey(a.claimKey, a.Via.System, a.message.Ref)
		lookup.Claims = append(lookup.Claims, thread)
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
		data, err := doc.Bytes()
		if err == nil {
			_, err = a.desk.Files.Put(ctx, store.Incoming, data)
		}
		if err != nil {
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
	if thread != "" {
		works[0].Claim(thread, cases.Claim{Holders: slices.Concat(known.Claims[thread].Holders, claim.Holders)})
	}
	return receipt, a.desk.save(ctx, works...)
}

func (a *arrival) repeat(ctx context.Context, earlier cases.Claim, content string) (Receipt, error) {
	if earlier.Content != content && a.message == nil {
		return Receipt{}, connectors.ErrKeyReused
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
		w := &Work{desk: a.desk, under: a.current.Rev, seen: seen, Step: &cases.Step{Case: c, Pod: a.pod, Current: a.pod, Now: now, ClaimKey: a.claimKey}}
		if m := a.message; m != nil {
			c.Thread, c.Shared, c.Silent, c.Flags = m.Thread, m.Shared, m.Automatic, slices.Clone(a.flags)
		}
		if err := w.Begin(a.given); err != nil {
			return nil, err
		}
		if a.fault != "" {
			w.Hold(a.fault)
		}
		a.suspect(w)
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
