package cli

import (
	"strings"
	"testing"
)

// terrace runs the command to its end, and returns both of its outputs as one.
func terrace(t *testing.T, stdin string, args ...string) (int, string) {
	t.Helper()
	var out strings.Builder
	return Run(t.Context(), args, strings.NewReader(stdin), &out, &out), out.String()
}

func TestSQL(t *testing.T) {
	dir := t.TempDir()
	const all = "SELECT * FROM t ORDER BY a"
	for _, c := range []struct {
		args   []string
		stdin  string
		status int
		want   string
	}{
		{[]string{"-c", "CREATE TABLE t (a int PRIMARY KEY, b text)"}, "", 0, "CREATE TABLE\n"},
		{[]string{"-c", "COPY t FROM STDIN (FORMAT csv)"}, "1,\"x,\n\x1b\"\n20,\n", 0, "COPY 2\n"},
		{nil, "COPY t FROM STDIN; SELECT 1 AS one;\n3\t日本;\n4\t\n\\.\n-- end", 0, "COPY 2\n one\n-----\n   1\n(1 row)\n"},
		{[]string{"-c", all}, "", 0, "  a | b\n----+----------\n  1 | x,\\n\\x1b\n  3 | 日本;\n  4 | \n 20 | \n(4 rows)\n"},
		{[]string{"-c", all, "--format", "csv"}, "", 0, "a,b\n1,\"x,\n\x1b\"\n3,日本;\n4,\"\"\n20,\n"},
		{[]string{"-c", all + " LIMIT 0", "--format", "csv"}, "", 0, "a,b\n"},
		{
			[]string{"-c", all + " LIMIT 2", "-c", all + " LIMIT 0; SELECT true AS t, NULL AS n, 'NaN'::float8 AS f, '-inf'::float8 AS i, 1e30::float8 AS e, '[1]'::jsonb AS j, ARRAY['a b', NULL] AS a", "--format", "json"}, "", 0,
			`[{"a":1,"b":"x,\n\u001b"},` + "\n" + ` {"a":3,"b":"日本;"}]` + "\n[]\n" + `[{"t":true,"n":null,"f":"NaN","i":"-Infinity","e":1e+30,"j":[1],"a":["a b",null]}]` + "\n",
		},
		{[]string{"-c", "COPY (" + all + " LIMIT 1) TO STDOUT"}, "", 0, "1\tx,\\n\x1b\n"},
		{
			nil, "\nSELECT '日本',\n  '日本', missing;\nSELECT 2;", 1,
			"stdin:3: ERROR:  column \"missing\" does not exist (SQLSTATE 42703)\nLINE 3:   '日本', missing;\n                  ^\n",
		},
		{
			[]string{"-c", "COPY t FROM STDIN"}, "\x1b\tx\n" + strings.Repeat("5\tx\n", 3_000_000), 1,
			"ERROR:  invalid input syntax for type integer: \"\\x1b\" (SQLSTATE 22P02)\nCONTEXT:  COPY t, line 1, column a: \"\\x1b\"\n",
		},
		{[]string{"-d", "missing"}, "", 1, "FATAL:  database \"missing\" does not exist (SQLSTATE 3D000)\n"},
		{[]string{"--format", "xml"}, "", 1, "terrace: --format must be table, csv, json or parquet, not \"xml\"\n"},
	} {
		status, got := terrace(t, c.stdin, append([]string{"sql", "--data", dir}, c.args...)...)
		if status != c.status || got != c.want {
			t.Errorf("%q: status %d\n got %q\nwant %q", c.args, status, got, c.want)
		}
	}
}

func TestURLNeedsHost(t *testing.T) {
	for _, url := range []string{"postgres://admin:secret@/main", "127.0.0.1:5433", "main"} {
		if _, err := urlConfig(url); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}
