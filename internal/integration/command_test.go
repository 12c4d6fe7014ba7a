//go:build integration

package integration

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestHealth(t *testing.T) {
	response, err := http.Get("http://" + serve(t, t.TempDir()).http + "/healthz")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Error(response.Status)
	}
}

func TestDemo(t *testing.T) {
	scratch := t.TempDir()
	cmd := command(t, binary, "demo")
	cmd.Env = append(cmd.Env, "TERRACE_PASSWORD=", "TMPDIR="+scratch)
	s := start(t, cmd)
	url := s.await(`psql (postgres://\S+)\n`)
	if got := psql(t, url, "SELECT count(*) > 100000 AS filled FROM orders o JOIN products p ON p.id = o.product;"); got != "filled\nt\n(1 row)\n" {
		t.Errorf("psql wrote %s", got)
	}
	conn := connect(t, url)
	const revenue = "SELECT sum(total)::text FROM orders"
	for before := scalar[string](t, conn, revenue); scalar[string](t, conn, revenue) == before; {
		time.Sleep(10 * time.Millisecond)
	}
	s.stop(syscall.SIGINT)
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v behind: %v", left, err)
	}
}

func TestOneProcessOwnsADirectory(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, dir)
	for _, arguments := range [][]string{append([]string{"serve", "--data", dir}, anyPorts...), {"sql", "--data", dir, "-c", "SELECT 1"}} {
		cmd := command(t, binary, arguments...)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "another process") {
			t.Errorf("%v: %v: %s", arguments, cmd.ProcessState, output)
		}
	}
	expect(t, s.connect(), 1, "SELECT 1")
}

func TestSignalStopsABusyServer(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		dir := t.TempDir()
		s := serve(t, dir)
		idle, busy := s.connect(), s.connect()
		running := busy.PgConn().Exec(t.Context(), endless)
		execute(t, idle, "CREATE TABLE t (n int)")
		execute(t, idle, "INSERT INTO t VALUES (1), (2)")
		s.stop(signal)
		refusal(t, running.Close(), "57P01")
		expect(t, serve(t, dir).connect(), 3, "SELECT sum(n) FROM t")
	}
}

func TestSQLCommand(t *testing.T) {
	dir := t.TempDir()
	check := func(status int, want string, arguments ...string) {
		t.Helper()
		cmd := command(t, binary, append([]string{"sql", "--format", "csv"}, arguments...)...)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), want) {
			t.Errorf("%v: %v: %s", arguments, cmd.ProcessState, output)
		}
	}
	check(0, "", "--data", dir, "-c", "CREATE TABLE t (n int, s text); INSERT INTO t VALUES (1, 'a,b')")
	check(0, "n,s\n1,\"a,b\"\n", "--data", dir, "-c", "SELECT * FROM t")
	url := serve(t, dir).url()
	check(1, "division by zero", "--url", url, "-c", "SELECT n / 0 FROM t; INSERT INTO t VALUES (2)")
	check(0, "count\n1\n", "--url", url, "-c", "SELECT count(*) FROM t")
}
