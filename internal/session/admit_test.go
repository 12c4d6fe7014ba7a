package session

import (
	"fmt"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

// once is a quota that admits one statement, and no more while a test lasts.
const once = "0.0001"

func TestWhatCountsAgainstQuotas(t *testing.T) {
	c := newConn(t)
	c.script("CREATE TABLE t (a int PRIMARY KEY); CREATE TABLE u (a int); CREATE VIEW v AS TABLE t; ALTER TABLE t SET (max_qps = " + once + "); TABLE t")
	for _, text := range []string{
		"TABLE t", "TABLE v", "SELECT (SELECT count(*) FROM v) FROM u", "SELECT FROM t WHERE false", "INSERT INTO u TABLE t", "UPDATE t SET a = 1",
		"DELETE FROM u USING t", "COPY t TO STDOUT", "EXPLAIN ANALYZE TABLE t", "CREATE TEMP TABLE copied AS TABLE t",
	} {
		c.expect(text, "54T01", text, "54T01")
	}
	c.bind("", c.prepare("", "TABLE t"))
	c.execute("", 0, "54T01")
	c.must("ALTER SYSTEM SET database_max_qps = " + once)
	c.expect("TABLE u", "SELECT 0", "TABLE u", "54T01")
	c.input = "2\n"
	c.script(`INSERT INTO t VALUES (1); INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET a = 1; COPY t FROM STDIN; SELECT 1; EXPLAIN TABLE t;
		TABLE pg_views; TABLE terrace.quotas; ALTER TABLE t ADD CHECK (a > 0); VACUUM`)
}

func TestQuotaSettings(t *testing.T) {
	admin := newConn(t)
	e := admin.engine
	if err := e.SetDatabaseQuota(Superuser, "shop", 200); err != nil {
		t.Fatal(err)
	}
	admin.script("CREATE USER ann; CREATE USER app; CREATE DATABASE shop OWNER ann; ALTER SYSTEM SET database_max_qps = 1000")
	ann := logIn(t, e, "shop", "ann")
	ann.script(`CREATE TABLE t (a int); GRANT SELECT ON t TO app; GRANT CONNECT ON DATABASE shop TO app;
		ALTER DATABASE shop SET tenant_max_qps = ` + once + "; ALTER TENANT '42' SET max_qps = 100")
	for _, bad := range []string{"0", "-1", "'NaN'", "many", "1, 2"} {
		admin.expect("ALTER DATABASE shop SET max_qps = "+bad, "22023")
	}
	ann.expect("ALTER DATABASE shop SET max_qps = 999", "42501", "ALTER DATABASE shop RESET max_qps", "42501", "ALTER SYSTEM RESET database_max_qps", "42501")
	app := logIn(t, e, "shop", "app")
	const shown = "SELECT level, name, max_qps FROM terrace.quotas WHERE level <> 'each tenant'"
	app.expect("ALTER TENANT '7' SET max_qps = 9", "42501", "TABLE t", "SELECT 0", "TABLE t", "54T01",
		"SET terrace.tenant = '7'; TABLE t", "SET; SELECT 0", "TABLE t", "54T01", shown, "database|NULL|200; SELECT 1",
		"SET terrace.tenant = '42'; TABLE t; TABLE t", "SET; SELECT 0; SELECT 0", shown, "database|NULL|200; tenant|42|100; SELECT 2")
	ann.script("ALTER TENANT '42' RESET max_qps; ALTER DATABASE shop RESET ALL")
	ann.expect(shown, "database|NULL|200; SELECT 1")
	admin.must("ALTER DATABASE shop RESET max_qps")
	ann.expect(shown, "database|NULL|1000; SELECT 1")
	if _, err := e.DatabaseQuota("ann", "main"); !pgerr.Is(err, pgerr.InsufficientPrivilege) {
		t.Errorf("another database's quota: %v", err)
	}
}

func TestLimits(t *testing.T) {
	for _, target := range []string{"DATABASE shop", "ROLE ann"} {
		t.Run(target, func(t *testing.T) {
			admin := newConn(t)
			e := admin.engine
			admin.script("CREATE USER ann; CREATE DATABASE shop OWNER ann")
			first, second := logIn(t, e, "shop", "ann"), logIn(t, e, "shop", "ann")
			limit := func(name, value string) {
				t.Helper()
				admin.script("ALTER " + target + " RESET ALL; ALTER " + target + " SET " + name + " = " + value)
				first.expect("ALTER "+target+" RESET "+name, "42501")
				first.must("ALTER " + target + " RESET ALL")
			}

			limit("max_connections", "2")
			refuseLogin(t, e, pgerr.TooManyConnections, "shop", "ann")
			connect(t, e, "shop")

			limit("max_concurrent_statements", "1")
			first.onRows = func() { second.expect("SELECT 1", "54T01") }
			first.must("SELECT 1")
			first.onRows = nil
			first.expect("SELECT 1 / 0", "22012")
			second.must("SELECT 1")

			const large = "SELECT DISTINCT ON (g) g FROM generate_series(1, 300000) g LIMIT 1 OFFSET 299999"
			limit("max_memory", "'100kB'")
			first.expect(large, "53200")
			admin.must(large)

			limit("max_statement_time", "'100ms'")
			first.expect("SET statement_timeout = '1h'", "SET", "SELECT pg_sleep(600)", "57014")
		})
	}
}

func TestDefinitionIsShownWithoutLiterals(t *testing.T) {
	c := newConn(t)
	c.expect("/*+ Rows(a b #1) */ BEGIN", "BEGIN")
	c.must("/*+ Leading(a b) */ CREATE TABLE t AS SELECT query, 'secret' FROM terrace.queries")
	c.expect("SELECT query LIKE '%secret%' FROM t", "f; SELECT 1")
}

func TestTenantsSeeAndCancelOnlyTheirOwn(t *testing.T) {
	admin := newConn(t)
	e := admin.engine
	admin.script(sharedTable + "; CREATE USER ann; CREATE DATABASE shop OWNER ann; CREATE USER bob; GRANT CONNECT ON DATABASE main TO bob")
	runner := logIn(t, e, "main", "app", tenantIs("1"))
	find := fmt.Sprint("SELECT role, tenant FROM terrace.queries WHERE pid = ", runner.ID())
	cancel := fmt.Sprintf("SELECT pg_cancel_backend(%d)", runner.ID())
	strangers := []*conn{logIn(t, e, "main", "app", tenantIs("2")), logIn(t, e, "main", "bob", tenantIs("1")), logIn(t, e, "shop", "ann")}
	for _, colleague := range []*conn{admin, logIn(t, e, "main", "app", tenantIs("1"))} {
		runner.onRows = func() {
			for _, stranger := range strangers {
				stranger.expect(find, "SELECT 0", cancel, "42501", "TABLE terrace.segments", "SELECT 0")
			}
			colleague.expect(find, "app|1; SELECT 1", cancel, "t; SELECT 1")
		}
		runner.expect("SELECT 1", "1; 57014")
		colleague.expect(find, "SELECT 0")
	}
}
