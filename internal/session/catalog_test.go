package session

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/sql/plan"
)

// TestCatalogKeepsSecrets reads the catalog as one of two tenants that share a table.
func TestCatalogKeepsSecrets(t *testing.T) {
	c := newConn(t)
	for _, text := range []string{
		"CREATE ROLE tenants", "CREATE USER acme IN ROLE tenants", "CREATE USER rival PASSWORD 'secret' IN ROLE tenants",
		"ALTER ROLE rival SET terrace.tenant = 'rival'", "COMMENT ON ROLE rival IS 'rival'", "CREATE DATABASE rival OWNER rival",
		"GRANT CONNECT ON DATABASE main TO acme, rival",
		`CREATE TABLE shared (who text); CREATE TABLE whole (a int); CREATE TABLE closed (id serial, a int);
		INSERT INTO shared VALUES ('acme'), ('rival'); INSERT INTO whole VALUES (1); INSERT INTO closed (a) VALUES (1);
		GRANT SELECT ON shared, whole TO acme, rival; GRANT UPDATE (who) ON shared TO rival;
		ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO rival; ALTER TABLE shared ENABLE ROW LEVEL SECURITY;
		CREATE POLICY own ON shared TO acme USING (who = 'acme'); CREATE POLICY other ON shared TO rival USING (who = 'rival')`,
	} {
		c.must(text)
	}
	connect(t, c.engine, DefaultDatabase).must("CREATE TEMP TABLE rival (a int)")
	rival := strings.TrimSuffix(c.outcome(c.Query("SELECT oid FROM pg_roles WHERE rolname = 'rival'")), "; SELECT 1")
	c.expect("SELECT rolpassword FROM pg_authid WHERE rolname = 'rival'", "NULL; SELECT 1")
	c.must("SET SESSION AUTHORIZATION acme")

	relations := strings.Split(c.outcome(c.Query("SELECT oid::regclass FROM pg_class WHERE oid < 16384")), "; ")
	for _, name := range relations[:len(relations)-1] {
		if rows := c.outcome(c.Query("TABLE " + name)); c.err != nil || strings.Contains(rows, "rival") {
			t.Errorf("%s gave %.1000s: %v", name, rows, c.err)
		}
	}
	c.expect(
		"SELECT rolname FROM pg_roles ORDER BY 1", "acme; admin; pg_database_owner; tenants; SELECT 4",
		"SELECT datname FROM pg_database", "main; SELECT 1",
		"SELECT policyname FROM pg_policies", "own; SELECT 1",
		fmt.Sprintf("SELECT pg_get_userbyid(%s), %[1]s::regrole, shobj_description(%[1]s, 'pg_authid')", rival),
		fmt.Sprintf("unknown (OID=%s)|%[1]s|NULL; SELECT 1", rival),
		"SELECT has_table_privilege('rival', 'shared', 'select')", "42704",
		`SELECT c.relname, reltuples, relpages, n_live_tup, pg_total_relation_size(relid) > 0
		FROM pg_stat_user_tables JOIN pg_class c ON oid = relid ORDER BY 1`,
		"closed|-1|0|NULL|NULL; shared|-1|0|NULL|NULL; whole|1|1|1|t; SELECT 3",
		"SELECT pg_database_size('main') = pg_table_size('whole'), pg_database_size('rival')", "t|NULL; SELECT 1",
		"SELECT last_value FROM pg_sequences", "NULL; SELECT 1",
		"SELECT table_name FROM information_schema.tables WHERE table_schema = 'public' ORDER BY 1", "shared; whole; SELECT 2",
	)
}

func TestColumnOrigins(t *testing.T) {
	c := newConn(t)
	c.must("CREATE TABLE t (gone int, a int, b text); ALTER TABLE t DROP gone; CREATE VIEW v AS SELECT b FROM t")
	var table, view uint32
	if _, err := fmt.Sscanf(c.outcome(c.Query("SELECT 't'::regclass::oid, 'v'::regclass::oid")), "%d|%d", &table, &view); err != nil {
		t.Fatal(err)
	}
	c.must("SELECT s.a, s.a + 1, v.b, relname FROM (SELECT a FROM t) AS s, v, pg_class ORDER BY 1")
	for i, want := range []plan.TableColumn{{Table: table, Column: 2}, {}, {Table: view, Column: 1}, {Table: 1259, Column: 2}} {
		if got := c.columns[i].Origin; got != want {
			t.Errorf("column %d is of %v, want %v", i, got, want)
		}
	}
}
