package mesh_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

// slowFiles fails its first download of a document, after doing something else meanwhile.
type slowFiles struct {
	store.Files
	meanwhile func()
	begun     atomic.Bool
}

func (f *slowFiles) Get(ctx context.Context, shelf store.Shelf, hash string) ([]byte, error) {
	if shelf != store.Documents || f.begun.Swap(true) {
		return f.Files.Get(ctx, shelf, hash)
	}
	f.meanwhile()
	return nil, errBroken
}

// One worker is slow to fetch the document. Another mails it and is left in
// doubt, or dies. Then the first reports that it could not send.
func TestPromise9ALateFailureDoesNotMakeAnActLookUnsent(t *testing.T) {
	for _, dies := range []bool{false, true} {
		r := newRig(t, "expenses")
		mail, _, _ := r.wire("outlook")
		id := r.open("director", claim("10"))
		mailed := 0
		mail.fail = func(m connectors.Message) error {
			if m.Purpose != cases.SendDocument {
				return nil
			}
			if mailed++; dies && mailed == 1 {
				r.faults.failCommit.Store(r.faults.commits.Load() + 1)
			}
			return connectors.ErrUnknown
		}
		r.desk.Files = &slowFiles{Files: r.desk.Files, meanwhile: func() { _ = r.mesh.Carry(r.ctx, id) }}
		r.must(r.try(id, cases.Approve, "manager"))
		r.must(r.mesh.Carry(r.ctx, id))
		r.pass(time.Minute)
		r.run()
		if r.delivered(id, cases.Unknown); mailed != 1 {
			t.Errorf("the other died: %v; the document was mailed %d times", dies, mailed)
		}
	}
}

// overtaken does something else just before the commit that records an entry of one kind.
type overtaken struct {
	store.Store
	kind      string
	meanwhile func()
	begun     atomic.Bool
}

func (o *overtaken) Commit(ctx context.Context, ch store.Change) error {
	for _, r := range ch.Entries {
		if e, err := r.Entry(); err == nil && e.Kind == o.kind && !o.begun.Swap(true) {
			o.meanwhile()
		}
	}
	return o.Store.Commit(ctx, ch)
}

func TestPromise5AuthorityLostDuringTheFinishersTurnIssuesNothing(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.open("joiner", claim("10"))
	r.must(r.try(id, cases.Approve, "manager"))
	r.desk.Store = &overtaken{Store: r.desk.Store, kind: "issued", meanwhile: func() { r.apply("by: [manager]", "by: [finance]") }}
	r.must(r.mesh.Carry(r.ctx, id))
	r.expect(id, "waiting for approval by finance")
}

func TestAPauseStopsACaseBetweenItsSteps(t *testing.T) {
	r := newRig(t, "expenses")
	id := r.submit(request("joiner", "claim.json", claim("10")))[0]
	r.desk.Store = &overtaken{Store: r.desk.Store, kind: "read", meanwhile: func() { r.must(r.desk.Pause(r.ctx, true, cases.Via{}, "")) }}
	if err := r.mesh.Carry(r.ctx, id); !errors.Is(err, desk.ErrPaused) {
		t.Errorf("the carry ended with %v", err)
	}
	r.expect(id, "with the reader")
}

func TestARequestGoesByTheVersionThatAnotherProcessApplied(t *testing.T) {
	r := newRig(t, "expenses")
	other := desk.New(r.desk.Store, r.desk.Files, r.desk.Now)
	apply := func(edits ...string) string {
		_, err := r.desk.Running(r.ctx)
		r.must(err)
		r.must(other.Apply(r.ctx, r.edited(edits...), cases.Via{}))
		p, err := other.Running(r.ctx)
		r.must(err)
		return p.Hash
	}
	for i, as := range []string{"carpenter", "finance"} { // the old version would refuse the first, and take the second
		want := apply("id: joiner", "id: carpenter", "10000", fmt.Sprint(9000+i))
		if id := r.submit(request(as, "claim.json", claim(fmt.Sprint(10+i))))[0]; r.show(id).Case.Version != want {
			t.Errorf("the case of %s began on an old version", as)
		}
	}
}

// awayOnce is a store that cannot be reached for one commit.
type awayOnce struct {
	store.Store
	next atomic.Bool
}

func (s *awayOnce) Commit(ctx context.Context, ch store.Change) error {
	if s.next.Swap(false) {
		return store.ErrUnavailable
	}
	return s.Store.Commit(ctx, ch)
}

func TestTheOutcomeOfAnUnsafeActOutlastsAShortOutage(t *testing.T) {
	r := newRig(t, "expenses")
	mail, _, _ := r.wire("outlook")
	id := r.open("director", claim("10"))
	away := &awayOnce{Store: r.desk.Store}
	r.desk.Store = away
	mail.fail = func(m connectors.Message) error {
		away.next.Store(m.Purpose == cases.SendDocument)
		return nil
	}
	r.decide(id, cases.Approve, "manager")
	r.delivered(id, cases.Sent)
}
