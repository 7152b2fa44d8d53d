package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// An Inbox is the desk as one system or trigger sees it. It gives meaning to
// what a connector brings in.
type Inbox struct {
	desk            *Desk
	system, channel string
}

// Callback is the channel of a member system's inbox.
const Callback = "callback"

// Inbox returns the door for the named system or trigger.
func (d *Desk) Inbox(system, channel string) Inbox { return Inbox{d, system, channel} }

func (in Inbox) via(authenticated bool) cases.Via {
	return cases.Via{Channel: in.channel, System: in.system, Authenticated: authenticated}
}

// Take deals with a message: as a reply to a case, a question about one, or a new request.
func (in Inbox) Take(ctx context.Context, m connectors.Incoming) error {
	d := in.desk
	identity, err := d.id(ctx)
	if err != nil {
		return err
	}
	p, err := d.Running(ctx)
	if err != nil {
		return err
	}
	keys := []string{requestKey(identity.ClaimKey, p.Rehearsal, "key"+in.system, m.Key)}
	for _, ref := range m.Refs[:min(len(m.Refs), 50)] {
		keys = append(keys, threadKey(identity.ClaimKey, in.system, ref))
	}
	claims, err := store.Claims.GetAll(ctx, d.Store, keys...)
	if err != nil || claims[0].Rev > 0 {
		return err
	}
	id, err := in.caseOf(ctx, m, claims[1:])
	if err != nil {
		return err
	}
	if id != "" {
		if taken, err := in.reply(ctx, id, m, keys[0]); taken || err != nil {
			return err
		}
	}
	if taken, err := in.query(ctx, p, m); taken || err != nil {
		return err
	}
	req := Request{Key: m.Key, Via: in.via(m.Authenticated), message: &m}
	if m.Unreadable == "" && !slices.ContainsFunc(p.Triggers, func(t pods.Trigger) bool { return t.System == in.system }) {
		m.Unreadable = "no trigger opens cases from " + in.system
	}
	_, err = d.Submit(ctx, req)
	return err
}

// caseOf finds the case that a message continues. Of several in one thread
// it prefers the sender's own, then one that waits for an answer, then one that is open.
func (in Inbox) caseOf(ctx context.Context, m connectors.Incoming, threads []store.Stored[cases.Claim]) (string, error) {
	var ids []string
	for _, token := range m.Tokens {
		if id := caseOfToken(token); id != "" && len(ids) == 0 {
			ids = append(ids, id)
		}
	}
	for _, thread := range threads {
		if len(ids) > 0 {
			break
		}
		for _, h := range thread.Value.Holders {
			ids = append(ids, h.Case)
		}
	}
	rows, err := store.Cases.GetAll(ctx, in.desk.Store, ids...)
	rows = slices.DeleteFunc(rows, func(row store.Stored[cases.Case]) bool { return row.Rev == 0 })
	if err != nil || len(rows) == 0 {
		return "", err
	}
	fit := func(row store.Stored[cases.Case]) (score int) {
		c := &row.Value
		for _, holds := range []bool{
			strings.EqualFold(c.Requester.Address, m.From), c.Wait != nil && c.Wait.Kind == cases.QuestionWait, !c.Ended(),
		} {
			if score *= 2; holds {
				score++
			}
		}
		return score
	}
	return slices.MaxFunc(rows, func(a, b store.Stored[cases.Case]) int { return fit(a) - fit(b) }).Key, nil
}

// Act takes a click or a filled-in form.
func (in Inbox) Act(ctx context.Context, a connectors.Action) (string, error) {
	if err := checkNote(a.Note); err != nil {
		return "", err
	}
	w, err := in.acting(ctx, a, func(w *Work, person pods.Person) error {
		if a.Word == "" {
			set, err := settings(w.Step, typedOf(a.Set))
			if err != nil {
				return err
			}
			return w.Answer(cases.Reply{By: person.ID, Via: in.via(true), Set: set, Note: a.Note})
		}
		return in.decide(w, person, []string{a.Token}, a.Word, a.Note)
	})
	if err != nil {
		return "", err
	}
	return "Recorded. " + render.Status(w.Pod, w.Current, w.Case, false), nil
}

// Form returns the questions that the case puts to the person.
func (in Inbox) Form(ctx context.Context, a connectors.Action) (cases.Letter, error) {
	w, err := in.acting(ctx, a, func(w *Work, person pods.Person) error { return w.Awaits(cases.QuestionWait, person.ID) })
	if err != nil {
		return cases.Letter{}, err
	}
	return render.Letter(w.Pod, w.Current, w.Case, cases.Delivery{Purpose: cases.SendRequest}), nil
}

func (in Inbox) acting(ctx context.Context, a connectors.Action, do func(*Work, pods.Person) error) (*Work, error) {
	const notYours = cases.Refusal("this was not sent to you, so nothing was recorded")
	id := caseOfToken(a.Token)
	if id == "" {
		return nil, notYours
	}
	w, err := in.desk.act(ctx, id, func(w *Work) error {
		person, ok := w.Current.PersonAt(a.From)
		if addressed, _ := w.proves(a.Token, person.Email); !ok || !addressed {
			return notYours
		}
		return do(w, person)
	})
	if errors.Is(err, ErrNoCase) {
		return nil, cases.Refusal("the pod has no such case")
	}
	return w, err
}

// decide records a word that came with a token, if that covers the case as it is now.
func (in Inbox) decide(w *Work, person pods.Person, tokens []string, word cases.Word, note string) error {
	d := cases.Decision{Word: word, By: person.ID, Via: in.via(true), Note: note, Digest: w.Case.Digest()}
	if err := w.Awaits(word.Wait(), person.ID); err != nil && word.Wait() != "" {
		return err
	}
	if !w.anyDeciding(tokens, person.Email) {
		return cases.Refusal("it does not answer the latest request about this case, which may have changed: use that one")
	}
	return w.Decide(d)
}

func (w *Work) anyDeciding(tokens []string, address string) bool {
	return slices.ContainsFunc(tokens, func(token string) bool {
		_, deciding := w.proves(token, address)
		return deciding
	})
}

func typedOf(entries []connectors.Entry) []Typed {
	typed := make([]Typed, len(entries))
	for i, e := range entries {
		typed[i] = Typed(e)
	}
	return typed
}

// Submit opens a program's request, or takes a member system's callback.
func (in Inbox) Submit(ctx context.Context, r connectors.Request) ([]string, error) {
	if in.channel == Callback {
		return in.callback(ctx, r)
	}
	receipt, err := in.desk.Submit(ctx, Request{
		Uploads: uploadsOf(r.Files), Set: typedOf(r.Set), As: r.Requester, Key: r.Key, Via: in.via(false),
	})
	if errors.Is(err, ErrNoRequester) {
		err = fmt.Errorf("%w: give a requester, by id or address", err)
	}
	return receipt.Cases, err
}

// Fire opens a schedule's case, or queues its digest.
func (in Inbox) Fire(ctx context.Context, at time.Time) error {
	d := in.desk
	p, err := d.Running(ctx)
	if err != nil {
		return err
	}
	key := strconv.FormatInt(at.Unix(), 10)
	if slices.ContainsFunc(p.Triggers, func(t pods.Trigger) bool { return t.Name == in.system && t.Does == "open" }) {
		_, err := d.Submit(ctx, Request{Key: key, Via: in.via(false), fired: at})
		return err
	}
	letter, err := d.digest(ctx, p)
	if err != nil {
		return err
	}
	return d.tellWithCheckpoint(ctx, "digest/"+in.system+"/"+key, letter)
}

// Cursor returns what SetCursor last saved, or "".
func (in Inbox) Cursor(ctx context.Context, name string) (string, error) {
	row, err := store.Cursors.Get(ctx, in.desk.Store, "cursor/"+in.system+"/"+name)
	return row.Value, err
}

// SetCursor saves the system's place.
func (in Inbox) SetCursor(ctx context.Context, name, value string) error {
	return Change(ctx, in.desk, store.Cursors, "cursor/"+in.system+"/"+name, func(row *store.Stored[string]) bool {
		changed := row.Value != value
		row.Value = value
		return changed
	})
}

// Change edits one row, again if another writer comes first. Nothing is saved
// if edit returns false.
func Change[T any](ctx context.Context, d *Desk, t store.Table[T], key string, edit func(*store.Stored[T]) bool) error {
	return retry(ctx, func() error {
		row, err := t.Get(ctx, d.Store, key)
		if err != nil || !edit(&row) {
			return err
		}
		var ch store.Change
		if err := t.Put(&ch, row); err != nil {
			return err
		}
		return d.Store.Commit(ctx, ch)
	})
}
