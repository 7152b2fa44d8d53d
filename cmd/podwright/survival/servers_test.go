//go:build linux

package survival

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/jhillyerd/enmime/v2"

	"github.com/podwright/podwright/connectors/mail/mailtest"
)

// An arrival is a mail or a post that one of our servers took.
type arrival struct {
	at            time.Time
	from          *node
	to            string // a person's id, or books
	caseID, claim string
	key           string // the Message-ID or the webhook-id
	text          string // a mail's words, or the hash of a post's body
	document      string // its hash, if the PDF came with it
	asks          bool   // for an approval
}

const (
	books  = "books"
	domain = "@example.test"
)

var (
	caseID    = regexp.MustCompile(`\b[0-9a-f]{16}\b`)
	claimName = regexp.MustCompile(`Shop-\d+`)
)

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (w *world) serveSMTP(n *node) (address string) {
	l := listen(w.t)
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
		return &session{world: w, node: n, conn: c}, nil
	}))
	server.ErrorLog = log.New(io.Discard, "", 0)
	go func() { _ = server.Serve(l) }() // it ends when the listener closes
	return "smtp://" + l.Addr().String()
}

type session struct {
	world    *world
	node     *node
	conn     *smtp.Conn
	from, to string
}

func (*session) Reset()        {}
func (*session) Logout() error { return nil }

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	s.from = from
	return s.pass(anyMail, "")
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.to = to; to == "finance"+domain {
		return s.pass(documentBegun, "")
	}
	return nil
}

func (s *session) Data(data io.Reader) error {
	raw, err := io.ReadAll(data)
	if err != nil {
		return err
	}
	e, err := enmime.ReadEnvelope(bytes.NewReader(raw))
	if err != nil {
		return err
	}
	m := mailtest.Mail{From: s.from, To: s.to, Subject: e.GetHeader("Subject"), Text: e.Text, Header: e.Root.Header}
	a := arrival{
		at: time.Now(), from: s.node, to: strings.TrimSuffix(s.to, domain), key: e.GetHeader("Message-Id"),
		caseID: caseID.FindString(m.Subject + " " + m.Text), claim: claimName.FindString(m.Text), text: m.Text,
		asks: strings.HasPrefix(m.Subject, "Approval needed"),
	}
	for _, file := range e.Attachments {
		if bytes.HasPrefix(file.Content, []byte("%PDF-")) {
			a.document = hashOf(file.Content)
		}
	}
	w := s.world
	w.update(func() { w.arrivals = append(w.arrivals, a) })
	switch {
	case a.document != "":
		return s.pass(documentTaken, a.caseID)
	case a.asks:
		w.askedToDecide(a, m)
		return s.pass(requestTaken, a.caseID)
	case strings.HasPrefix(m.Subject, "Held"):
		w.toldOfHold(a, m)
	}
	return nil
}

func (s *session) pass(at spot, about string) error {
	switch err := s.world.pass(at, s.node, about); {
	case errors.Is(err, errHangUp):
		return s.conn.Conn().Close()
	case err != nil:
		return &smtp.SMTPError{Code: 451, Message: err.Error()}
	}
	return nil
}

func (w *world) serveBooks(n *node) (address string) {
	return w.serveHTTP(func(rw http.ResponseWriter, r *http.Request) {
		var post struct {
			Case     string
			Items    []struct{ Merchant string }
			Document struct{ Base64 []byte }
		}
		body, err := io.ReadAll(r.Body)
		if err != nil || json.Unmarshal(body, &post) != nil || len(post.Items) != 1 {
			rw.WriteHeader(http.StatusBadRequest)
			return
		}
		a := arrival{
			at: time.Now(), from: n, to: books, caseID: post.Case, claim: post.Items[0].Merchant,
			key: r.Header.Get("Webhook-Id"), text: hashOf(body), document: hashOf(post.Document.Base64),
		}
		w.update(func() { w.arrivals = append(w.arrivals, a) })
		failed(rw, w.pass(postTaken, n, a.caseID))
	})
}

// serveStorage is a gateway in front of the Storage stand-in.
func (w *world) serveStorage(n *node) (address string) {
	target, err := url.Parse(w.storage.URL)
	must(w.t, err)
	onward := httputil.NewSingleHostReverseProxy(target)
	onward.ErrorLog = log.New(io.Discard, "", 0)
	return w.serveHTTP(func(rw http.ResponseWriter, r *http.Request) {
		var err error
		if r.Method != http.MethodGet {
			err = w.pass(uploading, n, path.Base(r.URL.Path))
		} else if strings.Contains(r.URL.Path, "documents") {
			err = w.pass(fetching, n, path.Base(r.URL.Path))
		}
		if !failed(rw, err) {
			onward.ServeHTTP(rw, r)
		}
	})
}

func (w *world) serveHTTP(handler http.HandlerFunc) (address string) {
	server := httptest.NewServer(handler)
	w.t.Cleanup(server.Close)
	return server.URL
}

func failed(rw http.ResponseWriter, err error) bool {
	if errors.Is(err, errHangUp) {
		panic(http.ErrAbortHandler)
	}
	if err != nil {
		http.Error(rw, err.Error(), http.StatusServiceUnavailable)
	}
	return err != nil
}
