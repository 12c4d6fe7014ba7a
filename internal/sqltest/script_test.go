package sqltest

import (
	"slices"
	"testing"
)

const sample = `-- A comment.
CREATE TABLE t (a int)
  /*terrace*/ WITH (upsert = true);
--> CREATE TABLE

-- @positions
COPY t FROM STDIN;
1;
\.
--> COPY 1
/*terrace*/ CHECKPOINT;
INSERT INTO t VALUES (1) /*postgres ON CONFLICT DO NOTHING*/;
`

func TestParse(t *testing.T) {
	script, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	if got := script.String(); got != sample {
		t.Errorf("written back as:\n%s", got)
	}
	if s := script[1]; s.Line != 7 || s.Data != "1;\n" || !s.Positions || !slices.Equal(s.Answer, []string{"COPY 1"}) {
		t.Errorf("the COPY is %+v", s)
	}
	var sent []string
	for _, s := range script {
		if s, ok := s.ForPostgres(); ok {
			sent = append(sent, s.SQL)
		}
	}
	want := []string{"CREATE TABLE t (a int)\n  ", "COPY t FROM STDIN", "INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING"}
	if !slices.Equal(sent, want) {
		t.Errorf("PostgreSQL is sent %q", sent)
	}
}

func TestParseRefusesUnfinishedScripts(t *testing.T) {
	for _, text := range []string{"SELECT 1", "COPY t FROM STDIN;\n1\n", "SELECT 1;\n-- Nothing follows.\n"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) gave no error", text)
		}
	}
}

func TestOrderedAt(t *testing.T) {
	for sql, want := range map[string]bool{
		"SELECT a FROM t order by a":                    true,
		"(SELECT ')' FROM t) ORDER\n BY 1":              true,
		"SELECT a FROM (SELECT a FROM t ORDER BY a) s":  false,
		`SELECT 'ORDER BY' AS "ORDER BY", border byway`: false,
	} {
		if got := orderedAt(sql, 0); got != want {
			t.Errorf("orderedAt(%q) = %v", sql, got)
		}
	}
}
