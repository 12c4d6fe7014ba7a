package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
)

const schema = `
CREATE TABLE orders (id int PRIMARY KEY, total numeric(8,2) DEFAULT 0, "Placed At" date) WITH (upsert = true);
COMMENT ON COLUMN orders.total IS 'with tax';
CREATE INDEX ON orders (total);
CREATE VIEW large AS SELECT id
FROM orders WHERE total > 100;
CREATE SCHEMA shop;
CREATE TABLE shop."O'Ne.il" (only_here int)`

// open returns a shell on a store that has the schema, and all that it prints.
func open(t *testing.T) (*Shell, *strings.Builder) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	engine, err := session.Open(session.Config{Dir: t.TempDir(), Memory: 256 << 20, Cores: 1})
	must(err)
	server := pgwire.NewServer(engine, pgwire.Config{})
	t.Cleanup(func() { server.Close(); must(engine.Close()) })
	config, err := client.PipeConfig(server)
	must(err)
	out := new(strings.Builder)
	c, err := client.New(out, out, "table")
	must(err)
	must(c.Connect(t.Context(), config))
	must(c.Conn.Exec(t.Context(), schema).Close())
	must(c.Conn.Exec(t.Context(), `CREATE DATABASE "Other"`).Close())
	return New(c), out
}

func TestCommands(t *testing.T) {
	sh, out := open(t)
	loop := filepath.Join(t.TempDir(), "loop.sql")
	if err := os.WriteFile(loop, []byte("VALUES (41);\n\\i "+loop), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ script, want string }{
		{`\d Orders;`, `Table public.orders
 column    | type         | nullable | default | comment
-----------+--------------+----------+---------+----------
 id        | integer      | not null |         | 
 total     | numeric(8,2) |          | 0       | with tax
 Placed At | date         |          |         | 
(3 rows)
Options:
    upsert=true
Constraints:
    orders_pkey PRIMARY KEY (id)
Indexes:
    CREATE INDEX orders_total_idx ON public.orders USING btree (total)
`},
		{`\d+ l*`, "Query:\n    SELECT id\n    FROM orders WHERE total > 100\n"},
		{`\d shop."O'Ne.il"`, "only_here"},
		{`\d "O'Ne.il"`, "no table or view matches"},
		{`\d a.b.c`, "too many dots"},
		{`\d`, " shop   | O'Ne.il | table | admin\n(3 rows)"},
		{`\dt public.*`, " public | orders | table | admin\n(1 row)"},
		{`\dv`, " public | large | view | admin\n(1 row)"},
		{`\dv terrace.q?eries`, "(1 row)"},
		{`\dn`, " shop   | admin\n(2 rows)"},
		{`\df date_bin`, "timestamp with time zone"},
		{`\du admin`, "(1 row)"},
		{`\l`, " Other | admin\n main  | admin\n(2 rows)"},
		{"\\x\nSELECT 1 AS a, '日\n' AS bcd;\\x off", "-[ RECORD 1 ]\na   | 1\nbcd | 日\\n\n(1 row)\nExpanded display is off."},
		{"\\timing on\nCHECKPOINT;\\timing", "CHECKPOINT\nTime: "},
		{`\timing 1`, "give on or off"},
		{"\n\\dx", `test:2: there is no command \dx`},
		{`\?`, `\timing [on|off]`},
		{"VALUES (1);\\q\nnonsense", "(1 row)\n<nil>"},
		{`\i ` + loop, "includes itself"},
		{`\c missing`, "3D000"},
		{"BEGIN;\\c", "a transaction is open"},
		{"ROLLBACK;\\c \"Other\"\nSELECT current_database();", " Other\n(1 row)"},
	} {
		out.Reset()
		fmt.Fprint(out, sh.RunScript(t.Context(), strings.NewReader(c.script), "test"))
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.script, out, c.want)
		}
	}
}

func TestCompletion(t *testing.T) {
	sh, _ := open(t)
	for text, want := range map[string]string{
		"se|":                                  "select set",
		"SELECT 1; Ins|":                       "INSERT",
		"SELECT * FROM |":                      "information_schema. large orders pg_catalog. public. shop. terrace.",
		"SELECT * FROM pg_cla|":                "pg_class",
		"SELECT * FROM shop.|":                 `"O'Ne.il"`,
		"SELECT * FROM orders WHE|":            "WHEN WHERE",
		"SELECT * FROM orders WHERE |":         `"Placed At" id total`,
		"SELECT pla| FROM orders":              `"Placed At" placing`,
		`SELECT * FROM orders WHERE "Pl|`:      `"Placed At"`,
		"SELECT o.| FROM large l, orders AS o": `"Placed At" id total`,
		"SELECT large.|; TABLE orders":         "id",
		"SELECT only_|":                        "only_here",
		"SELECT only_| FROM orders":            "",
		"SELECT 1+date_tr|":                    "date_trunc(",
		"SELECT date_rec|":                     "",
		"SELECT 1::bigi|":                      "bigint",
		"SET statement_t|":                     "statement_timeout",
		"DROP DATABASE o|":                     `"Other"`,
		"SELECT 'tot|":                         "",
		"SELECT 1 -- tot|":                     "",
		"SELECT ';' /* ' */, tota|":            "total",
		`\ti|`:                                 `\timing`,
		"\\x\n\\d ord|":                        "orders",
	} {
		before, after, _ := strings.Cut(text, "|")
		word, choices := sh.complete(t.Context(), before, after)
		if got := strings.Join(choices, " "); got != want || !strings.HasSuffix(before, word) {
			t.Errorf("%s: got %q for %q, want %q", text, got, word, want)
		}
	}
}

func TestIsFinished(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, "-- a": true, "a; -- b": true, "Quit;": true, `\d 'a`: true, "a;\n\\x": true, "COPY t FROM STDIN;\nit's\n\\.": true,
		"a": false, "a; b": false, "a ';": false, "a -- ;": false, "/* ;": false, "COPY t FROM STDIN;\n\\.\na": false,
	} {
		if isFinished(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

// FuzzTyping gives any text to all that reads it before the server does.
func FuzzTyping(f *testing.F) {
	f.Add("SELECT \"a.b\".c /* ' */", " FROM t; \\d x")
	f.Fuzz(func(t *testing.T, before, after string) {
		isFinished(before + after)
		expressionsOf(before)
		if p, ok := placeOf(before, after); ok {
			if p.sources(); !strings.HasSuffix(before, p.word) {
				t.Errorf("%q does not end with %q", before, p.word)
			}
		}
	})
}
