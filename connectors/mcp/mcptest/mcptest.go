// Package mcptest is a real MCP server, built with the official SDK, for tests.
// Its tools run in the test's process over either transport.
package mcptest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/podwright/podwright/connectors"
)

// Token is what the server wants over HTTP.
const Token = "mcp-token-0123456789"

// A Tool is one that the server has. An error from Do is a failed result.
type Tool struct {
	Name, Description string
	Schema            string // the default takes any object
	Do                func(ctx context.Context, args json.RawMessage) (string, error)
}

// A Server serves its tools until the test ends.
type Server struct {
	URL string

	t     testing.TB
	mcp   *sdk.Server
	http  *httptest.Server
	mu    sync.Mutex
	calls []connectors.ToolCall
	kids  []Child
}

// New starts a server on loopback.
func New(t testing.TB, tools ...Tool) *Server {
	s := &Server{t: t, mcp: sdk.NewServer(&sdk.Implementation{Name: "mcptest", Version: "1"}, &sdk.ServerOptions{PageSize: 2})}
	for _, tool := range tools {
		schema := json.RawMessage(cmp.Or(tool.Schema, `{"type":"object"}`))
		s.mcp.AddTool(&sdk.Tool{Name: tool.Name, Description: tool.Description, InputSchema: schema}, s.handler(tool))
	}
	streamable := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.mcp }, nil)
	s.http = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Token {
			http.Error(w, "wrong token", http.StatusUnauthorized)
			return
		}
		streamable.ServeHTTP(w, r)
	}))
	s.URL = s.http.URL + "/mcp"
	t.Cleanup(s.Stop)
	return s
}

func (s *Server) handler(tool Tool) sdk.ToolHandler {
	return func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		s.mu.Lock()
		s.calls = append(s.calls, connectors.ToolCall{Name: tool.Name, Args: req.Params.Arguments})
		s.mu.Unlock()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.t.Context(), cancel)()
		id, _ := req.Params.Meta["podwright/case"].(string)
		requester, _ := req.Params.Meta["podwright/requester"].(string)
		text, err := tool.Do(connectors.Serving(ctx, connectors.Served{Case: id, Requester: requester}), req.Params.Arguments)
		if err != nil {
			text = err.Error()
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil
	}
}

// Env wires the named system to the server over HTTP, as NAME=VALUE.
func (s *Server) Env(system string) []string {
	return []string{connectors.Variable(system, "URL") + "=" + s.URL, connectors.Variable(system, "TOKEN") + "=" + Token}
}

// Calls lists the calls that have reached a tool.
func (s *Server) Calls() []connectors.ToolCall {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Forget ends every session, as a restart would.
func (s *Server) Forget() {
	for session := range s.mcp.Sessions() {
		_ = session.Close()
	}
}

// Stop takes the HTTP side down.
func (s *Server) Stop() {
	s.http.CloseClientConnections()
	s.http.Close()
}
