package workload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terrace/terrace/bench/system"
)

// desk is the tables of a help desk. A row follows from its id.
type desk struct {
	tickets int64
	dir     string
	// brackets are those of an array, in the file that a system is given.
	brackets string
}

// deskTable is one of those tables, and how its rows are made.
type deskTable struct {
	name, columns string
	rows          int64
	appendRow     func(dst []byte, id int64) []byte
}

func (d desk) tables() []deskTable {
	return []deskTable{
		{"accounts", `id int PRIMARY KEY, name text NOT NULL, plan text NOT NULL, country text, signed_up date NOT NULL, seats int NOT NULL,
			monthly_fee numeric(10,2), settings jsonb NOT NULL`, d.accounts(), appendAccount},
		{"agents", "id int PRIMARY KEY, manager int, name text NOT NULL, team text NOT NULL, hourly numeric(6,2) NOT NULL", d.agents(), appendAgent},
		{"rates", "id int PRIMARY KEY, currency text NOT NULL, valid_from date NOT NULL, valid_to date NOT NULL, rate numeric(10,4) NOT NULL",
			int64(len(currencies)) * deskWeeks, appendRate},
		{"charges", `id bigint PRIMARY KEY, account int NOT NULL, charged_on date NOT NULL, amount numeric(12,2) NOT NULL, currency text NOT NULL,
			reference text NOT NULL`, d.tickets / 2, d.appendCharge},
		{"tickets", `id bigint PRIMARY KEY, account int NOT NULL, agent int, opened_at timestamp NOT NULL, closed_at timestamp, status text NOT NULL,
			priority smallint, channel text NOT NULL, requester text NOT NULL, subject text NOT NULL, body text NOT NULL, tags text[],
			details jsonb NOT NULL, worked interval, sentiment float8, latitude float8 NOT NULL, longitude float8 NOT NULL,
			refund numeric(10,2), rating smallint`, d.tickets, d.appendTicket},
	}
}

// deskChanges come just before the queries. Making them twice changes no answer.
var deskChanges = []string{
	"DELETE FROM tickets WHERE id % 53 = 0",
	"DELETE FROM charges WHERE id % 101 = 0",
	"UPDATE tickets SET status = 'escalated', priority = 1 WHERE id % 199 = 0",
	"UPDATE charges SET amount = 0 WHERE id % 307 = 0",
	"UPDATE accounts SET plan = 'frozen' WHERE id % 89 = 0",
}

// Desk measures queries that between them use each family of function and operator,
// through each door of Terrace that is given.
func (b *Bench) Desk(ctx context.Context) error {
	if slices.ContainsFunc(b.Systems, func(s system.System) bool { return s.Kind() == system.ClickHouse }) {
		return errors.New("desk has no spelling for ClickHouse")
	}
	queries, err := chosen(deskQueries(), b.Queries)
	if err != nil {
		return err
	}
	if err := b.load(ctx, desk{tickets: b.Tickets, dir: b.Dir}); err != nil {
		return err
	}
	err = b.each(ctx, func(_ int, _ system.Kind, conn system.Conn) error { return system.Exec(ctx, conn, deskChanges...) })
	if err != nil {
		return err
	}
	doors := *b
	if b.HTTP != nil {
		doors.Systems = append(doors.Systems, named{b.HTTP, "HTTP"})
	}
	if b.Command != nil {
		doors.Systems = append(doors.Systems, named{b.Command, "Command"})
	}
	return doors.timeQueries(ctx, fmt.Sprint(b.Tickets, " tickets"), queries)
}

// named is a system under another heading.
type named struct {
	system.System
	kind system.Kind
}

func (n named) Kind() system.Kind { return n.kind }

func (d desk) identity() (name, size string) { return "desk", fmt.Sprint(d.tickets) }

func (d desk) load(ctx context.Context, kind system.Kind, conn system.Conn) error {
	document := "jsonb"
	if d.brackets = "{}"; kind == system.DuckDB {
		document, d.brackets = "json", "[]"
	}
	for _, t := range d.tables() {
		path := filepath.Join(d.dir, fmt.Sprintf("desk-%s-%d.csv", t.name, d.tickets))
		err := errors.Join(writeLines(t.rows, t.appendRow)(path),
			system.Exec(ctx, conn, "DROP TABLE IF EXISTS "+t.name, "CREATE TABLE "+t.name+" ("+strings.ReplaceAll(t.columns, "jsonb", document)+")"))
		if err == nil {
			err = conn.Load(ctx, t.name, path)
		}
		if err := errors.Join(err, os.Remove(path)); err != nil {
			return err
		}
		if err := system.Exec(ctx, conn, afterLoad(kind, t.name)...); err != nil {
			return err
		}
	}
	return nil
}
