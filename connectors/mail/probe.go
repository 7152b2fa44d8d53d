package mail

import (
	"context"
	"errors"
	"fmt"

	"github.com/wneessen/go-mail/smtp"

	"github.com/podwright/podwright/connectors"
)

// Probe signs in at each server that is set. It takes and sends no mail.
func (m *Mailbox) Probe(ctx context.Context) []connectors.Check {
	var checks []connectors.Check
	if m.CanRead() {
		err := m.read(ctx, func(s *session) error {
			_, err := s.examine()
			return err
		})
		checks = append(checks, m.check(fmt.Sprintf("read %s at %s", m.imap.folder, m.imap), "IMAP_URL", err))
		if ids := m.provider.ids; ids != nil && len(ids) == 0 {
			checks = append(checks, connectors.Check{
				What: "tell who really sent a mail", Err: errors.New("the provider is not known, so no reply can decide"),
				Remedy: "Set " + m.variable("AUTHSERV") + " to the first word of the Authentication-Results header that the provider adds.",
			})
		}
	}
	if m.CanSend() {
		err := m.post(ctx, func(c *smtp.Client, _ *wire) error { return c.Mail(bracketed(m.address)) })
		checks = append(checks, m.check(fmt.Sprintf("send as %s at %s", m.address, m.smtp), "SMTP_URL", err))
	}
	return checks
}

func (m *Mailbox) check(what, urlSuffix string, err error) connectors.Check {
	c := connectors.Check{What: what, Err: err}
	locked := errors.As(err, new(signInError))
	switch {
	case err == nil:
	case locked && m.token != nil:
		c.Remedy = fmt.Sprintf("Sign in again with: podwright connect %s --sign-in (the account must be allowed to use IMAP and SMTP)", m.name)
	case locked:
		c.Remedy = fmt.Sprintf("Check %s and %s. Gmail takes an app password, and Microsoft 365 needs OAuth.", m.variable("USER"), m.variable("PASSWORD"))
	case errors.Is(err, errFolder):
		c.Remedy = fmt.Sprintf("Check the folder's name at the end of %s.", m.variable(urlSuffix))
	case errors.Is(err, connectors.ErrRefused):
		c.Remedy = fmt.Sprintf("Check that this account may send as %s.", m.variable("ADDRESS"))
	default:
		c.Remedy = fmt.Sprintf("Check the scheme, host and port in %s, and that this machine can reach them.", m.variable(urlSuffix))
	}
	return c
}
