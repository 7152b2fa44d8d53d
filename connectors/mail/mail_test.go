package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/mail/mailtest"
)

func TestOpenNamesWhatIsWrong(t *testing.T) {
	if _, err := Open("box", settings{}); !errors.Is(err, connectors.ErrNotWired) {
		t.Errorf("no settings: %v", err)
	}
	for want, s := range map[string]settings{
		"BOX_IMAP_URL to read":   {"PASSWORD": "hunter2"},
		"BOX_IMAP_URL must look": {"IMAP_URL": "imap.example.com"},
		"no user or password":    {"IMAP_URL": "imaps://a:hunter2@example.com"},
		"begin it with smtps://": {"SMTP_URL": "smtp://example.com:465"},
		"BOX_ADDRESS":            {"SMTP_URL": "smtp://example.com"},
		"BOX_PASSWORD":           {"SMTP_URL": "smtp://example.com", "ADDRESS": "a@example.com"},
	} {
		_, err := Open("box", s)
		if err == nil || errors.Is(err, connectors.ErrNotWired) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	m := open(t, settings{"SMTP_URL": "smtp://localhost:25"})
	if err := m.Listen(t.Context(), newInbox()); m.CanRead() || !m.CanSend() || !errors.Is(err, connectors.ErrNotWired) {
		t.Errorf("with only SMTP: %v", err)
	}
}

func TestProbeGivesEachFailureItsRemedy(t *testing.T) {
	t.Parallel()
	d := mailtest.Dovecot(t)
	for remedy, s := range map[string]settings{
		"":             {"IMAP_URL": d.IMAPURL, "PASSWORD": d.Password},
		"BOX_PASSWORD": {"IMAP_URL": d.IMAPURL, "PASSWORD": "wrong"},
		"folder":       {"IMAP_URL": d.IMAPURL + "x", "PASSWORD": d.Password},
		"scheme":       {"IMAP_URL": "imaps://" + d.Addr, "PASSWORD": d.Password},
	} {
		c := open(t, s).Probe(t.Context())[0]
		if (c.Err == nil) != (remedy == "") || !strings.Contains(c.Remedy, remedy) {
			t.Errorf("want %q, got %+v", remedy, c)
		}
	}
}

// A doorman takes one secret, by password or XOAUTH2, and echoes any other.
type doorman struct{}

func (doorman) Mechanisms() []string { return []string{"PLAIN", "XOAUTH2"} }

func (doorman) Next(response []byte) ([]byte, bool, error) {
	if s := string(response); s != "\x00pod@example.com\x00right" && s != "user=pod@example.com\x01auth=Bearer right\x01\x01" {
		return nil, true, &smtp.SMTPError{Code: 535, Message: oneLine("not "+s, 100)}
	}
	return nil, true, nil
}

type smtpDoor struct{ smtp.Session }

func (smtpDoor) AuthMechanisms() []string             { return doorman{}.Mechanisms() }
func (smtpDoor) Auth(string) (sasl.Server, error)     { return doorman{}, nil }
func (smtpDoor) Mail(string, *smtp.MailOptions) error { return nil }
func (smtpDoor) Reset()                               {}
func (smtpDoor) Logout() error                        { return nil }

type imapDoor struct{ imapserver.Session }

func (imapDoor) AuthenticateMechanisms() []string         { return doorman{}.Mechanisms() }
func (imapDoor) Authenticate(string) (sasl.Server, error) { return doorman{}, nil }

// distant gives a mailbox that treats two servers on loopback as remote ones.
func distant(t *testing.T, security string) *Mailbox {
	web := httptest.NewTLSServer(nil)
	web.Close()
	config := &tls.Config{Certificates: web.TLS.Certificates}
	user := imapmemserver.NewUser("pod@example.com", "right")
	ok(t, user.Create("INBOX", nil))
	options := &imapserver.Options{InsecureAuth: true, NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
		return imapDoor{imapmemserver.NewUserSession(user)}, nil, nil
	}}
	out := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return smtpDoor{}, nil }))
	out.AllowInsecureAuth = true
	ends, s := []net.Listener{loopback(t), loopback(t)}, ""
	switch security {
	case "tls":
		ends, s = []net.Listener{tls.NewListener(ends[0], config), tls.NewListener(ends[1], config)}, "s"
	case "starttls":
		options.TLSConfig, out.TLSConfig = config, config
	}
	go func() { _ = imapserver.New(options).Serve(ends[0]) }()
	go func() { _ = out.Serve(ends[1]) }()
	m := open(t, settings{"IMAP_URL": "imap" + s + "://" + ends[0].Addr().String(), "SMTP_URL": "smtp" + s + "://" + ends[1].Addr().String(), "PASSWORD": "right"})
	m.imap.loopback, m.smtp.loopback, m.roots = false, false, x509.NewCertPool()
	m.roots.AddCert(web.Certificate())
	return m
}

func TestTLSIsRequiredAndXOAuth2Works(t *testing.T) {
	expect := func(m *Mailbox, want string) {
		t.Helper()
		for _, c := range m.Probe(t.Context()) {
			if (c.Err == nil) != (want == "") || c.Err != nil && (!strings.Contains(c.Err.Error(), want) || strings.Contains(c.Err.Error(), "stale")) {
				t.Errorf("%s: want %q, got %v", c.What, want, c.Err)
			}
		}
	}
	expect(distant(t, "none"), "STARTTLS")
	for _, security := range []string{"tls", "starttls"} {
		m := distant(t, security)
		expect(m, "")
		m.password, m.token = "", func(context.Context) (string, error) { return "right", nil }
		expect(m, "")
		m.token = func(context.Context) (string, error) { return "stale", nil }
		expect(m, "sign in")
		m.roots = x509.NewCertPool()
		expect(m, "certificate")
	}
}
