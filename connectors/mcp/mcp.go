// Package mcp calls the tools of a Model Context Protocol server, over stdio or
// streamable HTTP.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/podwright/podwright/connectors"
)

const (
	patience = time.Minute
	// MaxOutput is the most bytes of a tool's text that are passed on.
	MaxOutput  = 64 << 10
	maxMessage = 16 << 20
	maxTools   = 1000
)

// A Server is a Toolbox and a Prober.
type Server struct {
	// Dir is where a command is run. Set it before the first use.
	Dir string

	name    string
	config  config
	turn    chan struct{} // held while session is read or made
	session *session
	life    context.Context // ends with Close
	end     context.CancelFunc
}

type session struct {
	*sdk.ClientSession
	lost atomic.Bool
}

// Open reads an MCP system's settings, and starts nothing.
func Open(name string, s connectors.Settings) (*Server, error) {
	c, err := configure(name, s)
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	return &Server{name: name, config: c, turn: make(chan struct{}, 1), life: life, end: end}, nil
}

// Close ends the calls under way, the session and the child, for good.
func (s *Server) Close() error {
	s.end()
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.session != nil {
		_ = s.session.Close() // a server that has gone already is as good
		s.session = nil
	}
	return nil
}

// bounded ends with the timeout, or with Close.
func (s *Server) bounded(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	stop := context.AfterFunc(s.life, cancel)
	return ctx, func() { stop(); cancel() }
}

// connect returns the session, or a new one if it was lost or is the stale one.
func (s *Server) connect(ctx context.Context, stale *session) (*session, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, s.fault("connect to", ctx.Err())
	}
	if s.life.Err() != nil {
		return nil, fmt.Errorf("%s is closed", s.name)
	}
	if old := s.session; old != nil {
		if old != stale && !old.lost.Load() {
			return old, nil
		}
		_ = old.Close()
		s.session = nil
	}
	fresh := new(session)
	cs, err := s.dial(ctx, &fresh.lost)
	if err != nil {
		return nil, s.fault("connect to", err)
	}
	fresh.ClientSession = cs
	go func() {
		_ = cs.Wait()
		fresh.lost.Store(true)
	}()
	s.session = fresh
	return fresh, nil
}

func (s *Server) dial(ctx context.Context, lost *atomic.Bool) (*sdk.ClientSession, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "podwright", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	if s.config.url != nil {
		return client.Connect(ctx, s.config.overHTTP(), nil)
	}
	c, err := start(s.config.args, s.config.env, s.Dir, lost)
	if err != nil {
		return nil, err
	}
	cs, err := client.Connect(ctx, &sdk.IOTransport{Reader: io.NopCloser(c), Writer: c, MaxLineLength: maxMessage}, nil)
	if err != nil {
		_ = c.Close()
		return nil, fmt.Errorf("%w%s", err, c.lastWords())
	}
	return cs, nil
}

// Tools lists what the server has.
func (s *Server) Tools(ctx context.Context) ([]connectors.ToolSpec, error) {
	ctx, done := s.bounded(ctx)
	defer done()
	var stale *session
	for {
		current, err := s.connect(ctx, stale)
		if err != nil {
			return nil, err
		}
		tools, err := list(ctx, current)
		if err == nil {
			return tools, nil
		}
		if stale != nil || !gone(err) {
			return nil, s.fault("list the tools of", err)
		}
		stale = current
	}
}

func gone(err error) bool {
	return errors.Is(err, sdk.ErrSessionMissing) || errors.Is(err, sdk.ErrConnectionClosed)
}

func list(ctx context.Context, s *session) (tools []connectors.ToolSpec, _ error) {
	for tool, err := range s.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if len(tools) == maxTools {
			return nil, fmt.Errorf("it has over %d", maxTools)
		}
		schema, err := json.Marshal(tool.InputSchema)
		if err != nil {
			return nil, err
		}
		tools = append(tools, connectors.ToolSpec{Name: tool.Name, Description: tool.Description, Schema: schema})
	}
	return tools, nil
}

// Call sends a call again only if the server turned it away for a session that
// it no longer knows.
func (s *Server) Call(ctx context.Context, name string, args json.RawMessage) (connectors.ToolOutput, error) {
	if len(args) == 0 {
		args = []byte("{}")
	}
	if !json.Valid(args) {
		return connectors.ToolOutput{}, fmt.Errorf("%w: the arguments of %s are not JSON", connectors.ErrRefused, name)
	}
	ctx, done := s.bounded(ctx)
	defer done()
	var stale *session
	for {
		current, err := s.connect(ctx, stale)
		if err != nil {
			return connectors.ToolOutput{}, err
		}
		ctx, trip := watched(ctx)
		params := &sdk.CallToolParams{Name: name, Arguments: args}
		if s, ok := connectors.ServedIn(ctx); ok {
			params.Meta = sdk.Meta{"podwright/case": s.Case, "podwright/requester": s.Requester}
		}
		result, err := current.CallTool(ctx, params)
		if err == nil {
			return output(result), nil
		}
		if stale != nil || !errors.Is(err, sdk.ErrSessionMissing) || !trip.turnedAway() {
			return connectors.ToolOutput{}, s.callFault(name, err, trip)
		}
		stale = current
	}
}

func (s *Server) callFault(name string, cause error, trip *trip) error {
	err := s.fault("call "+name+" of", cause)
	var wire *jsonrpc.Error
	switch {
	case errors.As(cause, &wire) && (wire.Code == jsonrpc.CodeInvalidParams || wire.Code == jsonrpc.CodeMethodNotFound):
		return fmt.Errorf("%w: %w", connectors.ErrRefused, err)
	case trip.turnedAway():
		return err
	}
	return fmt.Errorf("%w: %w", connectors.ErrUnknown, err)
}

// fault words an error, which may quote a server that echoed a secret.
func (s *Server) fault(doing string, err error) error {
	for _, ended := range []error{context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, ended) {
			return fmt.Errorf("%s %s: no answer: %w", doing, s.name, ended)
		}
	}
	text := err.Error()
	for _, secret := range s.config.secrets {
		text = strings.ReplaceAll(text, secret, "…")
	}
	return fmt.Errorf("%s %s: %.500s", doing, s.name, strings.Join(strings.Fields(text), " "))
}

// output says so wherever it leaves something out.
func output(r *sdk.CallToolResult) connectors.ToolOutput {
	var parts []string
	for _, content := range r.Content {
		part := "[content that is not text was left out]"
		switch c := content.(type) {
		case *sdk.TextContent:
			part = c.Text
		case *sdk.ResourceLink:
			part = c.URI
		case *sdk.EmbeddedResource:
			if c.Resource != nil && len(c.Resource.Blob) == 0 {
				part = c.Resource.Text
			}
		}
		parts = append(parts, part)
	}
	text := strings.Join(parts, "\n")
	if text == "" && r.StructuredContent != nil {
		data, _ := json.Marshal(r.StructuredContent) // it came as JSON
		text = string(data)
	}
	if len(text) > MaxOutput {
		// A number cut in two would read as another number.
		kept := strings.TrimRight(strings.ToValidUTF8(text[:MaxOutput], ""), "0123456789.,")
		text = fmt.Sprintf("%s\n[cut short: the rest of the result was left out]", kept)
	}
	return connectors.ToolOutput{Text: text, Failed: r.IsError}
}

// Probe lists the tools, and calls none.
func (s *Server) Probe(ctx context.Context) []connectors.Check {
	_, err := s.Tools(ctx)
	check := connectors.Check{What: "connect and list its tools", Err: err}
	switch {
	case err == nil:
	case s.config.url == nil:
		check.Remedy = "run " + connectors.Variable(s.name, "COMMAND") + " by hand; give it a variable X as " + connectors.Variable(s.name, "ENV_X")
	default:
		check.Remedy = "check " + connectors.Variable(s.name, "URL") + " and its _TOKEN, and that the server is up"
	}
	return []connectors.Check{check}
}
