//go:build linux

package survival

import (
	"errors"
	"slices"
)

// A spot is a moment in a case at which a daemon waits on a server of ours.
type spot string

const (
	anyMail       spot = "the start of a mail"
	documentBegun spot = "the start of a document's mail"
	documentTaken spot = "a document's mail, taken and not yet answered"
	requestTaken  spot = "a mail to an approver, taken and not yet answered"
	postTaken     spot = "a post to the books, taken and not yet answered"
	uploading     spot = "an upload to Storage"
	fetching      spot = "a document's download from Storage"
	opened        spot = "the commit that opens a case, not yet answered"
	intended      spot = "the commit of the intent to mail, not yet answered"
	issued        spot = "the commit that issues a case, not yet answered"
)

// How a server ends a call that it does not simply answer.
var (
	errRefuse = errors.New("try again later")
	errHangUp = errors.New("the line is dropped")
)

// A call is a daemon held at a spot. A fault that strikes now hits work in flight.
type call struct {
	daemon *node
	about  string // the case's id or the file's hash, where the server knows it
	answer chan error
}

// A trap holds the first call that reaches its spot.
type trap struct {
	at     spot
	caught *call
}

func (w *world) arm(at spot) *trap {
	t := &trap{at: at}
	w.update(func() { w.trap = t })
	return t
}

// An outage fails the calls at some spots.
type outage struct {
	at   []spot
	only *node // or nil for all
	with error
	hits int
}

func (w *world) begin(o *outage) (end func()) {
	w.update(func() { w.outages[o] = true })
	return func() { w.update(func() { delete(w.outages, o) }) }
}

// pass is called by a server at each spot, and says how the call is to end.
func (w *world) pass(at spot, n *node, about string) (err error) {
	var held *call
	w.update(func() {
		for o := range w.outages {
			if slices.Contains(o.at, at) && (o.only == nil || o.only == n) {
				o.hits++
				w.counts["calls failed by an outage"]++
				err = o.with
				return
			}
		}
		if t := w.trap; t != nil && t.at == at && t.caught == nil && n.working() {
			held = &call{n, about, make(chan error, 1)}
			t.caught = held
		}
	})
	if held == nil {
		return err
	}
	select {
	case err = <-held.answer:
		return err
	case <-w.ctx.Done():
		return errHangUp
	}
}
