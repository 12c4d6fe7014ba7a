//go:build integration

package integration

import (
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// restored holds the statements that must answer alike before a dump and after its restore.
const restored = `
SET TimeZone = 'UTC';
TABLE users ORDER BY id;
TABLE orders ORDER BY id;
TABLE billing.invoices ORDER BY number;
TABLE log_all;
TABLE spending ORDER BY id;
TABLE invitations;
SELECT description FROM pg_description WHERE objoid >= 16384 AND description <> 'Notes a visit' ORDER BY description COLLATE "C";
SELECT indexname FROM pg_indexes WHERE schemaname IN ('public', 'billing') ORDER BY 1;
INSERT INTO users (email) VALUES ('new@example.org') RETURNING id, role, country, tags, scores, profile, wakes;
INSERT INTO orders (user_id, net) VALUES (currval('users_id_seq'), 10) RETURNING *;
INSERT INTO billing.invoices (line) VALUES (1) RETURNING *;
INSERT INTO users (email, role) VALUES ('new@example.org', 'guest');
INSERT INTO billing.drafts VALUES (1, 1);
DELETE FROM users WHERE id = 2;
SELECT count(*), (SELECT count(invited_by) FROM users) FROM orders;
SET ROLE :reader;
SET app.user_id = 3;
SELECT count(*), max(email) FROM orders JOIN users ON users.id = user_id;
SELECT token FROM users;
`

func TestPlainDumpRestores(t *testing.T) {
	oracle, err := url.Parse(os.Getenv("TERRACE_TEST_POSTGRES"))
	if err != nil || oracle.Port() == "" {
		t.Skip("TERRACE_TEST_POSTGRES is not set to a URL")
	}
	terrace, err := url.Parse(serve(t, t.TempDir()).url())
	if err != nil {
		t.Fatal(err)
	}
	admin, name := connect(t, oracle.String()), "dump_"+strings.ToLower(rand.Text())
	for _, create := range []string{"CREATE DATABASE ", "CREATE ROLE "} {
		execute(t, admin, create+name)
	}
	defer execute(t, admin, "DROP ROLE "+name)
	defer execute(t, admin, "DROP DATABASE "+name+" WITH (FORCE)")
	oracle.Path = "/" + name
	from, to, dump := target{t, *oracle}, target{t, *terrace}, filepath.Join(t.TempDir(), "dump.sql")
	from.run("psql", "-X", "-v", "ON_ERROR_STOP=1", "-v", "reader="+name, "-f", "testdata/dump.sql")
	from.run("pg_dump", "--file", dump)

	// A dump names its owners, but does not create them.
	to.run("psql", "-X", "-c", "CREATE ROLE "+name, "-c", "CREATE ROLE "+oracle.User.Username())
	var refused []string
	for _, match := range regexp.MustCompile(`ERROR:  (.*)`).FindAllStringSubmatch(to.run("psql", "-X", "-v", "VERBOSITY=verbose", "-f", dump), -1) {
		refused = append(refused, match[1])
	}
	lacking := []string{
		"ALTER DOMAIN", "ALTER FUNCTION", "ALTER MATERIALIZED VIEW", "ALTER STATISTICS", "ALTER TABLE ... ATTACH PARTITION",
		"COMMENT ON FUNCTION", "CREATE DOMAIN", "CREATE FUNCTION", "CREATE MATERIALIZED VIEW", "CREATE STATISTICS",
		"CREATE TABLE ... PARTITION BY", "CREATE TRIGGER", "REFRESH MATERIALIZED VIEW", "a composite type",
	}
	for i, feature := range lacking {
		lacking[i] = "0A000: " + feature + " is not supported"
	}
	// What was not created cannot be given its owner.
	lacking = append(lacking, `42704: type "public.pair" does not exist`, `42P01: relation "public.log" does not exist`)
	if slices.Sort(refused); !slices.Equal(refused, lacking) {
		t.Errorf("the restore's errors are\n%s", strings.Join(refused, "\n"))
	}

	const preamble = "\\set VERBOSITY sqlstate\n\\set reader "
	if got, want := psql(t, terrace.String(), preamble+name+restored), psql(t, oracle.String(), preamble+name+restored); got != want {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		t.Errorf("after %q, got %.300q, want %.300q", got[max(0, same-100):same], got[same:], want[same:])
	}
}
