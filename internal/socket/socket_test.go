package socket

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"
)

func TestOnlyALoneAndPromptClientIsPolledFor(t *testing.T) {
	for name, c := range map[string]struct {
		alone, prompt func(request int) bool
		least, most   int
	}{
		"alone and prompt": {always, always, 9980, 10_000},
		"seldom late":      {always, func(i int) bool { return i%50 != 0 }, 9900, 10_000},
		"always late":      {always, func(int) bool { return false }, 1, 50},
		"beside a writer":  {func(i int) bool { return i%30 != 0 }, always, 9900, 10_000},
		"one of several":   {func(i int) bool { return i%10 != 0 }, always, 0, 0},
	} {
		var h habit
		polls := 0
		for request := range 10_000 {
			if h.expects(c.alone(request)) {
				polls++
				h.learn(c.prompt(request))
			}
		}
		if polls < c.least || polls > c.most {
			t.Errorf("%s: %d polls, want %d to %d", name, polls, c.least, c.most)
		}
	}
}

func always(int) bool { return true }

// pair returns the ends of a connection on which the next read after a write polls.
func pair(t *testing.T) (client, server net.Conn) {
	t.Helper()
	inner, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer inner.Close()
	if client, err = net.Dial("tcp", inner.Addr().String()); err == nil {
		server, err = new(Group).Join(inner, 2).Accept()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close(); server.Close() })
	for range loneRequests + 1 {
		relay(t, server, client, 0)
		relay(t, client, server, 0)
	}
	relay(t, server, client, 0)
	return client, server
}

// relay sends a byte, after a delay if there is one.
func relay(t *testing.T, from, to net.Conn, delay time.Duration) {
	t.Helper()
	send := func() { _, _ = from.Write([]byte{7}) }
	if delay > 0 {
		time.AfterFunc(delay, send)
	} else {
		send()
	}
	got := make([]byte, 2)
	_ = to.SetReadDeadline(time.Now().Add(time.Minute))
	if n, err := to.Read(got); n != 1 || got[0] != 7 {
		t.Fatalf("got %v, %v", got[:n], err)
	}
}

func TestALateRequestWakesAConnectionThatHasPolled(t *testing.T) {
	client, server := pair(t)
	relay(t, client, server, 100*pollTime)
}

func TestTheRestOfARequestWakesItToo(t *testing.T) {
	client, server := pair(t)
	relay(t, client, server, 0)
	relay(t, client, server, 100*pollTime)
}

func TestAPollSeesTheEndAndTheDeadline(t *testing.T) {
	client, server := pair(t)
	client.Close()
	if _, err := server.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("after a close: %v", err)
	}
	_, server = pair(t)
	_ = server.SetReadDeadline(time.Now())
	if _, err := server.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("after the deadline: %v", err)
	}
}
