package sqltest_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"log/slog"
	"net"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/session/nodetest"
	"github.com/terrace/terrace/internal/sqltest"
	"github.com/terrace/terrace/internal/worker/workertest"
)

// configuration is a way of running a script that must not change its answers.
type configuration struct {
	name string
	// setup runs before the script, and afterWrite after each statement that may have changed a table.
	setup, afterWrite string
	// twice repeats each query, so that it finds its plan in the cache.
	twice    bool
	extended bool
	portable bool
	// eager sends even small queries to the pool of cores.
	eager bool
	// spill makes every operator spill that can.
	spill bool
	// shuffled switches optimizer rules off and scrambles costs, anew for each statement.
	shuffled bool
	// workers runs scans in a subprocess.
	workers bool
	// spread divides even the smallest scans between two nodes, and follower connects
	// to the one of two that is not the writer.
	spread, follower bool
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
	{name: "spilled", spill: true},
	{name: "shuffled", shuffled: true},
	{name: "workers", workers: true, twice: true},
	{name: "flushed workers", workers: true, afterWrite: "CHECKPOINT"},
	{name: "spread", spread: true, afterWrite: "CHECKPOINT"},
	{name: "cluster", follower: true},
}

func TestMain(m *testing.M) { workertest.Main(m) }

var everywhere = flag.Bool("everywhere", false, "run each script in every configuration, not in a sample of them")

// takes reports whether a script runs in the configuration at an index. The sample is
// the plain one and a third of the others, which -seed chooses. A short run keeps to
// a third of those with the most concurrency.
func takes(index int, script string) bool {
	c, drawn := configurations[index], (uint64(crc32.ChecksumIEEE([]byte(script)))+*seed+uint64(index))%3 == 0
	if testing.Short() {
		return drawn && (c.eager || c.spread || c.afterWrite == "VACUUM")
	}
	return *everywhere || index == 0 || drawn
}

func TestScripts(t *testing.T) {
	for i, config := range configurations {
		t.Run(config.name, func(t *testing.T) {
			kernel.UsePortable(config.portable)
			t.Cleanup(func() { kernel.UsePortable(false) })
			for path, script := range loadScripts(t) {
				if !takes(i, path) {
					continue
				}
				t.Run(scriptName(path), func(t *testing.T) {
					t.Parallel()
					config.run(t, path, script)
				})
			}
		})
	}
}

func (c configuration) run(t *testing.T, path string, script sqltest.Script) {
	// The script may take on a role that cannot run afterWrite.
	url := c.start(t)
	terrace, admin := c.join(t, url), connect(t, url, "")
	for _, s := range script {
		c.shuffle(t, terrace, uint64(s.Line))
		passed := check(t, terrace, path, s)
		switch {
		case !s.IsQuery() && !terrace.InTransaction():
			exec(t, admin, c.afterWrite)
		case s.IsQuery() && passed && c.twice && !strings.HasPrefix(s.Answer[0], "ERROR"):
			check(t, terrace, path, s)
		}
	}
}

func (c configuration) shuffle(t *testing.T, terrace *sqltest.Client, step uint64) {
	if c.shuffled && !terrace.InTransaction() {
		exec(t, terrace, fmt.Sprint("SET terrace.optimizer_seed = ", *seed*1000+step))
	}
}

// connect connects to a new server in this configuration.
func (c configuration) connect(t *testing.T) *sqltest.Client {
	t.Helper()
	return c.join(t, c.start(t))
}

func (c configuration) join(t *testing.T, url string) *sqltest.Client {
	t.Helper()
	terrace := connect(t, url, "")
	terrace.Extended = c.extended
	exec(t, terrace, c.setup)
	return terrace
}

// open returns a new engine that lasts as long as the test.
func (c configuration) open(t *testing.T) *session.Engine {
	t.Helper()
	logger := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	config := session.Config{Logger: logger, Eager: c.eager, Spill: c.spill}
	if c.spread || c.follower {
		config.Workers.SpreadAll = c.spread
		cluster := nodetest.New(t)
		writer := cluster.Start(config)
		exec(t, connect(t, serve(t, writer.Engine), ""), "CHECKPOINT")
		if other := cluster.Start(config); c.follower {
			return other.Engine
		}
		return writer.Engine
	}
	if config.Dir = t.TempDir(); c.workers {
		config.Workers = workertest.Config(t, 1)
	}
	engine, err := session.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	return engine
}

// start returns the URL of a new server that lasts as long as the test.
func (c configuration) start(t *testing.T) string {
	t.Helper()
	return serve(t, c.open(t))
}

func serve(t *testing.T, engine *session.Engine) string {
	t.Helper()
	const password = "secret"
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
	return "postgres://" + session.Superuser + ":" + password + "@" + listener.Addr().String() + "/" + session.DefaultDatabase + "?sslmode=disable"
}
