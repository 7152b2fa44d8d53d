package mailtest

import (
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
)

// A Fault is a way for the SMTP server to fail.
type Fault int

// The faults.
const (
	Working       Fault = iota
	Busy                // 451 to a recipient
	NoSuchUser          // 550 to a recipient
	RejectData          // 554 once the mail is sent
	DropEarly           // hangs up before the mail is sent
	DropAfterData       // keeps the mail, and hangs up without saying so
	Stall               // never answers a recipient
)

// A Relay is an SMTP server that keeps what it is sent, and asks for no password.
type Relay struct {
	URL string

	mu      sync.Mutex
	fault   Fault
	refused []string
	mails   []Mail
	given   map[int]bool
	news    chan struct{} // closed and replaced at each mail
}

// SMTP starts a server that ends with the test.
func SMTP(t testing.TB) *Relay {
	l := listen(t)
	r := &Relay{URL: "smtp://" + l.Addr().String(), given: map[int]bool{}, news: make(chan struct{})}
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return &session{relay: r, conn: c}, nil }))
	go func() { _ = server.Serve(l) }() // it ends when the listener closes
	t.Cleanup(func() { _, _ = server.Close(), l.Close() })
	return r
}

// Fail makes the server fail in this way until it is told another.
func (r *Relay) Fail(f Fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fault = f
}

// Refuse makes these, and only these, addresses unknown to the server.
func (r *Relay) Refuse(addresses ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refused = addresses
}

// All lists every mail so far.
func (r *Relay) All() []Mail {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.mails)
}

// Next waits for the first mail that matches and that Next has not yet given.
// A nil match takes any.
func (r *Relay) Next(t testing.TB, match func(Mail) bool) Mail {
	t.Helper()
	for deadline := time.After(patience); ; {
		m, news := r.pick(match)
		if news == nil {
			return m
		}
		select {
		case <-news:
		case <-deadline:
			for _, m := range r.All() {
				t.Logf("mail to %s: %s", m.To, m.Subject)
			}
			t.Fatal("no matching mail came")
		}
	}
}

// pick gives a mail, or else what to wait on.
func (r *Relay) pick(match func(Mail) bool) (Mail, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, m := range r.mails {
		if !r.given[i] && (match == nil || match(m)) {
			r.given[i] = true
			return m, nil
		}
	}
	return Mail{}, r.news
}

func (r *Relay) faultFor(to string) Fault {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.Contains(r.refused, to) {
		return NoSuchUser
	}
	return r.fault
}

func (r *Relay) keep(m Mail) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mails = append(r.mails, m)
	close(r.news)
	r.news = make(chan struct{})
}

type session struct {
	relay    *Relay
	conn     *smtp.Conn
	from, to string
}

func (*session) Reset()        {}
func (*session) Logout() error { return nil }

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	s.from = from
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = to
	switch s.relay.faultFor(to) {
	case Busy:
		return &smtp.SMTPError{Code: 451, Message: "try again later"}
	case NoSuchUser:
		return &smtp.SMTPError{Code: 550, Message: "no such user"}
	case DropEarly:
		return s.conn.Conn().Close()
	case Stall:
		_, err := io.Copy(io.Discard, s.conn.Conn())
		return err
	}
	return nil
}

func (s *session) Data(data io.Reader) error {
	raw, err := io.ReadAll(data)
	if err != nil {
		return err
	}
	fault := s.relay.faultFor(s.to)
	if fault == RejectData {
		return &smtp.SMTPError{Code: 554, Message: "content refused"}
	}
	m, err := parse(s.from, s.to, raw)
	if err != nil {
		return err
	}
	s.relay.keep(m)
	if fault == DropAfterData {
		return s.conn.Conn().Close()
	}
	return nil
}
