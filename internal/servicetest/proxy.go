package servicetest

import (
	"net"
	"sync"
	"testing"
)

// fault is what a Proxy does to its connections.
type fault int

const (
	none fault = iota
	cut
	blackHole
	holdAnswers
	dropAnswer
)

// Proxy passes TCP connections on to one address. It has one fault at a time, and any
// goroutine may change it.
type Proxy struct {
	// Address is the HOST:PORT to connect to.
	Address string
	running sync.WaitGroup

	mu      sync.Mutex
	changed sync.Cond
	target  string
	fault   fault
	links   map[*link]bool
}

// link is a client's connection, and the one made for it.
type link struct{ client, server net.Conn }

// NewProxy returns a proxy without a fault, which closes with the test.
func NewProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", host+":0")
	check(t, err)
	p := &Proxy{Address: listener.Addr().String(), target: target, links: map[*link]bool{}}
	p.changed.L = &p.mu
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.running.Go(func() { p.serve(client) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		p.Cut()
		p.running.Wait()
	})
	return p
}

// SetTarget sends new connections to another address. With "" they fail.
func (p *Proxy) SetTarget(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = target
}

// Cut breaks every connection, and each new one. What was held is lost.
func (p *Proxy) Cut() { p.set(cut) }

// BlackHole lets nothing through, and closes nothing. As on a network that heals, what was
// held arrives after Restore, even if its sender has given up.
func (p *Proxy) BlackHole() { p.set(blackHole) }

// HoldAnswers is a BlackHole for only what the target sends. A Cut then drops those answers.
func (p *Proxy) HoldAnswers() { p.set(holdAnswers) }

// DropAnswer breaks the next connection on which the target sends, and is then over.
func (p *Proxy) DropAnswer() { p.set(dropAnswer) }

// Restore ends the fault.
func (p *Proxy) Restore() { p.set(none) }

func (p *Proxy) set(f fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault = f
	if f == cut {
		for l := range p.links {
			p.drop(l)
		}
	}
	p.changed.Broadcast()
}

// drop needs the lock.
func (p *Proxy) drop(l *link) {
	l.client.Close()
	l.server.Close()
	delete(p.links, l)
}

func (p *Proxy) serve(client net.Conn) {
	p.mu.Lock()
	target := p.target
	p.mu.Unlock()
	server, err := net.Dial("tcp", target)
	if err != nil {
		client.Close()
		return
	}
	l := &link{client, server}
	p.mu.Lock()
	if p.links[l] = true; p.fault == cut {
		p.drop(l)
	}
	p.mu.Unlock()

	var directions sync.WaitGroup
	directions.Go(func() { p.pass(l, server, client) })
	p.pass(l, client, server)
	directions.Wait()
	p.mu.Lock()
	p.drop(l)
	p.mu.Unlock()
}

// pass copies one direction of a link. Its end is held like its bytes.
func (p *Proxy) pass(l *link, from, to net.Conn) {
	defer to.(*net.TCPConn).CloseWrite() //nolint:errcheck // It fails only on a broken connection.
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if !p.admit(l, from == l.server, n) || err != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			from.Close()
			return
		}
	}
}

// admit waits while the fault holds n bytes back, and reports whether they may then go on.
func (p *Proxy) admit(l *link, answer bool, n int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.links[l] && (p.fault == blackHole || p.fault == holdAnswers && answer) {
		p.changed.Wait()
	}
	if p.links[l] && p.fault == dropAnswer && answer && n > 0 {
		p.fault = none
		p.drop(l)
	}
	return p.links[l]
}
