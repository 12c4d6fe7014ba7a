package cli

import (
	"context"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/ingest/load"
)

var seconds = regexp.MustCompile(` in [0-9.]+ s`)

func TestLoad(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.csv": "id,note\n1,first\n2,second\n", "b.json": `[{"NOTE": "again", "id": 2}]`,
		"bad.csv": "id,note\n8,fine\nnine,bad\n" + strings.Repeat("10,more\n", 100_000),
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args, stdin string
		status      int
		want        string
	}{
		{"--key id t a.csv b.json -", "note\tid\nthird\t3\n", 0,
			"NOTICE:  rows have the same key, and the last of them wins: the table keeps 3 of 4\n" +
				"CREATE TABLE t (\n  id bigint,\n  note text,\n  PRIMARY KEY (id)\n) WITH (upsert = true);\nLoaded 4 rows into the new table t.\n"},
		{"--delimiter | --ignore-unknown t", "id|note|Extra\n4|a,b|x\n", 0,
			"NOTICE:  standard input: left out what the table has no column for: \"Extra\"\nLoaded 1 row into table t.\n"},
		{"t - bad.csv", "id\n7\n", 1,
			"ERROR:  invalid input syntax for type bigint: \"nine\" (SQLSTATE 22P02)\nCONTEXT:  bad.csv, line 3, column id: \"nine\"\n"},
		{"t a.csv missing.csv", "", 1, "terrace: open missing.csv: no such file or directory\n"},
		{"t .", "", 1, "terrace: . is a directory; name the files in it\n"},
	} {
		status, got := terrace(t, c.stdin, append([]string{"load", "--data", "data"}, strings.Fields(c.args)...)...)
		if got = seconds.ReplaceAllString(got, ""); status != c.status || got != c.want {
			t.Errorf("%s: status %d\n got %q\nwant %q", c.args, status, got, c.want)
		}
	}

	// An input that never ends, and an interrupt once some of it has been read.
	ctx, interrupt := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer w.Close()
	go func() {
		_, _ = io.WriteString(w, "id\n"+strings.Repeat("9\n", 100_000))
		interrupt()
	}()
	var out strings.Builder
	if status := Run(ctx, []string{"load", "--data", "data", "t"}, r, &out, &out); status != 1 || !strings.Contains(out.String(), "nothing was loaded") {
		t.Errorf("interrupted: status %d, %q", status, &out)
	}

	const want = "id,note\n1,first\n2,again\n3,third\n4,\"a,b\"\n"
	if _, got := terrace(t, "", "sql", "--data", "data", "--format", "csv", "-c", "TABLE t ORDER BY id"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLoadBarIsCleared(t *testing.T) {
	var out strings.Builder
	bar := loadBar{out: &out}
	bar.begin(load.Receiving, -1)(10)
	bar.begin(load.Loading, 10)(10)
	bar.end()
	if got := out.String(); !strings.Contains(got, "Receiving") || !strings.Contains(got, "Loading") || !strings.HasSuffix(got, " \r") {
		t.Errorf("got %q", got)
	}
}
