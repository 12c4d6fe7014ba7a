//go:build integration

package integration

import (
	"net"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/servicetest"
)

// The locks of a transaction must not outlast the node that its client is on.
func testTwinDiesWithItsBroker(t *testing.T, c *cluster) {
	execute(t, c.grow(3).nodes[0].connect(), "CREATE TABLE paused (n int); CREATE TABLE cut (n int)")
	writer, others := c.roles()
	paused, cut, conn := others[0].connect(), others[1].connect(), writer.connect()
	execute(t, paused, "BEGIN; INSERT INTO paused VALUES (1)")
	execute(t, cut, "BEGIN; INSERT INTO cut VALUES (1)")

	others[0].signal(syscall.SIGSTOP)
	others[1].links((*servicetest.Proxy).BlackHole)
	writer.fromPeers.BlackHole()
	execute(t, conn, "SET lock_timeout = '20s'; INSERT INTO paused VALUES (2); INSERT INTO cut VALUES (2)")
	writer.fromPeers.Restore()
	others[1].links((*servicetest.Proxy).Restore)
	others[0].signal(syscall.SIGCONT)

	for table, lost := range map[string]*pgx.Conn{"paused": paused, "cut": cut} {
		_, err := lost.Exec(t.Context(), "INSERT INTO "+table+" VALUES (4)")
		refusal(t, err, "40001")
		execute(t, lost, "ROLLBACK")
		execute(t, lost, "INSERT INTO "+table+" VALUES ($1)", 8)
		expect(t, conn, 10, "SELECT sum(n) FROM "+table)
	}
}

// A balancer may send a cancel request to any node. Here the statement runs on a third.
func testCancelAtAnotherNode(t *testing.T, c *cluster) {
	execute(t, c.grow(3).nodes[0].connect(), "CREATE TABLE t (n bigint)")
	_, others := c.roles()
	busy, watcher := others[0].connect().PgConn(), others[1].connect()
	running := busy.Exec(t.Context(), "INSERT INTO t "+endless)
	eventually(t, "the other node sees the statement", func() bool {
		return scalar[int](t, watcher, "SELECT count(*) FROM terrace.queries WHERE pid = $1", busy.PID()) == 1
	})
	socket, err := net.Dial("tcp", others[1].pg)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	frontend := pgproto3.NewFrontend(socket, socket)
	frontend.Send(&pgproto3.CancelRequest{ProcessID: busy.PID(), SecretKey: busy.SecretKey()})
	if err := frontend.Flush(); err != nil {
		t.Fatal(err)
	}
	refusal(t, running.Close(), "57014")
	execute(t, watcher, "INSERT INTO t VALUES (1)")
}
