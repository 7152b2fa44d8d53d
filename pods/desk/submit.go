package desk

import (
	"context"
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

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

	// message is set for a request that came as one. Nobody is there to be
	// refused, so whatever is wrong with it is held for the owner.
	message *connectors.Incoming
	fired   time.Time // when a schedule was due
}

// A Receipt says which cases hold a request. They are durable.
type Receipt struct {
	Cases  []string `json:"cases"`
	Repeat bool     `json:"repeat"` // the request had arrived before
}

// Submit stores a request as one case, or as one for each item where the job
// keeps them apart.
func (d *Desk) Submit(ctx context.Context, req Request) (receipt Receipt, err error) {
	var a *arrival
	try := func(current store.Stored[store.Current]) error {
		p, err := d.Version(ctx, current.Value.Version)
		if err == nil && (a == nil || a.pod.Hash != p.Hash) {
			a, err = d.arrive(ctx, p, req)
		}
		if err == nil {
			a.current = current
			receipt, err = a.store(ctx)
		}
		return err
	}
	// The standing as last seen saves a round trip. A commit checks it, and any
	// other outcome stands only once it is found unchanged.
	seen := d.standing.Load()
	if seen != nil {
		if err = try(*seen); err == nil && !receipt.Repeat {
			return receipt, nil
		}
	}
	outcome := err
	err = retry(ctx, func() error {
		current, err := d.current(ctx)
		if err != nil {
			return err
		}
		if seen != nil && seen.Rev == current.Rev && !errors.Is(outcome, store.ErrStale) {
			return outcome
		}
		return try(current)
	})
	return receipt, err
}

// arrive reads a request as p does.
func (d *Desk) arrive(ctx context.Context, p *pods.Pod, req Request) (*arrival, error) {
	identity, err := d.id(ctx)
	if err != nil {
		return nil, err
	}
	if len(req.Uploads)+len(req.Set) == 0 && req.message == nil && req.Via.Channel != cases.Schedule {
		return nil, cases.Refusal("the request is empty: give a file or a value")
	}
	a := &arrival{desk: d, Request: req, pod: p, claimKey: identity.ClaimKey}
	a.Rehearsal = a.Rehearsal || p.Rehearsal
	if err := a.read(); err != nil {
		return nil, err
	}
	if a.given, err = settings(&cases.Step{Pod: p, Current: p}, req.Set); err != nil {
		return nil, err
	}
	return a, nil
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
