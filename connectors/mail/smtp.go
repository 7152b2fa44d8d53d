package mail

import (
	"context"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/textproto"
	"slices"
	"strings"

	"github.com/wneessen/go-mail/smtp"

	"github.com/podwright/podwright/connectors"
)

// Repeatable is false: a mail that is sent twice arrives twice.
func (*Mailbox) Repeatable(connectors.Message) bool { return false }

// Send mails a message to one person.
func (m *Mailbox) Send(ctx context.Context, msg connectors.Message) (connectors.Sent, error) {
	to, err := m.recipient(msg.To)
	if err != nil {
		return connectors.Sent{}, err
	}
	raw, id, err := m.compose(msg, to)
	if err != nil {
		return connectors.Sent{}, fmt.Errorf("%w: %w", connectors.ErrRefused, err)
	}
	unsure := false
	err = m.post(ctx, func(c *smtp.Client, w *wire) error {
		w.secrets = append(w.secrets, msg.Token)
		if err := m.envelope(c, to); err != nil {
			return err
		}
		data, err := c.Data()
		if err != nil {
			return err
		}
		if _, err := data.Write(raw); err != nil {
			return err
		}
		err = data.Close()
		unsure = replyCode(err) < 400
		return err
	})
	switch {
	case err != nil && unsure:
		return connectors.Sent{}, fmt.Errorf("%w: the whole mail went out, and no answer came: %w", connectors.ErrUnknown, err)
	case err != nil || msg.Token != "":
		return connectors.Sent{}, err
	}
	return connectors.Sent{Ref: id}, nil
}

// Reaches asks the server whether it would take mail for an address. Many say
// yes for any address outside their own domains.
func (m *Mailbox) Reaches(ctx context.Context, address string) error {
	to, err := m.recipient(address)
	if err != nil {
		return err
	}
	return m.post(ctx, func(c *smtp.Client, _ *wire) error { return m.envelope(c, to) })
}

func (m *Mailbox) recipient(address string) (string, error) {
	if !m.CanSend() {
		return "", fmt.Errorf("send from mailbox %q: %w", m.name, m.unset("SMTP_URL"))
	}
	to, err := netmail.ParseAddress(address)
	if err != nil {
		return "", fmt.Errorf("%w: %q is not one mail address", connectors.ErrRefused, oneLine(address, 100))
	}
	return to.Address, nil
}

// bracketed quotes an address as a command or a header needs it.
func bracketed(address string) string { return (&netmail.Address{Address: address}).String() }

func (m *Mailbox) envelope(c *smtp.Client, to string) error {
	c.SkipSMTPUTF8(!strings.ContainsFunc(m.address+to, func(r rune) bool { return r > '~' }))
	if err := c.Mail(bracketed(m.address)); err != nil {
		return fmt.Errorf("from %s: %w", m.address, err)
	}
	if err := c.Rcpt(bracketed(to)); err != nil {
		return fmt.Errorf("to %s: %w", to, err)
	}
	return nil
}

// post runs use on a new, signed-in SMTP connection.
func (m *Mailbox) post(ctx context.Context, use func(*smtp.Client, *wire) error) error {
	w, conn, err := m.dial(ctx, m.smtp)
	if err != nil {
		return fmt.Errorf("send mail at %s: %w", m.smtp, err)
	}
	defer w.hangUp()
	c, err := smtp.NewClient(conn, m.smtp.host)
	if err == nil {
		err = m.greet(c, w)
	}
	if err == nil {
		err = use(c, w)
	}
	switch {
	case err == nil:
		_ = c.Quit() // the work is done, whatever becomes of the goodbye
		return nil
	case replyCode(err) >= 500:
		return fmt.Errorf("send mail at %s: %w: %w", m.smtp, connectors.ErrRefused, w.explain(err))
	}
	return fmt.Errorf("send mail at %s: %w", m.smtp, w.explain(err))
}

func replyCode(err error) int {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return reply.Code
	}
	return 0
}

func (m *Mailbox) greet(c *smtp.Client, w *wire) error {
	if err := c.Hello(domainOf(m.address)); err != nil {
		return err
	}
	if !m.smtp.tls && !m.smtp.loopback {
		if offered, _ := c.Extension("STARTTLS"); !offered {
			return errors.New("the server does not offer STARTTLS, which is required")
		}
		if err := c.StartTLS(m.tlsConfig(m.smtp)); err != nil {
			return err
		}
	}
	offered, mechanisms := c.Extension("AUTH")
	if m.smtp.loopback && (!offered || !m.hasSecret()) {
		return nil
	}
	auth, err := m.smtpAuth(w, strings.Fields(strings.ToUpper(mechanisms)))
	if err == nil {
		err = c.Auth(auth)
	}
	if err != nil {
		return signInError{err}
	}
	return nil
}

func (m *Mailbox) smtpAuth(w *wire, mechanisms []string) (smtp.Auth, error) {
	switch {
	case m.token != nil:
		token, err := m.bearer(w)
		return smtp.XOAuth2Auth(m.user, token), err
	case slices.Contains(mechanisms, "PLAIN"):
		return smtp.PlainAuth("", m.user, m.password, m.smtp.host, m.smtp.loopback), nil
	case slices.Contains(mechanisms, "LOGIN"):
		return smtp.LoginAuth(m.user, m.password, m.smtp.host, m.smtp.loopback), nil
	}
	return nil, errors.New("the server takes no password here")
}
