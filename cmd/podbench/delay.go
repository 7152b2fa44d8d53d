package main

import (
	"bytes"
	"net"
	"net/url"
	"strings"
	"sync"
	"time"
)

const oneWay = 10 * time.Millisecond

// A delayer is a proxy that holds all bytes for oneWay in each direction. Like a
// long wire, it does not limit how many are on their way.
type delayer struct {
	listener net.Listener
	target   string
}

func newDelayer(databaseURL string) (*delayer, error) {
	u, err := url.Parse(databaseURL)
	if err != nil {
		return nil, err
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d := &delayer{l, u.Host}
	go func() {
		for {
			client, err := l.Accept()
			if err != nil {
				return
			}
			go d.connect(client)
		}
	}()
	return d, nil
}

// route gives the same login by way of the proxy.
func (d *delayer) route(databaseURL string) string {
	return strings.Replace(databaseURL, d.target, d.listener.Addr().String(), 1)
}

func (d *delayer) close() { _ = d.listener.Close() }

func (d *delayer) connect(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", d.target)
	if err != nil {
		return
	}
	var both sync.WaitGroup
	both.Go(func() { relay(client, server) })
	both.Go(func() { relay(server, client) })
	both.Wait()
}

type packet struct {
	data []byte
	due  time.Time
}

func relay(from, to net.Conn) {
	defer to.Close()
	wire := make(chan packet, 1024)
	go func() {
		defer close(wire)
		buf := make([]byte, 64<<10)
		for {
			n, err := from.Read(buf)
			if err != nil {
				return
			}
			wire <- packet{bytes.Clone(buf[:n]), time.Now().Add(oneWay)}
		}
	}()
	for p := range wire {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.data) // the other direction's reader meets the same fault, and closes from
	}
}

func direct(databaseURL string) string { return databaseURL }
