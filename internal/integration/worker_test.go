//go:build integration

package integration

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

const sumOfNumbers = "SELECT sum(n)::bigint FROM numbers"

func serveWithWorkers(t *testing.T, flags ...string) (*server, *pgx.Conn) {
	t.Helper()
	s := serve(t, t.TempDir(), flags...)
	conn := s.connect()
	execute(t, conn, "CREATE TABLE numbers (n int); INSERT INTO numbers SELECT generate_series(1, 100000); CHECKPOINT; INSERT INTO numbers VALUES (-50000)")
	return s, conn
}

// listProcesses returns a field of those that ps selects.
func listProcesses(t *testing.T, arguments ...string) []string {
	t.Helper()
	listed, err := command(t, "ps", arguments...).Output()
	if _, foundNone := errors.AsType[*exec.ExitError](err); err != nil && !foundNone {
		t.Fatal(err)
	}
	return strings.Fields(string(listed))
}

// workers returns the ids of the server's subprocesses.
func (s *server) workers() (pids []int) {
	s.t.Helper()
	for pair := range slices.Chunk(listProcesses(s.t, "-A", "-o", "ppid=", "-o", "pid="), 2) {
		if pid, err := strconv.Atoi(pair[1]); err == nil && pair[0] == strconv.Itoa(s.cmd.Process.Pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func isRunning(t *testing.T, pid int) bool {
	state := listProcesses(t, "-o", "stat=", "-p", strconv.Itoa(pid))
	return len(state) > 0 && !strings.HasPrefix(state[0], "Z")
}

func signalAll(t *testing.T, pids []int, signal syscall.Signal) {
	t.Helper()
	for _, pid := range pids {
		if err := syscall.Kill(pid, signal); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWorkersAreReplaced(t *testing.T) {
	s, conn := serveWithWorkers(t, "--workers", "2")
	for range 3 {
		eventually(t, "both workers run", func() bool { return len(s.workers()) == 2 })
		signalAll(t, s.workers(), syscall.SIGKILL)
		expect(t, conn, 5e9, sumOfNumbers)
	}

	// A statement that has had rows cannot start again.
	eventually(t, "both workers run", func() bool { return len(s.workers()) == 2 })
	rows, err := conn.Query(t.Context(), "SELECT a.n, b.n FROM numbers a, numbers b")
	if err != nil || !rows.Next() {
		t.Fatal(err, rows.Err())
	}
	signalAll(t, s.workers(), syscall.SIGKILL)
	rows.Close()
	refusal(t, rows.Err(), "58000")
	expect(t, conn, 5e9, sumOfNumbers)
}

func TestWorkerKeepsToItsMemory(t *testing.T) {
	s, conn := serveWithWorkers(t, "--workers", "1", "--memory", "128MiB")
	_, err := conn.Exec(t.Context(), "SELECT max(length(repeat(n::text, 100000))) FROM numbers")
	refusal(t, err, "53200")
	expect(t, conn, 5e9, sumOfNumbers)
	// What can spill does so in the worker.
	expect(t, conn, 100001, "SELECT count(*) FROM (SELECT DISTINCT repeat(n::text, 200) FROM numbers) d")
	s.stop(syscall.SIGTERM)
}

func TestWorkersDieWithTheirServer(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		s, conn := serveWithWorkers(t, "--workers", "2")
		pids := s.workers()
		if len(pids) != 2 {
			t.Fatalf("the workers are %v", pids)
		}
		ended := make(chan error)
		go func() {
			_, err := conn.Exec(t.Context(), "SELECT count(*) FROM numbers a, numbers b, numbers c WHERE a.n + b.n + c.n = 0")
			ended <- err
		}()
		watcher := s.connect()
		eventually(t, "the query runs", func() bool { return scalar[int](t, watcher, "SELECT count(*) FROM terrace.queries") > 1 })
		s.stop(signal)
		if <-ended == nil {
			t.Error("the query has outlived its server")
		}
		eventually(t, "the workers are gone", func() bool { return !isRunning(t, pids[0]) && !isRunning(t, pids[1]) })
	}
}

func TestWorkersGetNoSecrets(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	t.Setenv("AWS_SECRET_ACCESS_KEY", password)
	s, conn := serveWithWorkers(t, "--workers", "1")
	expect(t, conn, 5e9, sumOfNumbers)
	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", s.workers()[0]))
	if err != nil || strings.Contains(string(environment), password) {
		t.Errorf("the worker has been given the password or the key: %v", err)
	}
	if output, err := command(t, binary, "worker", "{}").CombinedOutput(); err == nil || !strings.Contains(string(output), "only a server") {
		t.Errorf("a worker without a server: %v: %s", err, output)
	}
}

// A subprocess of a node reads segments that the node has never had, and does the
// share of a node that has died.
func testWorkersOnNodes(t *testing.T, c *cluster) {
	execute(t, c.grow(2, "--workers", "1").nodes[0].connect(), "CREATE TABLE numbers (n int)")
	writer, others := c.roles()
	admin, reader := writer.connect(), others[0].connect()
	execute(t, admin, "INSERT INTO numbers SELECT generate_series(1, 4000000)")
	execute(t, admin, "DELETE FROM numbers WHERE n = 2000000")
	expect(t, reader, 7, "SELECT n FROM numbers WHERE n = 7")
	expect(t, reader, 8e12, sumOfNumbers)
	pids := others[0].workers()
	others[0].stop(syscall.SIGKILL)
	expect(t, admin, 8e12, sumOfNumbers)
	if writer.metric("terrace_fragments_retried_total") == 0 {
		t.Error("no share was run again")
	}
	eventually(t, "the dead node's worker is gone", func() bool { return !isRunning(t, pids[0]) })
}
