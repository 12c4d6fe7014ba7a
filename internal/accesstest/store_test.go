package accesstest

import (
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/httpapi"
	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/session/nodetest"
	"github.com/terrace/terrace/internal/tenant/login"
)

const (
	superuser = session.Superuser
	password  = "secret"
)

var (
	//go:embed testdata/store.sql
	storeSQL string
	//go:embed testdata/shop.sql
	shopSQL string
	//go:embed testdata/state.sql
	stateSQL string

	silent = slog.New(slog.DiscardHandler)
)

// store is an engine that serves on loopback, with the roles and objects of testdata.
type store struct {
	t                 *testing.T
	pg, http, backups string
	web               *http.Client
	// conns has a connection for each role that has asked for one.
	conns map[string]*pgconn.PgConn
	// operator prepares and inspects. The victim is an idle session of viewer's.
	operator, victim *pgconn.PgConn
	verifier         string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oneMachine(t *testing.T) *session.Engine {
	engine, err := session.Open(session.Config{Dir: t.TempDir(), Logger: silent})
	check(t, err)
	t.Cleanup(func() { check(t, engine.Close()) })
	return engine
}

// awayFromWriter returns a node that forwards its writes to another.
func awayFromWriter(t *testing.T) *session.Engine {
	cluster := nodetest.New(t)
	serve(t, cluster.Start(session.Config{}).Engine).must("CHECKPOINT")
	return cluster.Start(session.Config{}).Engine
}

func serve(t *testing.T, engine *session.Engine) *store {
	check(t, engine.InitPassword(func() (string, error) { return password, nil }))
	pg, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	web, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	wire, api := pgwire.NewServer(engine, pgwire.Config{Logger: silent}), httpapi.NewServer(engine, httpapi.Config{Logger: silent})
	go wire.Serve(pg)
	go func() { _ = api.Serve(web) }()
	s := &store{
		t: t, pg: pg.Addr().String(), http: web.Addr().String(), backups: t.TempDir(),
		web: &http.Client{Transport: new(http.Transport)}, conns: map[string]*pgconn.PgConn{},
	}
	t.Cleanup(func() {
		s.web.CloseIdleConnections()
		api.Close()
		wire.Close()
	})
	s.operator = s.mustConnect(superuser)
	return s
}

func newStore(t *testing.T, engine *session.Engine) *store {
	s := serve(t, engine)
	s.verifier = quickVerifier(t)
	for _, role := range roles {
		if role != superuser {
			s.must("CREATE USER " + role)
		}
		s.must("ALTER ROLE " + role + " PASSWORD '{verifier}'")
	}
	for line := range strings.Lines(storeSQL) {
		s.must(line)
	}
	s.must(rebuild)
	s.must("BACKUP TO '{backups}'")
	s.victim = s.mustConnect("viewer")
	return s
}

// quickVerifier takes one round to check, since the command logs in for each cell.
func quickVerifier(t *testing.T) string {
	c, err := login.Derive(password, scram.KeyFactors{Salt: "sixteen bytes ..", Iters: 1})
	check(t, err)
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$1:%s$%s:%s", encode([]byte(c.Salt)), encode(c.StoredKey), encode(c.ServerKey))
}

func (s *store) url(role string) string {
	return "postgres://" + role + ":" + password + "@" + s.pg + "/main?sslmode=disable"
}

func (s *store) connect(role string) (*pgconn.PgConn, error) {
	conn, err := pgconn.Connect(s.t.Context(), s.url(role))
	if err == nil {
		s.t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(s.t.Context())) })
	}
	return conn, err
}

func (s *store) mustConnect(role string) *pgconn.PgConn {
	conn, err := s.connect(role)
	check(s.t, err)
	return conn
}

// fill replaces the names in braces.
func (s *store) fill(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	pairs := []string{rebuild, shopSQL, "{address}", s.pg, "{backups}", s.backups, "{verifier}", s.verifier}
	if s.victim != nil {
		pairs = append(pairs, "{victim}", strconv.Itoa(int(s.victim.PID())))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (s *store) must(sql string) {
	s.t.Helper()
	if a := exchange(s.t, s.operator, simpleQuery(s.fill(sql)), ""); a.code != "" {
		s.t.Fatalf("%s: %v", sql, a)
	}
}

// state describes the rows, the catalog, the roles and the backups.
func (s *store) state() string {
	state := exchange(s.t, s.operator, simpleQuery(stateSQL), "")
	if state.code != "" {
		s.t.Fatal(state)
	}
	// A table may be gone, which its error then tells.
	rows := exchange(s.t, s.operator, simpleQuery("SELECT last_value, is_called FROM shop.tickets; TABLE shop.items ORDER BY id; TABLE shop.orders ORDER BY id"), "")
	backups, err := os.ReadDir(s.backups)
	check(s.t, err)
	return fmt.Sprint(state, rows, len(backups))
}
