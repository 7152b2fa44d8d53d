//go:build linux

package survival

import (
	"bytes"
	"encoding/hex"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// A proxy carries connections on loopback, and can cut them.
type proxy struct {
	addr, target string
	// committed, if set, is asked before the answer to a commit is passed on.
	committed func(spot) error
	open      sync.Map // of each client's *net.TCPConn
}

func newProxy(t *testing.T, target string, committed func(spot) error) *proxy {
	l := listen(t)
	p := &proxy{addr: l.Addr().String(), target: target, committed: committed}
	go func() {
		for {
			client, err := l.Accept()
			if err != nil {
				return
			}
			go p.carry(client)
		}
	}()
	return p
}

func listen(t *testing.T) net.Listener {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// cut resets every connection, and returns how many there were.
func (p *proxy) cut() (n int) {
	for key := range p.open.Range {
		conn := key.(*net.TCPConn)
		_, _ = conn.SetLinger(0), conn.Close()
		n++
	}
	return n
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(b []byte) (int, error) { return f(b) }

func (p *proxy) carry(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	defer server.Close()
	p.open.Store(client, nil)
	defer p.open.Delete(client)
	var awaited atomic.Pointer[[]spot]
	go func() {
		defer server.Close()
		var recent []byte // an entry may be split between two reads
		_, _ = io.Copy(writerFunc(func(b []byte) (int, error) {
			recent = append(recent[max(0, len(recent)-64):], b...)
			if spots := commitsIn(recent); p.committed != nil && spots != nil {
				awaited.Store(&spots)
			}
			return server.Write(b)
		}), client)
	}()
	_, _ = io.Copy(writerFunc(func(b []byte) (int, error) {
		if spots := awaited.Swap(nil); spots != nil {
			for _, at := range *spots {
				if err := p.committed(at); err != nil {
					return 0, err
				}
			}
		}
		return client.Write(b)
	}), server)
}

// commitsIn knows a commit by the ledger's lines in it, which travel as they are or in hex.
func commitsIn(sent []byte) (spots []spot) {
	for at, kind := range map[spot]string{opened: "opened", intended: "sending", issued: "issued"} {
		mark := []byte(`"kind":"` + kind + `"`)
		if bytes.Contains(sent, mark) || bytes.Contains(sent, hex.AppendEncode(nil, mark)) {
			spots = append(spots, at)
		}
	}
	return spots
}
