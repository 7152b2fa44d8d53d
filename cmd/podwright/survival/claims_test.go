//go:build linux

package survival

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mail/mailtest"
)

type door string

const (
	byWebhook  door = "webhook"
	byMail     door = "mail"
	byTerminal door = "terminal"
)

const (
	approve = "approve"
	reject  = "reject"
	silence = ""
)

// approver is who decides at each level. The second is for more than 500.
func approver(level int) string { return [...]string{"manager", "director"}[level] }

// A claim is one request, with what its people mean to do and what they were told.
type claim struct {
	name, amount string
	door         door
	verdictDoor  door
	words        []string // one for each level that it reaches
	atOnce       bool     // its two copies go at the same moment
	daemon       int      // the first to try

	// Under the world's lock.
	acknowledged int
	caseIDs      []string    // as each acknowledgement gave them
	spoken       []time.Time // when each approver took it up
}

// ending is the status that the claim must come to.
func (c *claim) ending() string {
	return map[string]string{approve: "done", reject: "rejected", silence: "waiting"}[c.words[len(c.words)-1]]
}

// admit sends in n claims. The first goes by webhook and is approved, so that it passes every spot.
func (w *world) admit(n int) {
	for i := range n {
		c := w.deal(i == 0)
		w.update(func() {
			c.name = fmt.Sprintf("Shop-%04d", len(w.claims)+1)
			w.claims = append(w.claims, c)
		})
		request := w.request(c)
		w.people.Go(func() { twice(c.atOnce, request) })
	}
}

// deal goes round cycles of coprime lengths, so that a few claims cover every
// door and ending, and many cover every mixture.
func (w *world) deal(plain bool) *claim {
	doors := []door{byWebhook, byMail, byWebhook, byTerminal, byMail}
	verdictDoors := []door{byMail, byMail, byTerminal}
	endings := [][]string{{approve}, {approve, approve}, {reject}, {approve}, {approve, reject}, {approve, approve}, {approve, silence}}
	c := &claim{door: byWebhook, verdictDoor: byMail, words: endings[w.rng.IntN(2)], atOnce: w.rng.IntN(3) > 0, daemon: w.rng.IntN(3)}
	if !plain {
		w.dealt++
		c.door, c.verdictDoor, c.words = doors[w.dealt%len(doors)], verdictDoors[w.dealt%len(verdictDoors)], endings[w.dealt%len(endings)]
	}
	// A command costs a process, so a long run gives the terminal a smaller share.
	if len(w.claims) > 50 && w.rng.IntN(4) > 0 {
		if c.verdictDoor = byMail; c.door == byTerminal {
			c.door = byWebhook
		}
	}
	c.amount = fmt.Sprintf("%d.%02d", 1+w.rng.IntN(498)+500*(len(c.words)-1), w.rng.IntN(100))
	return c
}

func twice(atOnce bool, do func(copy int)) {
	var both sync.WaitGroup
	for i := range 2 {
		if both.Go(func() { do(i) }); !atOnce {
			both.Wait()
		}
	}
	both.Wait()
}

const (
	refusedRequests = "requests that were not stored, and were sent again"
	againAfter      = 500 * time.Millisecond
)

// request returns what sends one copy of the claim until it is acknowledged.
func (w *world) request(c *claim) func(copy int) {
	body := fmt.Appendf(nil, `{"requester": "joiner", "merchant": %q, "date": "2026-01-05", "amount": %q}`, c.name, c.amount)
	var send func(try int) (receipt []byte, err error)
	switch c.door {
	case byWebhook:
		send = func(try int) ([]byte, error) { return w.post(c.daemon+try, c.name, body) }
	case byTerminal:
		file := write(w.t, w.scratch, c.name+".json", body)
		send = func(int) ([]byte, error) { return w.atTerminal("submit", file, "--key", c.name, "--json") }
	case byMail:
		receipt := fmt.Appendf(nil, "Merchant: %s\nDate: 2026-01-05\nTotal: %s\n", c.name, c.amount)
		raw := mailtest.Draft{
			From: "joiner" + domain, To: w.box.User, Subject: "A claim", Text: "The receipt is attached.",
			Files: []connectors.File{{Name: "receipt.txt", Media: "text/plain", Data: receipt}},
		}.Bytes()
		send = func(int) ([]byte, error) { return []byte("{}"), w.mail(raw) }
	}
	return func(try int) {
		for ; ; try++ {
			var receipt struct{ Cases []string }
			if out, err := send(try); err == nil && json.Unmarshal(out, &receipt) == nil {
				w.update(func() { c.acknowledged, c.caseIDs = c.acknowledged+1, append(c.caseIDs, receipt.Cases...) })
				return
			}
			if w.count(refusedRequests); !w.pause(againAfter) {
				return
			}
		}
	}
}

// post gives up on a frozen daemon as a caller would, and leaves the request with it.
func (w *world) post(daemon int, key string, body []byte) ([]byte, error) {
	n := w.daemons[daemon%len(w.daemons)]
	var address string
	if !w.within(patience, func() bool {
		if address = n.url; address == "" {
			if i := slices.IndexFunc(w.daemons, func(n *node) bool { return n.url != "" }); i >= 0 {
				address = w.daemons[i].url
			}
		}
		return address != "" || w.ctx.Err() != nil
	}) {
		return nil, errHangUp
	}
	req, err := http.NewRequestWithContext(w.ctx, http.MethodPost, address+"/hooks/api", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+w.secret)
	req.Header.Set("Idempotency-Key", key)
	client := http.Client{Timeout: 15 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	switch resp.StatusCode {
	case http.StatusAccepted:
		return answer, err
	case http.StatusServiceUnavailable:
	default: // a caller would not send it again
		w.update(func() { w.mishap(oneCase, "%s was turned away with %s: %s", key, resp.Status, answer) })
	}
	return nil, errRefuse
}

func (w *world) atTerminal(args ...string) ([]byte, error) {
	w.terminals <- struct{}{}
	defer func() { <-w.terminals }()
	return w.try(args...)
}

func (w *world) mail(raw []byte) error {
	w.mailing.Lock()
	defer w.mailing.Unlock()
	cmd := w.mailer.Append("INBOX", int64(len(raw)), nil)
	_, _ = cmd.Write(raw) // Wait has the error
	_ = cmd.Close()
	_, err := cmd.Wait()
	if err != nil && w.ctx.Err() == nil {
		w.t.Errorf("Dovecot did not take a mail: %v", err)
	}
	return err
}

// undecided counts the claims that have yet to reach one of their approvers.
func (w *world) undecided() (n int) {
	for _, c := range w.claims {
		if len(c.spoken) < len(c.words) {
			n++
		}
	}
	return n
}
