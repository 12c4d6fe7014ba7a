package sqltest_test

import (
	"crypto/rand"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/sqltest"
)

var rewrite = flag.Bool("rewrite", false, "replace the answers in testdata with PostgreSQL's")

// TestOracle checks that the scripts' answers are PostgreSQL's. It goes through
// both protocols, which also tests the runner.
func TestOracle(t *testing.T) {
	for path, script := range loadScripts(t) {
		t.Run(scriptName(path), func(t *testing.T) {
			if *rewrite {
				rewriteScript(t, path, script)
			}
			for _, extended := range []bool{false, true} {
				oracle := connectOracle(t)
				oracle.Extended = extended
				for _, s := range script {
					if s, ok := s.ForPostgres(); ok {
						check(t, oracle, path, s)
					}
				}
			}
		})
	}
}

func rewriteScript(t *testing.T, path string, script sqltest.Script) {
	oracle := connectOracle(t)
	for i, s := range script {
		if s, ok := s.ForPostgres(); ok {
			script[i].Answer = run(t, oracle, s).Answer
		}
	}
	if err := os.WriteFile(path, []byte(script.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// connectOracle connects to a new PostgreSQL database that lasts as long as the test.
// Like Terrace, it sorts text by bytes and changes case by Unicode.
func connectOracle(t *testing.T) *sqltest.Client {
	t.Helper()
	url := os.Getenv("TERRACE_TEST_POSTGRES")
	if url == "" {
		t.Skip("TERRACE_TEST_POSTGRES is not set")
	}
	name := "terrace_test_" + strings.ToLower(rand.Text())
	admin := connect(t, url, "")
	exec(t, admin, "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C' LOCALE_PROVIDER builtin BUILTIN_LOCALE 'C.UTF-8'")
	t.Cleanup(func() { exec(t, admin, "DROP DATABASE "+name+" WITH (FORCE)") })
	oracle := connect(t, url, name)
	exec(t, oracle, "SET jit = off")
	return oracle
}
