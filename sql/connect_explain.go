package sql

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	caRemedy     = "download the certificate from Database Settings in Supabase's dashboard and set SUPABASE_CA_FILE to its path"
	pausedRemedy = "a free project pauses after a week idle: restore it in Supabase's dashboard"
)

type explainedError struct {
	text  string
	cause error
}

func (e *explainedError) Error() string { return e.text }
func (e *explainedError) Unwrap() error { return e.cause }

// Explain adds the cause and the remedy to an error from the database at
// rawURL, if it knows them. It keeps the chain, and leaves the password out.
func Explain(err error, rawURL string) error {
	if _, done := errors.AsType[*explainedError](err); done || err == nil {
		return err
	}
	u, malformed := parseDatabaseURL(rawURL)
	if malformed != nil {
		// The error may quote a piece of the password as if it were the host.
		return &explainedError{malformed.Error(), err}
	}
	password, _ := u.User.Password()
	text := withoutPassword(err.Error(), password)
	if why := diagnoseConnection(err, u.Hostname()); why != "" {
		text = why + " (" + strings.Join(strings.Fields(text), " ") + ")"
	}
	if text == err.Error() {
		return err
	}
	return &explainedError{text, err}
}

func diagnoseConnection(err error, host string) string {
	if why := diagnoseRefusal(err); why != "" {
		return why
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "the database's certificate comes from a CA that this machine does not know: " + caRemedy
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "the database's certificate is for another host: " + urlRemedy
	}
	if strings.Contains(err.Error(), "server refused TLS connection") {
		return "the database does not offer TLS: check the host, or add ?sslmode=disable to the URL if you trust the whole network path"
	}
	switch {
	case !isUnreachable(err):
		return ""
	case isDirectHost(host):
		return "the direct host is IPv6 only and cannot be reached from here: " + urlRemedy + ". If that fails too, the project may be paused; " + pausedRemedy
	case isPoolerHost(host):
		return "the pooler does not answer: check the host, the port and the network. The project may also be paused; " + pausedRemedy
	}
	return "the database does not answer: check the URL's host and port, and that the server is running"
}

// diagnoseRefusal goes by words too, since poolers send catch-all codes.
func diagnoseRefusal(err error) string {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return ""
	}
	says := func(pattern string) bool {
		return strings.EqualFold(refusal.Severity, "FATAL") && regexp.MustCompile("(?i)"+pattern).MatchString(refusal.Message)
	}
	switch {
	case says("tenant.*not found"):
		return "the pooler does not know this project: the host is wrong, or the user is not ROLE.PROJECTREF; " + urlRemedy + ". If both are right, the project may be paused; " + pausedRemedy
	case says("circuit breaker.*authentication|too many authentication"):
		return "the pooler blocks logins after too many wrong passwords: correct the password and wait two minutes"
	case refusal.Code == "28P01" || says("(password|SASL) authentication failed|wrong password"):
		return "the database refused the password: correct it in the URL, with any % written as %25, before trying again, as ten failed logins block new ones for two minutes"
	case refusal.Code == "53300" || says("max ?client|max_client_conn|too many (clients|connections)"):
		return "the database has too many connections: stop other clients, use the pooler's port 6543, or raise the pool size in Supabase's Database Settings"
	case says("paused"):
		return "the project is paused; " + pausedRemedy
	}
	return ""
}

func isUnreachable(err error) bool {
	_, lookup := errors.AsType[*net.DNSError](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	op, network := errors.AsType[*net.OpError](err)
	if errors.Is(err, context.Canceled) {
		return false
	}
	return lookup || network && op.Op == "dial" || connecting && errors.Is(err, context.DeadlineExceeded)
}

func withoutPassword(text, password string) string {
	if password == "" {
		return text
	}
	// Each byte may stand as itself or percent-encoded, in either case.
	var spelt strings.Builder
	for _, r := range password {
		escaped := regexp.MustCompile("..").ReplaceAllString(hex.EncodeToString([]byte(string(r))), "%$0")
		spelt.WriteString("(?:(?i:" + escaped + ")|" + regexp.QuoteMeta(url.QueryEscape(string(r))) + "|" + regexp.QuoteMeta(string(r)) + ")")
	}
	raw := []byte(password)
	forms := []string{
		spelt.String(), hex.EncodeToString(raw),
		base64.RawURLEncoding.EncodeToString(raw) + "=*",
		regexp.QuoteMeta(base64.RawStdEncoding.EncodeToString(raw)) + "=*",
	}
	return regexp.MustCompile(strings.Join(forms, "|")).ReplaceAllLiteralString(text, "[password]")
}
