package sqltest_test

import (
	"log/slog"
	"net"
	"regexp"
	"testing"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/sqltest"
)

// configuration is a way of running a script that must not change its answers.
type configuration struct {
	name string
	// setup runs before the script, and afterWrite after each statement that stores rows.
	setup, afterWrite string
	// twice repeats each query, so that it finds its plan in the cache.
	twice    bool
	extended bool
	portable bool
	// eager sends even small queries to the pool of cores.
	eager bool
}

var configurations = []configuration{
	{name: "memory"},
	{name: "flushed", afterWrite: "CHECKPOINT"},
	{name: "compacted", afterWrite: "VACUUM"},
	{name: "uncached", setup: "SET terrace.plan_cache = off"},
	{name: "twice", twice: true},
	{name: "binary", extended: true},
	{name: "portable", afterWrite: "CHECKPOINT", portable: true},
	{name: "eager", eager: true},
}

var (
	writeTag = regexp.MustCompile(`^(INSERT \d+|COPY) \d+$`)
	query    = regexp.MustCompile(`^(SELECT|VALUES|\()`)
)

func TestScripts(t *testing.T) {
	for _, config := range configurations {
		t.Run(config.name, func(t *testing.T) {
			if testing.Short() && !config.eager && config.afterWrite != "VACUUM" {
				t.Skip("a short run keeps to the configurations with the most concurrency")
			}
			kernel.UsePortable(config.portable)
			t.Cleanup(func() { kernel.UsePortable(false) })
			for path, script := range loadScripts(t) {
				t.Run(scriptName(path), func(t *testing.T) {
					t.Parallel()
					config.run(t, path, script)
				})
			}
		})
	}
}

func (c configuration) run(t *testing.T, path string, script sqltest.Script) {
	terrace := connectTerrace(t, c.eager)
	terrace.Extended = c.extended
	exec(t, terrace, c.setup)
	for _, s := range script {
		if !check(t, terrace, path, s) {
			continue
		}
		if c.twice && query.MatchString(s.SQL) {
			check(t, terrace, path, s)
		}
		if writeTag.MatchString(s.Answer[0]) {
			exec(t, terrace, c.afterWrite)
		}
	}
}

// connectTerrace connects to a new server that lasts as long as the test.
func connectTerrace(t *testing.T, eager bool) *sqltest.Client {
	t.Helper()
	const password = "secret"
	logger := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	engine, err := session.Open(session.Config{Dir: t.TempDir(), Logger: logger, Eager: eager})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := engine.InitPassword(func() (string, error) { return password, nil }); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := pgwire.NewServer(engine, pgwire.Config{})
	go server.Serve(listener)
	t.Cleanup(server.Close)
	url := "postgres://" + session.Superuser + ":" + password + "@" + listener.Addr().String() + "?sslmode=disable"
	return connect(t, url, session.DefaultDatabase)
}
