package mcptest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const relayFlag = "-mcptest-relay"

// A Child is a process that was started with Command.
type Child struct {
	PID       int
	Args, Env []string // Args are those added after Command
}

// Main must come first in the TestMain of a package that uses Command. In a
// child it relays stdio to the server, and does not return.
func Main() {
	if len(os.Args) < 3 || os.Args[1] != relayFlag {
		return
	}
	conn, err := net.Dial("tcp", os.Args[2])
	if err == nil {
		err = json.NewEncoder(conn).Encode(Child{os.Getpid(), os.Args[3:], os.Environ()})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	done := make(chan struct{})
	for to, from := range map[io.Writer]io.Reader{conn: os.Stdin, os.Stdout: conn} {
		go func() {
			_, _ = io.Copy(to, from)
			done <- struct{}{}
		}()
	}
	<-done
	os.Exit(0)
}

// Command is a command line that serves the tools over stdio.
func (s *Server) Command() string {
	self, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go s.relayed(conn)
		}
	}()
	return fmt.Sprintf("%q %s %s", self, relayFlag, l.Addr())
}

func (s *Server) relayed(conn net.Conn) {
	defer conn.Close()
	in := bufio.NewReader(conn)
	var child Child
	if line, err := in.ReadBytes('\n'); err != nil || json.Unmarshal(line, &child) != nil {
		return
	}
	s.mu.Lock()
	s.kids = append(s.kids, child)
	s.mu.Unlock()
	_ = s.mcp.Run(s.t.Context(), &sdk.IOTransport{Reader: io.NopCloser(in), Writer: conn})
}

// Children lists the processes that have connected.
func (s *Server) Children() []Child {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.kids)
}
