package servicetest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// PostgresPassword is the password of the user postgres.
const PostgresPassword = "source-secret"

// nobody runs the server when the test is root's, which PostgreSQL refuses to be.
const nobody = 65534

// Postgres is a PostgreSQL with wal_level = logical. Kill is its immediate shutdown,
// after which it recovers as from a crash.
type Postgres struct {
	*Process
	// Address is the HOST:PORT for clients, without TLS.
	Address string
}

// StartPostgres starts an empty PostgreSQL and waits until it takes connections.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	dir, err := os.MkdirTemp("", "terrace-postgres-") //nolint:usetesting // No other user can enter a test's own folder.
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	var user *syscall.SysProcAttr
	if os.Geteuid() == 0 {
		user = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		check(t, os.Chown(dir, nobody, nobody))
	}
	check(t, os.WriteFile(filepath.Join(dir, "password"), []byte(PostgresPassword), 0o644))
	initdb := exec.Command("initdb", "-D", "data", "-U", "postgres", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--locale=C", "--no-sync")
	initdb.Dir, initdb.SysProcAttr = dir, user
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	// It finds its files by the name that it is run with.
	program, err := exec.LookPath("postgres")
	check(t, err)
	port := FreePorts(t, 1)[0]
	s := &Postgres{Address: host + ":" + port}
	s.Process = &Process{t: t, dir: dir, probe: s.probe, user: user, kill: syscall.SIGQUIT, args: []string{
		program, "-D", "data", "-h", host, "-p", port, "-k", "", "-c", "wal_level=logical", "-c", "fsync=off",
		"-c", "max_replication_slots=40", "-c", "max_wal_senders=40",
	}}
	s.start()
	return s
}

// PostgresURL returns the URL of a database at an address: a Postgres's or a Proxy's.
func PostgresURL(address, database string) string {
	return "postgres://postgres:" + PostgresPassword + "@" + address + "/" + database + "?sslmode=disable"
}

func (s *Postgres) probe(ctx context.Context) error {
	conn, err := pgconn.Connect(ctx, PostgresURL(s.Address, "postgres"))
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

// Shut is a fast shutdown, which waits until each subscriber has confirmed all that it was sent.
func (s *Postgres) Shut() {
	check(s.t, s.cmd.Process.Signal(syscall.SIGINT))
	<-s.exited
}
