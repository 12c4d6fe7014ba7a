//go:build integration

package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/terrace/terrace/internal/servicetest"
)

// followLimit is how long a feed gets to reach the state that a test waits for.
const followLimit = 30 * time.Second

// follower is a database of Terrace's, and one of PostgreSQL's with the same name for it to follow.
type follower struct {
	t           *testing.T
	name        string
	source, own *pgx.Conn
	// address is where Terrace reaches the source.
	address string
}

func newFollower(t *testing.T, pg *servicetest.Postgres, s *server, name string) *follower {
	execute(t, connect(t, servicetest.PostgresURL(pg.Address, "postgres")), "CREATE DATABASE "+name)
	execute(t, s.connect(), "CREATE DATABASE "+name)
	f := &follower{t: t, name: name, address: pg.Address}
	f.source, f.own = connect(t, servicetest.PostgresURL(pg.Address, name)+"&timezone=UTC"), connect(t, f.urlOn(s))
	return f
}

func (f *follower) urlOn(s *server) string { return strings.TrimSuffix(s.url(), "main") + f.name }

// change runs statements on the source, as one transaction.
func (f *follower) change(sql string) {
	f.t.Helper()
	execute(f.t, f.source, sql)
}

// subscribe follows the publication p, with a slot that has the database's name.
func (f *follower) subscribe(checkInterval string) {
	f.t.Helper()
	execute(f.t, f.own, fmt.Sprintf("CREATE SUBSCRIPTION s CONNECTION '%s' PUBLICATION p WITH (slot_name = '%s', check_interval = '%s')",
		servicetest.PostgresURL(f.address, f.name), f.name, checkInterval))
}

func (f *follower) alter(how string) {
	f.t.Helper()
	execute(f.t, f.own, "ALTER SUBSCRIPTION s "+how)
}

// lines returns the rows of a query as text, sorted, or else its error.
func (f *follower) lines(conn *pgx.Conn, sql string) (lines []string) {
	result := conn.PgConn().ExecParams(f.t.Context(), sql, nil, nil, nil, nil).Read()
	if result.Err != nil {
		return []string{result.Err.Error()}
	}
	for _, row := range result.Rows {
		fields := make([]string, len(row))
		for i, field := range row {
			if fields[i] = string(field); field == nil {
				fields[i] = `\N`
			}
		}
		lines = append(lines, strings.Join(fields, "|"))
	}
	slices.Sort(lines)
	return lines
}

// await waits until a query gives some lines.
func (f *follower) await(conn *pgx.Conn, sql string, want ...string) {
	f.t.Helper()
	for limit := time.Now().Add(followLimit); ; time.Sleep(10 * time.Millisecond) {
		got := f.lines(conn, sql)
		if slices.Equal(got, want) {
			return
		} else if time.Now().After(limit) {
			f.t.Fatalf("%s gives %d rows, want %d\n got %.200q\nwant %.200q\n%q\n%q", sql, len(got), len(want), got[:min(9, len(got))], want[:min(9, len(want))],
				f.lines(f.own, "SELECT * FROM terrace.subscriptions"), f.lines(f.own, "SELECT * FROM terrace.subscription_tables"))
		}
	}
}

// equal waits until each of some tables has the rows that it has on the source.
func (f *follower) equal(tables ...string) {
	f.t.Helper()
	for _, table := range tables {
		f.await(f.own, "SELECT * FROM "+table, f.lines(f.source, "SELECT * FROM "+table)...)
	}
}

// states waits until the tables, in the order of their names, have states such as "t|stale".
func (f *follower) states(want ...string) {
	f.t.Helper()
	f.await(f.own, "SELECT table_name, state FROM terrace.subscription_tables", want...)
}

// pauses waits until the feed has stopped with an error that has some text.
func (f *follower) pauses(text string) {
	f.t.Helper()
	f.await(f.own, "SELECT state, error LIKE '%"+text+"%' FROM terrace.subscriptions", "paused|t")
}
