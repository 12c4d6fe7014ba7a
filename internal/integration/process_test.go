//go:build integration

package integration

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	password = "secret"
	// patience turns a hang into a failure.
	patience = 2 * time.Minute
)

// binary is the path of the built command.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "terrace-integration-")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(dir, "terrace")
	build := exec.Command("go", "build", "-pgo=off", "-o", binary, "../../cmd/terrace")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err = build.Run(); err == nil {
		m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

// command returns a command that knows the password and ends with the test.
func command(t *testing.T, name string, arguments ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), patience+time.Duration(*nemesisRounds)*longestRound)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, arguments...)
	cmd.Env = append(os.Environ(), "TERRACE_PASSWORD="+password, "PGPASSWORD="+password, "PGTZ=UTC")
	return cmd
}

// server is a running terrace process.
type server struct {
	t   *testing.T
	cmd *exec.Cmd
	// log is the file that takes all its output.
	log string
	// exited is closed once the process has ended.
	exited   chan struct{}
	pg, http string
}

var anyPorts = []string{"--pg", "127.0.0.1:0", "--http", "127.0.0.1:0"}

func serve(t *testing.T, dir string, flags ...string) *server {
	t.Helper()
	return start(t, command(t, binary, append([]string{"serve", "--data", dir}, flags...)...))
}

// start runs a serving command on free ports and waits until it listens.
func start(t *testing.T, cmd *exec.Cmd) *server {
	t.Helper()
	cmd.Args = append(cmd.Args, anyPorts...)
	return launch(t, cmd).listening()
}

func (s *server) listening() *server {
	s.t.Helper()
	s.pg, s.http = s.await(`postgres: +(\S+)\n`), s.await(`http: +(\S+)\n`)
	return s
}

func launch(t *testing.T, cmd *exec.Cmd) *server {
	t.Helper()
	s := &server{t: t, cmd: cmd, log: filepath.Join(t.TempDir(), "output"), exited: make(chan struct{})}
	output, err := os.Create(s.log)
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // stop reads the exit status.
		close(s.exited)
	}()
	t.Cleanup(func() {
		<-s.exited
		if t.Failed() {
			t.Logf("the server wrote:\n%s", s.output())
		}
	})
	return s
}

func (s *server) output() []byte {
	text, err := os.ReadFile(s.log)
	if err != nil {
		s.t.Fatal(err)
	}
	return text
}

// await waits for output that matches a pattern, and returns its first group.
func (s *server) await(pattern string) string {
	s.t.Helper()
	for wanted := regexp.MustCompile(pattern); ; {
		if match := wanted.FindSubmatch(s.output()); match != nil {
			return string(match[1])
		}
		select {
		case <-s.exited:
			s.t.Fatalf("the server ended without printing %s", pattern)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// stop sends a signal and waits. Any but SIGKILL must end the process with status 0.
func (s *server) stop(signal syscall.Signal) {
	s.t.Helper()
	if err := s.cmd.Process.Signal(signal); err != nil {
		s.t.Fatal(err)
	}
	<-s.exited
	if signal != syscall.SIGKILL && !s.cmd.ProcessState.Success() {
		s.t.Fatalf("after %v: %v", signal, s.cmd.ProcessState)
	}
}

func (s *server) url() string { return "postgres://admin:" + password + "@" + s.pg + "/main" }

func (s *server) connect() *pgx.Conn {
	s.t.Helper()
	return connect(s.t, s.url())
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return conn
}

func execute(t *testing.T, conn *pgx.Conn, sql string, arguments ...any) {
	t.Helper()
	if _, err := conn.Exec(t.Context(), sql, arguments...); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

// scalar returns the one value of a query.
func scalar[T any](t *testing.T, conn *pgx.Conn, sql string, arguments ...any) (value T) {
	t.Helper()
	if err := conn.QueryRow(t.Context(), sql, arguments...).Scan(&value); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return value
}

// expect checks the one value of a query.
func expect[T comparable](t *testing.T, conn *pgx.Conn, want T, sql string, arguments ...any) {
	t.Helper()
	if got := scalar[T](t, conn, sql, arguments...); got != want {
		t.Errorf("%s gave %v, want %v", sql, got, want)
	}
}

// refusal checks that err is the server's, with a SQLSTATE, and returns where it arose.
func refusal(t *testing.T, err error, code string) (where string) {
	t.Helper()
	refused, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || refused.Code != code {
		t.Fatalf("got %v, want SQLSTATE %s", err, code)
	}
	return refused.Where
}
