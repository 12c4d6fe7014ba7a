package servicetest

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"
)

// pair returns a proxy and both ends of a connection through it.
func pair(t *testing.T) (p *Proxy, client, server net.Conn) {
	listener, err := net.Listen("tcp", host+":0")
	check(t, err)
	defer listener.Close()
	p = NewProxy(t, listener.Addr().String())
	client, err = net.Dial("tcp", p.Address)
	check(t, err)
	server, err = listener.Accept()
	check(t, err)
	t.Cleanup(func() { _ = errors.Join(client.Close(), server.Close()) })
	return p, client, server
}

const (
	silence = "silence"
	end     = "the end"
)

func send(t *testing.T, conn net.Conn, text string) {
	t.Helper()
	_, err := conn.Write([]byte(text))
	check(t, err)
}

func receive(t *testing.T, conn net.Conn, want string) {
	t.Helper()
	wait := time.Minute
	if want == silence {
		wait = 30 * time.Millisecond
	}
	check(t, conn.SetReadDeadline(time.Now().Add(wait)))
	buffer := make([]byte, 16)
	n, err := conn.Read(buffer)
	got := string(buffer[:n])
	if errors.Is(err, os.ErrDeadlineExceeded) {
		got = silence
	} else if err != nil {
		got = end
	}
	if got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestBlackHoleDeliversLate(t *testing.T) {
	p, client, server := pair(t)
	p.BlackHole()
	send(t, client, "request")
	client.Close()
	receive(t, server, silence)
	p.Restore()
	receive(t, server, "request")
	receive(t, server, end)
}

func TestCutDropsHeldAnswers(t *testing.T) {
	p, client, server := pair(t)
	p.HoldAnswers()
	send(t, client, "request")
	receive(t, server, "request")
	send(t, server, "answer")
	receive(t, client, silence)
	p.Cut()
	receive(t, client, end)
	receive(t, server, end)
}

func TestDropAnswer(t *testing.T) {
	p, client, server := pair(t)
	send(t, server, "greeting")
	receive(t, client, "greeting")
	p.DropAnswer()
	send(t, client, "request")
	receive(t, server, "request")
	send(t, server, "answer")
	receive(t, client, end)
}
