// Package mail carries a pod's mail: in by IMAP, out by SMTP. It leaves the
// mailbox as it found it, and says who sent each mail but not what it means.
package mail

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/podwright/podwright/connectors"
)

// A Mailbox is one address that a pod reads, sends from, or both. It is a
// connectors.Sender, Listener, Prober and Directory.
type Mailbox struct {
	name           string
	imap, smtp     *server // nil if not set
	address        string
	user, password string
	token          func(context.Context) (string, error) // nil without OAuth
	provider       provider

	roots *x509.CertPool // nil for the system's
	pace  pace

	starting sync.Mutex // one first start at a time
}

type pace struct {
	poll       time.Duration // between looks, whatever IDLE says
	stall      time.Duration // of silence, when an answer is due
	retry      time.Duration // before the first reconnection
	retryAtMax time.Duration
}

// A server is one end of the mailbox.
type server struct {
	host, port string
	folder     string
	tls        bool // from the first byte
	loopback   bool
}

func (s *server) String() string { return net.JoinHostPort(s.host, s.port) }

// Needs lists the settings of a mailbox that signs in with a password.
func Needs(name string) []connectors.Need {
	v := func(suffix string) string { return connectors.Variable(name, suffix) }
	return []connectors.Need{
		{Name: v("ADDRESS"), Prompt: "The mailbox's address"},
		{Name: v("IMAP_URL"), Prompt: "Where to read, such as imaps://imap.example.com/INBOX (empty to only send)", Optional: true},
		{Name: v("SMTP_URL"), Prompt: "Where to send, such as smtp://smtp.example.com:587 (empty to only read)", Optional: true},
		{Name: v("USER"), Prompt: "The user name, if it is not the address", Optional: true},
		{Name: v("PASSWORD"), Prompt: "The password or app password (empty with OAuth)", Secret: true, Optional: true},
		{Name: v("AUTHSERV"), Prompt: "The first word of the provider's Authentication-Results header (empty for Gmail and Microsoft 365)", Optional: true},
	}
}

// Open reads a mailbox's settings. It does not use the network.
func Open(name string, s connectors.Settings) (*Mailbox, error) {
	token, err := tokenSource(name, s)
	if err == nil && token == nil && !slices.ContainsFunc(Needs(name), func(n connectors.Need) bool { return s.Get(n.Name) != "" }) {
		err = connectors.ErrNotWired
	}
	m := &Mailbox{name: name, token: token, pace: pace{poll: 30 * time.Second, stall: time.Minute, retry: time.Second, retryAtMax: time.Minute}}
	if err == nil {
		err = m.configure(s)
	}
	if err != nil {
		return nil, fmt.Errorf("open mailbox %q: %w", name, err)
	}
	return m, nil
}

// CanSend reports whether an SMTP server is set.
func (m *Mailbox) CanSend() bool { return m.smtp != nil }

// CanRead reports whether an IMAP server is set.
func (m *Mailbox) CanRead() bool { return m.imap != nil }

func (m *Mailbox) variable(suffix string) string { return connectors.Variable(m.name, suffix) }

func (m *Mailbox) configure(s connectors.Settings) (err error) {
	get := func(suffix string) string { return strings.TrimSpace(s.Get(m.variable(suffix))) }
	if m.imap, err = parseServer(get("IMAP_URL"), "imap", "143", "993"); err != nil {
		return fmt.Errorf("%s %w", m.variable("IMAP_URL"), err)
	}
	if m.smtp, err = parseServer(get("SMTP_URL"), "smtp", "587", "465"); err != nil {
		return fmt.Errorf("%s %w", m.variable("SMTP_URL"), err)
	}
	if !m.CanRead() && !m.CanSend() {
		return fmt.Errorf("set %s to read mail, %s to send it, or both", m.variable("IMAP_URL"), m.variable("SMTP_URL"))
	}
	address, err := netmail.ParseAddress(cmp.Or(get("ADDRESS"), get("USER")))
	if err != nil {
		return fmt.Errorf("set %s to the mailbox's address, such as receipts@example.com", m.variable("ADDRESS"))
	}
	m.address = address.Address
	m.user, m.password = cmp.Or(get("USER"), m.address), s.Get(m.variable("PASSWORD"))
	if !m.hasSecret() && (m.CanRead() || !m.smtp.loopback) {
		return fmt.Errorf("set %s, or sign in with: podwright connect %s --sign-in", m.variable("PASSWORD"), m.name)
	}
	if m.CanRead() {
		m.provider = providerOf(m.imap, get("AUTHSERV"))
	}
	return nil
}

func (m *Mailbox) hasSecret() bool { return m.password != "" || m.token != nil }

// parseServer never repeats the URL in an error, since a password may be in it.
func parseServer(text, scheme, port, tlsPort string) (*server, error) {
	if text == "" {
		return nil, nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != scheme && u.Scheme != scheme+"s" || u.RawQuery != "" || u.Fragment != "" {
		return nil, fmt.Errorf("must look like %[1]ss://%[1]s.example.com, or %[1]s://%[1]s.example.com:%[2]s for STARTTLS", scheme, port)
	}
	if u.User != nil {
		return nil, errors.New("must hold no user or password: they have settings of their own")
	}
	s := &server{host: strings.ToLower(u.Hostname()), folder: cmp.Or(strings.Trim(u.Path, "/"), "INBOX"), tls: u.Scheme != scheme}
	if s.tls {
		port = tlsPort
	}
	if s.port = cmp.Or(u.Port(), port); s.port == tlsPort && !s.tls {
		return nil, fmt.Errorf("names port %s, which speaks TLS from the start: begin it with %ss://", tlsPort, scheme)
	}
	if strings.EqualFold(s.folder, "INBOX") {
		s.folder = "INBOX"
	}
	s.loopback = connectors.Loopback(s.host)
	return s, nil
}

func (m *Mailbox) unset(suffix string) error {
	return fmt.Errorf("%w: set %s", connectors.ErrNotWired, m.variable(suffix))
}
