package sqltest_test

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/sqltest"
)

// patience turns a statement that hangs into a failure that names it.
const patience = 2 * time.Minute

// loadScripts yields the scripts in testdata with their paths.
func loadScripts(t *testing.T) iter.Seq2[string, sqltest.Script] {
	return func(yield func(string, sqltest.Script) bool) {
		paths, err := filepath.Glob("testdata/*.sql")
		if err != nil || len(paths) == 0 {
			t.Fatalf("no scripts: %v", err)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			script, err := sqltest.Parse(string(text))
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			if !yield(path, script) {
				return
			}
		}
	}
}

func scriptName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".sql") }

func connect(t *testing.T, url, database string) *sqltest.Client {
	t.Helper()
	client, err := sqltest.Connect(t.Context(), url, database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// exec runs SQL that must succeed. It also works while the test cleans up.
func exec(t *testing.T, client *sqltest.Client, sql string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
	defer cancel()
	if err := client.Exec(ctx, sql); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

func run(t *testing.T, client *sqltest.Client, s sqltest.Statement) sqltest.Outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	outcome, err := client.Run(ctx, s)
	if err != nil {
		t.Fatalf("line %d: %s: %v", s.Line, s.SQL, err)
	}
	return outcome
}

// check runs a statement and reports whether it gave its expected answer.
func check(t *testing.T, client *sqltest.Client, path string, s sqltest.Statement) bool {
	t.Helper()
	got := run(t, client, s)
	if !slices.Equal(got.Answer, s.Answer) {
		t.Errorf("%s:%d:\n%s\n-- got\n%s\n-- want\n%s", path, s.Line, s.SQL, got, strings.Join(s.Answer, "\n"))
		return false
	}
	return true
}
