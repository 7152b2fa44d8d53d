package mcp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func (c config) overHTTP() sdk.Transport {
	// A kept connection that has died would leave a call's outcome in doubt.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, TLSHandshakeTimeout: 10 * time.Second}
	return &sdk.StreamableClientTransport{
		Endpoint: c.url.String(), HTTPClient: &http.Client{Transport: bearer{transport, c.token}, Timeout: 2 * patience},
		DisableStandaloneSSE: true, MaxEventSize: maxMessage,
	}
}

// A trip is what became of one call's requests.
type trip struct{ away, arrived atomic.Bool }

type tripKey struct{}

func watched(ctx context.Context) (context.Context, *trip) {
	t := new(trip)
	return context.WithValue(ctx, tripKey{}, t), t
}

// turnedAway reports that the call surely was not carried out.
func (t *trip) turnedAway() bool { return t.away.Load() && !t.arrived.Load() }

// bearer adds the token, follows no redirect, and bounds each answer.
type bearer struct {
	next  http.RoundTripper
	token string
}

func (b bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	if b.token != "" {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+b.token)
	}
	t, ok := req.Context().Value(tripKey{}).(*trip)
	if !ok {
		t = new(trip)
	}
	// Counted as arrived until shown otherwise, in case the caller stops waiting.
	before := t.arrived.Swap(true)
	resp, err := b.next.RoundTrip(req)
	var op *net.OpError
	if errors.As(err, &op) && op.Op == "dial" || err == nil && resp.StatusCode/100 == 4 && resp.StatusCode != http.StatusRequestTimeout {
		t.away.Store(true)
		t.arrived.Store(before)
	}
	if err != nil {
		return nil, err
	}
	if resp.StatusCode/100 == 3 {
		defer resp.Body.Close()
		return nil, fmt.Errorf("it answered %d, and no redirect is followed: give the final address", resp.StatusCode)
	}
	resp.Body = http.MaxBytesReader(nil, resp.Body, maxMessage)
	return resp, nil
}
