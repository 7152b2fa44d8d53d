package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/connectors/webhook"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
)

const (
	defaultListen = "127.0.0.1:8787"
	publicSetting = "PODWRIGHT_PUBLIC_URL"
	// drainWithin is how long work under way may go on after a signal to stop.
	drainWithin = 45 * time.Second
)

// listen takes the daemon's address. A second pod on one machine gets a free
// port in place of the default.
func listen(address string, s settings) (net.Listener, error) {
	if address == "" {
		if l, err := net.Listen("tcp", defaultListen); err == nil {
			return l, nil
		}
		address = "127.0.0.1:0"
	}
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen %q is not HOST:PORT", address)
	}
	if !connectors.Loopback(host) && !strings.HasPrefix(s.get(publicSetting), "https://") {
		return nil, withHint(fmt.Errorf("%s is not a loopback address, and %s is not https", address, publicSetting),
			"put a proxy with TLS in front, and set %s to its address", publicSetting)
	}
	return net.Listen("tcp", address)
}

// serve answers on l until ctx ends, and then lets open requests finish.
func serve(ctx context.Context, l net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, IdleTimeout: time.Minute,
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(l) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainWithin)
	defer cancel()
	if server.Shutdown(draining) != nil {
		return server.Close()
	}
	return nil
}

// hooks serves the webhook triggers of whichever version is running.
type hooks struct {
	app  *app
	mesh *mesh.Mesh

	mu       sync.Mutex
	version  string
	handlers map[string]http.Handler
}

func (h *hooks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handler := h.handler(r.PathValue("name")); handler != nil {
		handler.ServeHTTP(w, r)
		return
	}
	http.NotFound(w, r)
}

func (h *hooks) handler(name string) http.Handler {
	h.mu.Lock()
	defer h.mu.Unlock()
	if p := h.mesh.Version(); p != nil && p.Hash != h.version {
		if _, err := h.open(p); err != nil {
			h.mesh.Log.Error("a webhook is closed", "error", err)
		}
	}
	return h.handlers[name]
}

// open readies p's triggers, and returns the names of those that have no secret.
func (h *hooks) open(p *pods.Pod) (closed []string, _ error) {
	s, err := h.app.loadSettings()
	h.version, h.handlers = p.Hash, map[string]http.Handler{}
	for _, t := range slices.DeleteFunc(slices.Clone(p.Triggers), func(t pods.Trigger) bool { return t.Kind != pods.WebhookTrigger }) {
		h.handlers[t.Name] = webhook.Closed()
		switch trigger, openErr := webhook.OpenTrigger(t.Name, h.app.connectorSettings(s)); {
		case openErr == nil:
			h.handlers[t.Name] = trigger.Handler(h.mesh.Inbox(t.Name, cases.Webhook))
		case errors.Is(openErr, connectors.ErrNotWired):
			closed = append(closed, t.Name)
		default:
			err = errors.Join(err, fmt.Errorf("%s: %w", t.Name, openErr))
		}
	}
	for _, m := range p.Members {
		if m.Role != pods.Partner {
			continue
		}
		h.handlers[m.Name] = webhook.Closed() // unwired, or with too short a secret to let callers in
		if trigger, err := webhook.OpenTrigger(m.Name, h.app.connectorSettings(s)); err == nil {
			h.handlers[m.Name] = trigger.Handler(h.mesh.Inbox(m.Name, desk.Callback))
		}
	}
	return closed, err
}
