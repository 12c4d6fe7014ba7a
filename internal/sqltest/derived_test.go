package sqltest_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/sqltest"
)

const documents = `CREATE TABLE e (id int PRIMARY KEY, doc jsonb, raw json);
	INSERT INTO e SELECT i, d, d FROM (
		SELECT i, jsonb_build_object('k', 'v' || i % 5, 'n', i, 'u', jsonb_build_object('name', 'secret number ' || i))
		FROM generate_series(1, 5000) i) s(i, d)`

// parsing runs a query of one value, and returns how many documents this process parsed for it.
func parsing(t *testing.T, client *sqltest.Client, sql, want string) int64 {
	t.Helper()
	before := scan.Parsed()
	if got := run(t, client, sqltest.Statement{SQL: sql}).Answer; !slices.Equal(got[1:], []string{want}) {
		t.Fatalf("%s gives %q, want %s", sql, got, want)
	}
	return scan.Parsed() - before
}

func TestSecondQueryParsesNothing(t *testing.T) {
	queries := [][4]string{
		{`SELECT count(*) FROM e WHERE doc ->> 'k' = 'v1'`, "1000", `SELECT count(*) FROM e WHERE doc ->> 'k' > 'v1'`, "3000"},
		{`SELECT count(DISTINCT doc #>> '{u,name}') FROM e`, "5000", `SELECT count(*) FROM (SELECT FROM e GROUP BY doc #>> '{u,name}') s`, "5000"},
		{`SELECT sum((doc ->> 'n')::int) FROM e`, "12502500", `SELECT count(*) FROM e WHERE (doc ->> 'n')::int <= 7`, "7"},
		{`SELECT count(*) FROM e WHERE doc @> '{"k": "v1"}'`, "1000", `SELECT count(*) FROM e WHERE doc @> '{"k": "none"}'`, "0"},
		{`SELECT max(raw ->> 'k') FROM e`, "v4", `SELECT min(raw ->> 'k') FROM e`, "v0"},
	}
	for _, c := range configurations {
		if !slices.Contains([]string{"memory", "flushed", "workers", "flushed workers", "spread", "cluster"}, c.name) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			client := c.connect(t)
			exec(t, client, documents)
			exec(t, client, c.afterWrite)
			for _, q := range queries {
				if first, second := parsing(t, client, q[0], q[1]), parsing(t, client, q[2], q[3]); first == 0 || second != 0 {
					t.Errorf("%s parses %d documents, and then %s parses %d", q[0], first, q[2], second)
				}
			}
		})
	}
}

func TestPreparedKeys(t *testing.T) {
	url := configuration{}.start(t)
	exec(t, connect(t, url, ""), documents)
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	for i, c := range []struct {
		key, value string
		want       int
	}{{"k", "v1", 1000}, {"n", "7", 1}, {"k", "7", 0}, {"n", "8", 1}} {
		before, got := scan.Parsed(), 0
		err := conn.QueryRow(t.Context(), "SELECT count(*) FROM e WHERE doc ->> $1 = $2", c.key, c.value).Scan(&got)
		if parsed := scan.Parsed() - before; err != nil || got != c.want || (parsed == 0) != (i >= 2) {
			t.Errorf("%v: got %d, %v, and parsed %d documents", c, got, err, parsed)
		}
	}
}

// derivedFiles returns the contents of those in a data directory.
func derivedFiles(t *testing.T, dir string) (files [][]byte) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.Contains(filepath.Base(path), ".derived.") {
			var data []byte
			data, err = os.ReadFile(path)
			files = append(files, data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestDerivedFiles(t *testing.T) {
	dir := t.TempDir()
	engine, err := session.Open(session.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = engine.Close() })
	client := connect(t, serve(t, engine), "")
	exec(t, client, documents)
	exec(t, client, "CHECKPOINT")

	const favourite = "SELECT count(doc -> 'u' ->> 'name') FROM e"
	parsing(t, client, favourite, "5000")
	for i := range 100 {
		parsing(t, client, fmt.Sprintf("SELECT count(doc ->> 'key %d') FROM e", i), "0")
		if parsed := parsing(t, client, favourite, "5000"); parsed > 0 {
			t.Fatalf("%d other keys have displaced one that is in use", i+1)
		}
	}
	if n := len(derivedFiles(t, dir)); n > 32 {
		t.Errorf("a segment has %d derived columns", n)
	}
	if parsed := parsing(t, client, "SELECT doc ->> 'k' FROM e WHERE id = 6", "v1"); parsed != 1 {
		t.Errorf("one row's field took %d documents", parsed)
	}

	hasSecret := func(data []byte) bool { return bytes.Contains(data, []byte("secret number 4321")) }
	if !slices.ContainsFunc(derivedFiles(t, dir), hasSecret) {
		t.Fatal("no file has the field")
	}
	exec(t, client, "DELETE FROM e WHERE id = 4321")
	exec(t, client, "VACUUM FULL")
	if slices.ContainsFunc(derivedFiles(t, dir), hasSecret) {
		t.Error("a deleted row's field outlasts VACUUM FULL")
	}
}
