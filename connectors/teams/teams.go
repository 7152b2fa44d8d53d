// Package teams posts cards to a Teams channel through a Workflows webhook.
// Everyone in the channel reads them and nothing comes back, so a card says
// only that something waits, and links to the console.
package teams

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/internal/probe"
)

const (
	postTimeout = 30 * time.Second
)

// A Channel is one workflow. Its errors name only the host, since whoever has
// the rest of the address can post.
type Channel struct {
	variable  string
	url       *url.URL
	transport *http.Transport
}

// Needs lists a Teams system's settings.
func Needs(name string) []connectors.Need {
	return []connectors.Need{{Name: connectors.Variable(name, "URL"), Prompt: "The workflow's address (https://…)", Secret: true}}
}

// Open reads a Teams system's settings, and connects to nothing.
func Open(name string, s connectors.Settings) (*Channel, error) {
	variable := connectors.Variable(name, "URL")
	address := strings.TrimSpace(s.Get(variable))
	if address == "" {
		return nil, connectors.ErrNotWired
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("%s is not a web address: copy the whole of it from the workflow", variable)
	}
	if u.Scheme == "http" && !connectors.Loopback(u.Hostname()) {
		return nil, fmt.Errorf("%s would be sent in the clear: use https, or http only on loopback", variable)
	}
	// A kept connection that has died would leave a card in doubt.
	return &Channel{variable, u, &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}, nil
}

// Repeatable is false: a workflow posts a card for every request.
func (c *Channel) Repeatable(connectors.Message) bool { return false }

// Send posts a card. Success means that the workflow started, not that it reached the channel.
func (c *Channel) Send(ctx context.Context, m connectors.Message) (connectors.Sent, error) {
	body, err := encode(m.Letter)
	if err != nil {
		return connectors.Sent{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(body))
	if err != nil {
		return connectors.Sent{}, fmt.Errorf("%w: %s is not a web address", connectors.ErrRefused, c.variable)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "podwright")
	// With no http.Client in between, no redirect is followed.
	resp, err := c.transport.RoundTrip(req)
	if err != nil && connected.Load() { // err may quote a peer that echoed the address
		return connectors.Sent{}, fmt.Errorf("%w: %s gave no answer to the card", connectors.ErrUnknown, c.url.Host)
	} else if err != nil {
		return connectors.Sent{}, fmt.Errorf("connect to %s: %w", c.url.Host, err)
	}
	defer resp.Body.Close()
	return connectors.Sent{}, c.outcome(resp)
}

func (c *Channel) outcome(resp *http.Response) error {
	code := resp.StatusCode
	said := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", c.url.Host, code, http.StatusText(code)))
	switch {
	case code/100 == 2:
		return nil
	case code/100 == 3:
		return fmt.Errorf("%w: %s, and no redirect is followed: set %s to the workflow's present address", connectors.ErrRefused, said, c.variable)
	case code/100 == 4 && code != http.StatusRequestTimeout && code != http.StatusTooManyRequests:
		return fmt.Errorf("%w: %s: check %s, and that the workflow is on and anyone may start it", connectors.ErrRefused, said, c.variable)
	case code == http.StatusBadGateway || code == http.StatusGatewayTimeout:
		return fmt.Errorf("%w: %s", connectors.ErrUnknown, said)
	}
	if pause := connectors.RetryAfter(resp.Header); pause > 0 {
		return connectors.TryLater(errors.New(said), pause)
	}
	return errors.New(said)
}

// Probe connects and makes no request, as any request may start the workflow.
func (c *Channel) Probe(ctx context.Context) []connectors.Check {
	return probe.Target{
		URL: c.url, Transport: c.transport, Untried: "the workflow is", TriedBy: "a card",
		Remedy: "check " + c.variable + ", and any firewall on the way",
	}.Connect(ctx)
}
