// Package probe tries an address that may act on any request.
package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/podwright/podwright/connectors"
)

const timeout = 10 * time.Second

// A Target is an address, with the words that its check is reported in.
type Target struct {
	URL       *url.URL
	Transport *http.Transport
	Untried   string // what a connection leaves untried: "the workflow is"
	TriedBy   string // what first tries that: "a card"
	Remedy    string
}

// Connect opens a connection to the target, or to its proxy, and makes no request.
func (t Target) Connect(ctx context.Context) []connectors.Check {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	to, later := t.URL, " first tried by "+t.TriedBy+")"
	check := connectors.Check{What: "connect to " + to.Host + " (" + t.Untried + later}
	if proxy, _ := t.Transport.Proxy(&http.Request{URL: t.URL}); proxy != nil {
		to, check.What = proxy, "connect to the proxy "+proxy.Host+" ("+t.URL.Host+" is"+later
	}
	dial, port := new(net.Dialer).DialContext, "80"
	if to.Scheme == "https" {
		dial, port = new(tls.Dialer).DialContext, "443"
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(to.Hostname(), cmp.Or(to.Port(), port)))
	if err != nil {
		check.Err, check.Remedy = err, t.Remedy
		return []connectors.Check{check}
	}
	defer conn.Close()
	return []connectors.Check{check}
}
