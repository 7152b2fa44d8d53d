// Package modelapi is what the model connectors share: where a key may go, what
// a server's errors mean, and whether it read the whole prompt.
package modelapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/podwright/podwright/connectors"
)

// The settings that errors name.
const (
	ModelSetting = "PODWRIGHT_MODEL"
	URLSetting   = "PODWRIGHT_MODEL_URL"
	KeySetting   = "PODWRIGHT_MODEL_KEY"
)

const (
	// Patience bounds a call whose context does not.
	Patience     = 10 * time.Minute
	largestReply = 8 << 20
	replyTokens  = 4096
)

// An Endpoint is one model at one server. It is the HTTP client of an SDK.
type Endpoint struct {
	ID, Key   string
	URL       *url.URL
	provider  string
	transport *http.Transport
}

// New checks a model's settings, and connects to nothing.
func New(provider, id, address, key string) (*Endpoint, error) {
	key = strings.TrimSpace(key)
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New(URLSetting + " is not a web address: write it as https://host/path")
	}
	local := connectors.Loopback(u.Hostname())
	switch {
	case id == "":
		return nil, fmt.Errorf("no model is named: write %s/ID", provider)
	case u.User != nil || u.RawQuery != "":
		return nil, errors.New(URLSetting + " has a password or a query: leave it out, and put the key in " + KeySetting)
	case !local && u.Scheme == "http":
		return nil, errors.New(URLSetting + " would send documents in the clear: use https, or http only on loopback")
	case !local && key == "":
		return nil, fmt.Errorf("%s needs a key: set %s", u.Host, KeySetting)
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }):
		return nil, errors.New(KeySetting + " has a space or another character that no key has: copy it again")
	}
	u.Path = strings.TrimRight(u.Path, "/")
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: 30 * time.Second}
	return &Endpoint{ID: id, Key: key, URL: u, provider: provider, transport: transport}, nil
}

// Name is the provider and the model's id.
func (e *Endpoint) Name() string { return e.provider + "/" + e.ID }

// MaxTokens is the most that a reply to p may use.
func MaxTokens(p connectors.Prompt) int64 { return int64(cmp.Or(p.MaxTokens, replyTokens)) }

// Do follows no redirect, which would take the key along. It makes the error of
// a failed request itself, since compatible servers' bodies confuse the SDKs.
func (e *Endpoint) Do(req *http.Request) (*http.Response, error) {
	resp, err := e.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, largestReply+1))
	if err != nil {
		return nil, err
	}
	if len(body) > largestReply {
		return nil, fmt.Errorf("the reply is over %d MB", largestReply>>20)
	}
	if err := rejection(resp, body); err != nil {
		return nil, err
	}
	whole := *resp
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

// Ask runs one call of an SDK, and holds its outcome to the Model contract.
func (e *Endpoint) Ask(ctx context.Context, p connectors.Prompt, call func(context.Context) (connectors.Reply, error)) (connectors.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	reply, err := call(ctx)
	if err != nil {
		return connectors.Reply{}, e.explain(cmp.Or(ctx.Err(), err), p)
	}
	if err := e.readWhole(p, reply.Input); err != nil {
		return connectors.Reply{}, err
	}
	for i := range reply.Calls {
		c := &reply.Calls[i]
		c.ID = cmp.Or(c.ID, fmt.Sprintf("call_%d_%d", len(p.Exchanges), i))
		if len(bytes.TrimSpace(c.Args)) == 0 && reply.Stop == connectors.Finished {
			c.Args = []byte("{}")
		}
	}
	reply.Input = cmp.Or(max(reply.Input, 0), textTokens(p)+imageTokens*images(p))
	reply.Output = cmp.Or(max(reply.Output, 0), saidTokens(reply))
	return reply, nil
}

// Probe puts one short prompt to m. A list of models would prove neither the
// key nor that the model takes tools.
func Probe(ctx context.Context, m connectors.Model) []connectors.Check {
	_, err := m.Ask(ctx, connectors.Prompt{
		Exchanges: []connectors.Exchange{{Text: "This tests the connection. Say ok."}},
		Tools:     []connectors.ToolSpec{{Name: "ok", Description: "Says ok.", Schema: []byte(`{"type":"object","properties":{}}`)}},
		MaxTokens: 256,
	})
	check := connectors.Check{What: m.Name() + " answers a short prompt that offers a tool", Err: err}
	if err != nil {
		check.Remedy = "check " + ModelSetting + ", " + URLSetting + " and " + KeySetting + ", and that the server is up"
	}
	return []connectors.Check{check}
}

// Replayable is a call's arguments as a later prompt may repeat them: servers
// turn down a conversation in which they are not a JSON object.
func Replayable(args json.RawMessage) json.RawMessage {
	if !json.Valid(args) || bytes.TrimSpace(args)[0] != '{' {
		return []byte("{}")
	}
	return args
}
