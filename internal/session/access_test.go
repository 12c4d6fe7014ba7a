package session

import (
	"reflect"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

func tryLogin(t testing.TB, e *Engine, database, role string, settings ...Setting) (c *conn, err error) {
	c = &conn{t: t}
	if c.Session, err = e.Connect(t.Context(), Login{Database: database, Role: role, Settings: settings, Client: c}); err == nil {
		t.Cleanup(c.Close)
	}
	return c, err
}

func logIn(t testing.TB, e *Engine, database, role string, settings ...Setting) *conn {
	t.Helper()
	c, err := tryLogin(t, e, database, role, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func refuseLogin(t *testing.T, e *Engine, code pgerr.Code, database, role string, settings ...Setting) {
	t.Helper()
	if _, err := tryLogin(t, e, database, role, settings...); !pgerr.Is(err, code) {
		t.Errorf("%s in %s: got %v, want %s", role, database, err, code)
	}
}

// script runs statements one by one, as those on roles must be.
func (c *conn) script(text string) {
	c.t.Helper()
	for statement := range strings.SplitSeq(text, ";") {
		c.must(statement)
	}
}

// sharedTable has one row for each of the tenants 1 and 2, which app may use.
const sharedTable = `CREATE USER app; GRANT CONNECT ON DATABASE main TO app;
	CREATE TABLE t (tenant int, id int, note text CHECK (note <> 'bad'), PRIMARY KEY (id)) WITH (upsert = true);
	INSERT INTO t VALUES (1, 1, 'one'), (2, 2, 'two'); GRANT ALL ON t TO app;
	ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON t USING (tenant = current_setting('terrace.tenant')::int)`

func tenantIs(name string) Setting { return Setting{Name: "terrace.tenant", Value: name} }

func TestConnect(t *testing.T) {
	admin := newConn(t)
	e := admin.engine
	admin.script("CREATE USER ann PASSWORD 'p'; CREATE USER bob; CREATE ROLE staff; CREATE DATABASE shop OWNER ann")
	refuseLogin(t, e, pgerr.InsufficientPrivilege, "shop", "bob")
	refuseLogin(t, e, pgerr.InsufficientPrivilege, "main", "ann")
	refuseLogin(t, e, pgerr.InvalidAuthorization, "shop", "staff")
	ann := logIn(t, e, "shop", "ann")
	ann.script("CREATE TABLE t (a int); CREATE SCHEMA s; GRANT CONNECT ON DATABASE shop TO staff; ALTER DATABASE shop SET timezone = 'Asia/Tokyo'")
	ann.expect("DROP DATABASE main", "42501", "BACKUP TO '/nowhere'", "42501", "CHECK STORE", "42501", "SET SESSION AUTHORIZATION admin", "42501")
	admin.must("GRANT staff TO bob")
	bob := logIn(t, e, "shop", "bob")
	bob.expect("SHOW timezone", "Asia/Tokyo; SHOW", "CREATE TABLE u (a int)", "42501", "ALTER DATABASE shop RESET ALL", "42501")
	ann.must("REVOKE TEMP ON DATABASE shop FROM PUBLIC")
	bob.expect("CREATE TEMP TABLE u (a int)", "42501", "CREATE TEMP VIEW u AS SELECT 1", "42501")
	bob.must("SET ROLE staff")
	admin.script("GRANT CONNECT ON DATABASE shop TO bob; REVOKE staff FROM bob")
	bob.expect("SELECT 1", "42501", "RESET ROLE", "RESET", "SELECT 1", "1; SELECT 1")
	ann.must("REVOKE CONNECT ON DATABASE shop FROM bob")
	bob.expect("SELECT 1", "42501")
	admin.expect("DROP ROLE ann", "2BP01", "DROP ROLE bob", "DROP ROLE")
	bob.expect("SELECT 1", "28000")

	valid := e.Credentials("ann")
	for _, option := range []string{"NOLOGIN", "LOGIN VALID UNTIL '2001-01-01'"} {
		if admin.must("ALTER ROLE ann " + option); reflect.DeepEqual(e.Credentials("ann"), valid) {
			t.Errorf("the password still works after %s", option)
		}
	}
}

func TestRevokeHoldsFromNextStatement(t *testing.T) {
	admin := newConn(t)
	admin.script(`CREATE USER ann; CREATE ROLE staff; GRANT CONNECT ON DATABASE main TO ann;
		CREATE TABLE t (a int); INSERT INTO t VALUES (1); GRANT SELECT ON t TO staff`)
	ann := logIn(t, admin.engine, "main", "ann")
	for _, c := range []struct{ begin, revoke, want string }{
		{"", "REVOKE staff FROM ann", "42501"},
		{"BEGIN", "REVOKE SELECT ON t FROM staff", "42501"},
		{"BEGIN ISOLATION LEVEL REPEATABLE READ", "REVOKE SELECT ON t FROM staff", "42501"},
		{"BEGIN ISOLATION LEVEL REPEATABLE READ", "GRANT INSERT ON t TO staff", "1; SELECT 1"},
		{"BEGIN ISOLATION LEVEL REPEATABLE READ", "ALTER TABLE t ENABLE ROW LEVEL SECURITY", "40001"},
	} {
		admin.script("GRANT staff TO ann; GRANT SELECT ON t TO staff")
		ann.must(c.begin)
		statement := ann.prepare("", "SELECT a FROM t")
		ann.bind("", statement)
		ann.execute("", 0, "1; SELECT 1")
		admin.must(c.revoke)
		ann.bind("", statement)
		ann.execute("", 0, c.want)
		ann.must("ROLLBACK")
	}
}

func TestSnapshotKeepsNoRights(t *testing.T) {
	for _, c := range []struct{ query, change, want string }{
		{"SELECT a FROM t, other", "REVOKE SELECT ON t FROM ann; DROP TABLE other", "42501"},
		{"SELECT a FROM t", "REVOKE SELECT ON t FROM ann; ALTER TABLE t RENAME a TO b", "42501"},
		{"SELECT a FROM t", "REVOKE SELECT ON t FROM ann; ALTER TABLE t RENAME TO u; CREATE TABLE t (a int); GRANT SELECT ON t TO ann", "42501"},
		{"SELECT a FROM t", "REVOKE USAGE ON SCHEMA public FROM PUBLIC", "42501"},
		{"SELECT a FROM t", "REVOKE SELECT ON t FROM ann; GRANT SELECT (a) ON t TO ann", "1; SELECT 1"},
		{"SELECT a FROM t", "DROP TABLE t CASCADE", "40001"},
		{"SELECT a FROM v", "CREATE OR REPLACE VIEW v AS SELECT a FROM t WHERE a > 1", "40001"},
		{"SELECT a FROM v", "ALTER VIEW v SET (security_invoker)", "40001"},
		{"SELECT a FROM v", "DROP VIEW v", "40001"},
		{"SELECT a FROM v", "ALTER TABLE t RENAME a TO b; ALTER VIEW v RENAME TO w", "1; SELECT 1"},
	} {
		admin := newConn(t)
		admin.script(`CREATE USER ann; GRANT CONNECT ON DATABASE main TO ann; CREATE TABLE t (a int); INSERT INTO t VALUES (1);
			CREATE TABLE other AS SELECT 1 AS x; CREATE VIEW v AS SELECT a FROM t; GRANT SELECT ON t, other, v TO ann`)
		ann := logIn(t, admin.engine, "main", "ann")
		ann.must("BEGIN ISOLATION LEVEL REPEATABLE READ")
		statement := ann.prepare("", c.query)
		ann.bind("", statement)
		ann.execute("", 0, "1; SELECT 1")
		admin.script(c.change)
		ann.bind("", statement)
		ann.execute("", 0, c.want)
	}
}

func TestPinnedTenant(t *testing.T) {
	admin := newConn(t)
	e := admin.engine
	admin.script(sharedTable + `; CREATE USER one CREATEROLE IN ROLE app; CREATE ROLE two IN ROLE app; GRANT two TO one WITH ADMIN OPTION;
		CREATE USER pool IN ROLE two; ALTER ROLE one SET terrace.tenant = '1'; ALTER ROLE two IN DATABASE main SET terrace.tenant = '2'`)
	refuseLogin(t, e, pgerr.InsufficientPrivilege, "main", "one", tenantIs("2"))
	one := logIn(t, e, "main", "one", tenantIs("1"))
	for _, c := range [][2]string{
		{"SET terrace.tenant = '2'", "42501"},
		{`SET "TERRACE.tenant" = ''`, "42501"},
		{"SELECT set_config('terrace.tenant', '2', true), note FROM t", "42501"},
		{"SELECT set_config('terrace.tenant', NULL, false)", "1; SELECT 1"},
		{"RESET terrace.tenant", "RESET"},
		{"RESET ALL", "RESET"},
		{"DISCARD ALL", "DISCARD ALL"},
		{"ALTER ROLE one SET terrace.tenant = '2'", "42501"},
		{"ALTER ROLE one IN DATABASE main SET terrace.tenant = '2'", "42501"},
		{"ALTER ROLE one RESET terrace.tenant", "42501"},
		{"ALTER ROLE two IN DATABASE main RESET terrace.tenant", "42501"},
		{"ALTER ROLE one RESET ALL", "ALTER ROLE"},
		{"SET ROLE app", "SET"},
		{"SET terrace.tenant = '2'", "42501"},
		{"ALTER ROLE app PASSWORD 'mine'", "42501"},
		{"ALTER ROLE app SET timezone = 'UTC'", "42501"},
		{"SET ROLE two", "SET"},
	} {
		one.expect(c[0], c[1], "SELECT note FROM t", "one; SELECT 1")
	}
	pool := logIn(t, e, "main", "pool", tenantIs("1"))
	pool.expect("SET ROLE two; SELECT note FROM t; RESET ROLE; SELECT note FROM t", "SET; two; SELECT 1; RESET; one; SELECT 1")
	admin.must("ALTER ROLE pool SET terrace.tenant = '2'")
	pool.expect("SELECT note FROM t", "two; SELECT 1")
}

func TestTenantsShareOnePlan(t *testing.T) {
	admin := newConn(t)
	admin.script(sharedTable)
	plans := admin.engine.plans
	logIn(t, admin.engine, "main", "app", tenantIs("1")).expect("SELECT note FROM t", "one; SELECT 1")
	before := plans.bytes
	logIn(t, admin.engine, "main", "app", tenantIs("2")).expect("SELECT note FROM t", "two; SELECT 1")
	if plans.bytes != before {
		t.Error("the second tenant made a plan of its own")
	}
}

func TestUpsertSparesHiddenRows(t *testing.T) {
	admin := newConn(t)
	admin.script(sharedTable + "; CREATE UNIQUE INDEX ON t (note)")
	app := logIn(t, admin.engine, "main", "app", tenantIs("1"))
	app.input = "1\t2\tmine\n"
	for _, c := range [][2]string{
		{"INSERT INTO t VALUES (1, 2, 'mine')", "42501"},
		{"COPY t FROM STDIN", "42501"},
		{"INSERT INTO t VALUES (1, 2, 'mine') ON CONFLICT (id) DO UPDATE SET tenant = 1, note = excluded.note", "42501"},
		{"INSERT INTO t VALUES (2, 3, 'bad')", "42501"},
		{"INSERT INTO t VALUES (1, 3, 'two')", "23505"},
		{"UPDATE t SET note = 'bad'", "23514"},
	} {
		if app.expect(c[0], c[1]); app.err != nil && app.err.Detail != "" {
			t.Errorf("%s: the error has the detail %q", c[0], app.err.Detail)
		}
	}
	app.input = "1\t1\tnew\n1\t3\tthree\n"
	app.expect("COPY t FROM STDIN", "COPY 2")
	admin.must("REVOKE UPDATE ON t FROM app")
	app.expect("COPY t FROM STDIN", "42501", "INSERT INTO t VALUES (1, 4, 'four')", "INSERT 0 1")
	admin.expect("SELECT note FROM t ORDER BY id", "new; two; three; four; SELECT 4")
}

func TestRoleCannotShedRestrictivePolicy(t *testing.T) {
	admin := newConn(t)
	admin.script(sharedTable + "; CREATE USER ann IN ROLE app; CREATE POLICY nothing ON t AS RESTRICTIVE TO ann USING (false)")
	logIn(t, admin.engine, "main", "ann", tenantIs("1")).expect("DROP OWNED BY ann", "42501", "TABLE t", "SELECT 0")
	admin.script("GRANT CONNECT ON DATABASE main TO ann; DROP OWNED BY ann; DROP ROLE ann")
}

func TestAlterSystem(t *testing.T) {
	admin := newConn(t)
	other, chooser := connect(t, admin.engine, "main"), connect(t, admin.engine, "main")
	chooser.must("SET timezone = 'UTC'")
	other.script("CREATE VIEW v AS SELECT 1; SELECT * FROM v")
	admin.script("ALTER SYSTEM SET enable_views = off; ALTER SYSTEM SET timezone = 'Asia/Tokyo'")
	other.expect("SELECT * FROM v", "55000", "SHOW enable_views", "off; SHOW", "SET enable_views = on", "55P02", "SHOW timezone", "Asia/Tokyo; SHOW")
	chooser.expect("SHOW timezone", "UTC; SHOW", "RESET timezone; SHOW timezone", "RESET; Asia/Tokyo; SHOW")
	admin.expect("ALTER SYSTEM SET enable_views = maybe", "22023", "ALTER SYSTEM SET nonsense = 1", "42704",
		"ALTER SYSTEM SET timezone = 'Mars'", "22023", "ALTER SYSTEM RESET ALL", "ALTER SYSTEM")
	other.expect("SELECT * FROM v", "1; SELECT 1", "SHOW timezone", "UTC; SHOW")
}

func TestAccessOutlivesRestartAndRestore(t *testing.T) {
	dir, backups := t.TempDir(), t.TempDir()
	admin := connect(t, openEngine(t, dir), "main")
	admin.script(sharedTable + `; CREATE VIEW v WITH (security_invoker) AS SELECT id, note FROM t; GRANT SELECT (note) ON v TO app;
		ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO app; ALTER ROLE app IN DATABASE main SET terrace.tenant = '2';
		ALTER SYSTEM SET database_max_qps = 1000; ALTER TENANT '2' SET max_qps = 500; BACKUP TO '` + backups + "'")
	admin.Close()
	if err := admin.engine.Close(); err != nil {
		t.Fatal(err)
	}
	e := openEngine(t, dir)
	restore := "RESTORE DATABASE main AS again FROM '" + backups + "'"
	connect(t, e, "main").must(restore)
	for _, database := range []string{"main", "again"} {
		connect(t, e, database).must("CREATE TABLE later (a int)")
		logIn(t, e, database, "app").expect("SELECT note FROM v", "two; SELECT 1", "SELECT id FROM v", "42501", "TABLE later", "SELECT 0",
			"SELECT level, max_qps FROM terrace.quotas", "database|1000; tenant|500; SELECT 2")
	}

	// In another store, a role of the same name is not the same role.
	stranger := newConn(t)
	stranger.script("CREATE USER app;" + restore)
	refuseLogin(t, stranger.engine, pgerr.InsufficientPrivilege, "again", "app")
}

func BenchmarkAnotherTenant(b *testing.B) {
	admin := newConn(b)
	admin.script(sharedTable)
	app := logIn(b, admin.engine, "main", "app", tenantIs("1"))
	const query = "SELECT note FROM t WHERE id = 3"
	for name, text := range map[string]string{"same": query, "set": "SET terrace.tenant = '2'; " + query} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				app.must(text)
			}
		})
	}
}

func BenchmarkConnect(b *testing.B) {
	admin := newConn(b)
	admin.script(sharedTable)
	login := Login{Database: "main", Role: "app", Settings: []Setting{tenantIs("1")}, Client: admin}
	b.ReportAllocs()
	for b.Loop() {
		s, err := admin.engine.Connect(b.Context(), login)
		if err != nil {
			b.Fatal(err)
		}
		s.Close()
	}
}
