package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/internal/probe"
	"github.com/podwright/podwright/pods/cases"
)

const (
	postTimeout = 30 * time.Second
)

// An Endpoint is a system that takes signed posts. Its errors name only its
// host, since the rest of such an address is often a secret.
type Endpoint struct {
	name      string
	url       *url.URL
	signer    *standard.Webhook
	transport *http.Transport
}

// Needs lists a webhook system's settings.
func Needs(name string) []connectors.Need {
	return []connectors.Need{
		{Name: connectors.Variable(name, "URL"), Prompt: "The address to post to (https://…)", Secret: true},
		{Name: connectors.Variable(name, "SECRET"), Prompt: "The secret that the receiver checks signatures with (whsec_…)", Secret: true},
	}
}

// Open reads a webhook system's settings, and connects to nothing.
func Open(name string, s connectors.Settings) (*Endpoint, error) {
	urlName, secretName := connectors.Variable(name, "URL"), connectors.Variable(name, "SECRET")
	address, secret := strings.TrimSpace(s.Get(urlName)), strings.TrimSpace(s.Get(secretName))
	switch {
	case address == "" && secret == "":
		return nil, connectors.ErrNotWired
	case address == "" || secret == "":
		return nil, fmt.Errorf("only one of %s and %s is set: run podwright connect %s", urlName, secretName, name)
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("%s is not a web address: write it as https://host/path", urlName)
	}
	if u.Scheme == "http" && !connectors.Loopback(u.Hostname()) {
		return nil, fmt.Errorf("%s would send documents in the clear: use https, or http only on loopback", urlName)
	}
	signer, err := signer(secretName, secret, 1)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: postTimeout}
	return &Endpoint{name: name, url: u, signer: signer, transport: transport}, nil
}

// Repeatable is true: the receiver knows a repeat by its webhook-id.
func (e *Endpoint) Repeatable(connectors.Message) bool { return true }

// Send posts an issued case, or a member system's task.
func (e *Endpoint) Send(ctx context.Context, m connectors.Message) (connectors.Sent, error) {
	write := encode
	if m.Purpose == cases.SendTask {
		write = encodeTask
	}
	body, err := write(m)
	if err != nil {
		return connectors.Sent{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	req, err := e.signed(ctx, m.Key, body)
	if err != nil {
		return connectors.Sent{}, e.fault(err)
	}
	// With no http.Client in between, no redirect is followed.
	resp, err := e.transport.RoundTrip(req)
	if err != nil {
		return connectors.Sent{}, e.fault(err)
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(resp.Body, smallBody))
	if err != nil && m.Purpose == cases.SendTask {
		return connectors.Sent{}, e.fault(err)
	}
	return connectors.Sent{Answer: string(answer)}, e.outcome(resp)
}

func (e *Endpoint) signed(ctx context.Context, id string, body []byte) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := e.signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", jsonMedia)
	req.Header.Set("User-Agent", "podwright")
	req.Header.Set(standard.HeaderWebhookID, id)
	req.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	req.Header.Set(standard.HeaderWebhookSignature, signature)
	if user := e.url.User; user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	return req, nil
}

// fault words an error, which may quote a peer that echoed the request.
func (e *Endpoint) fault(err error) error {
	text := err.Error()
	if uri := e.url.RequestURI(); uri != "/" {
		text = strings.ReplaceAll(text, uri, "/…")
	}
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("post to %s: %w", e.url.Host, context.Canceled)
	}
	return fmt.Errorf("post to %s: %s", e.url.Host, text)
}

// outcome quotes nothing of the answer, which often repeats the path.
func (e *Endpoint) outcome(resp *http.Response) error {
	code := resp.StatusCode
	said := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", e.url.Host, code, http.StatusText(code)))
	switch {
	case code/100 == 2:
		return nil
	case code/100 == 3:
		if to, err := resp.Location(); err == nil {
			said += fmt.Sprintf(" to %.100q", to.Host)
		}
		return fmt.Errorf("%w: %s, and no redirect is followed: set %s to the final address",
			connectors.ErrRefused, said, connectors.Variable(e.name, "URL"))
	case code/100 == 4 && code != http.StatusRequestTimeout && code != http.StatusTooManyRequests:
		return fmt.Errorf("%w: %s", connectors.ErrRefused, said)
	}
	if pause := connectors.RetryAfter(resp.Header); pause > 0 {
		return connectors.TryLater(errors.New(said), pause)
	}
	return errors.New(said)
}

// Probe connects and makes no request, as some receivers act on any method.
func (e *Endpoint) Probe(ctx context.Context) []connectors.Check {
	return probe.Target{
		URL: e.url, Transport: e.transport, Untried: "the path and the secret are", TriedBy: "a delivery",
		Remedy: "check " + connectors.Variable(e.name, "URL") + ", that the receiver is running, and that its certificate is trusted here",
	}.Connect(ctx)
}
