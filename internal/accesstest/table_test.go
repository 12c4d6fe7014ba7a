package accesstest

// roles are the table's columns. The files in testdata give them their rights.
var roles = []string{
	"outsider", // has every privilege on the tables, but may not connect
	"stranger", // has the same, but may not use their schema
	"nobody",   // may connect and use the schema, as may all below
	"reader",   // SELECT; is pinned to a tenant
	"heir",     // is a member of reader
	"peeker",   // SELECT (id)
	"inserter",
	"updater",
	"clerk",  // INSERT (id), UPDATE (price)
	"editor", // SELECT, INSERT and UPDATE, with the grant option
	"deleter",
	"truncater",
	"referrer",
	"maintainer",
	"viewer",    // SELECT on the views
	"counter",   // USAGE of the sequence
	"builder",   // CREATE in the schema
	"planner",   // CREATE in the database
	"camper",    // TEMPORARY
	"founder",   // CREATEDB
	"recruiter", // CREATEROLE; manages the role staff
	"bypasser",  // BYPASSRLS
	"owner",     // owns the schema, all in it, and the subscription
	"landlord",  // owns the database
	superuser,
}

// action is a row of the table. It has one of sql, load, route and command.
type action struct {
	// may lists the roles that may, besides the superuser. All others are refused.
	may string

	sql string
	// load names a table to load data into.
	load string
	// route is an HTTP method and a path.
	route   string
	command string
	// data is the input of any of those.
	data string

	// shows is in the answer of those who may, and of no other.
	shows string
	// undo takes back the change. With none, the action must change nothing.
	undo string
	// A refusal is 42501, or this warning, or if the action filters an answer that lacks shows.
	warning string
	filters bool
}

const (
	secret = "classified"
	// keep is the undo of a change that may stay.
	keep = "-- nothing"
	// rebuild is the undo of any change within the schemas.
	rebuild = "{shop}"

	readers = "reader heir editor owner"
	// connected is all but the outsider.
	connected = "stranger " + inShop
	inShop    = "nobody reader heir peeker inserter updater clerk editor deleter truncater referrer maintainer " +
		"viewer counter builder planner camper founder recruiter bypasser owner landlord"
)

var actions = []action{
	// Getting in.
	{may: connected, sql: "SELECT 6 * 7", shows: "42"},
	{may: inShop, sql: "SELECT 'small'::shop.size"},

	// Reading.
	{may: readers, sql: "SELECT * FROM shop.items", shows: secret},
	{may: readers + " peeker", sql: "SELECT id FROM shop.items"},
	{may: readers + " peeker", sql: "SELECT count(*) FROM shop.items"},
	{may: readers, sql: "SELECT id FROM shop.items WHERE note > 'a'"},
	{may: readers, sql: "SELECT id FROM shop.items ORDER BY price"},
	{may: readers, sql: "SELECT to_jsonb(i) FROM shop.items i", shows: secret},
	{may: readers, sql: "SELECT id FROM shop.items JOIN (SELECT 10 AS price) p USING (price)"},
	{may: readers, sql: "WITH i AS (TABLE shop.items) SELECT (SELECT note FROM i)", shows: secret},
	{may: readers, sql: "EXPLAIN SELECT * FROM shop.items"},
	{may: "editor owner", sql: "SELECT * FROM shop.items FOR UPDATE", shows: secret},
	{may: readers, sql: "COPY shop.items TO STDOUT", shows: secret},
	{may: readers + " peeker", sql: "COPY shop.items (id) TO STDOUT"},
	{may: readers, sql: "COPY (SELECT note FROM shop.items) TO STDOUT (FORMAT csv)", shows: secret},
	{may: readers, sql: "CREATE TABLE yard.copy AS TABLE shop.items", undo: "DROP TABLE yard.copy"},
	{may: readers + " stranger", sql: "SELECT table_name FROM terrace.segments", shows: "items", filters: true},

	// Writing.
	{may: "inserter editor owner", sql: "INSERT INTO shop.items VALUES (2, 'new', 1)", undo: removeNew},
	{may: "inserter clerk editor owner", sql: "INSERT INTO shop.items (id) VALUES (2)", undo: removeNew},
	{may: "editor owner", sql: "INSERT INTO shop.items VALUES (2, 'new', 1) RETURNING note", undo: removeNew},
	{may: "editor owner", sql: "INSERT INTO shop.items VALUES (1, 'replaced', 1)", undo: putBack},
	{may: "editor owner", sql: "INSERT INTO shop.items (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET price = 1", undo: putBack},
	{may: "updater clerk editor owner", sql: "UPDATE shop.items SET price = 1", undo: putBack},
	{may: "updater editor owner", sql: "UPDATE shop.items SET note = 'changed'", undo: putBack},
	{may: "editor owner", sql: "UPDATE shop.items SET price = length(note) + 1", undo: putBack},
	{may: "editor owner", sql: "UPDATE shop.items SET price = 1 RETURNING old.note", shows: secret, undo: putBack},
	{may: "deleter owner", sql: "DELETE FROM shop.items", undo: putBack},
	{may: "owner", sql: "DELETE FROM shop.items WHERE price = 10", undo: putBack},
	{may: "deleter owner", sql: "EXPLAIN ANALYZE DELETE FROM shop.items", undo: putBack},
	{may: "editor owner", sql: "MERGE INTO shop.items USING (SELECT 1 AS n) s ON id = n WHEN MATCHED THEN UPDATE SET price = 1", undo: putBack},
	{may: "owner", sql: "MERGE INTO shop.items USING (SELECT 1 AS n) s ON id = n WHEN MATCHED THEN DELETE", undo: putBack},
	{may: "truncater owner", sql: "TRUNCATE shop.items", undo: putBack},
	{may: "inserter editor owner", sql: "COPY shop.items FROM STDIN (FORMAT csv)", data: "2,new,1\n", undo: removeNew},
	{may: "inserter clerk editor owner", sql: "COPY shop.items (id) FROM STDIN", data: "2\n", undo: removeNew},
	{may: "editor owner", sql: "COPY shop.items FROM STDIN (FORMAT csv)", data: "1,replaced,1\n", undo: putBack},
	{may: "inserter editor owner", load: "shop.items", data: "id,note,price\n2,new,1\n", undo: removeNew},
	{may: "inserter clerk editor owner", load: "shop.items", data: "id\n2\n", undo: removeNew},
	{may: "editor owner", load: "shop.items", data: `{"id": 1, "note": "replaced", "price": 1}`, undo: putBack},
	{may: "builder owner", load: "shop.fresh", data: "id,note\n1,new\n", undo: "DROP TABLE shop.fresh"},

	// Policies.
	{may: "reader heir editor bypasser owner", sql: "SELECT note FROM shop.orders", shows: "ours"},
	{may: "bypasser owner", sql: "SELECT note FROM shop.orders", shows: secret, filters: true},
	{may: "bypasser owner", sql: "COPY shop.orders TO STDOUT", shows: secret, filters: true},
	{may: "bypasser owner", sql: "UPDATE shop.orders SET tenant = 1 WHERE id = 2 RETURNING note", shows: secret, filters: true, undo: putBack},
	{may: "bypasser owner", sql: "DELETE FROM shop.orders WHERE id = 2 RETURNING note", shows: secret, filters: true, undo: putBack},
	{may: "editor bypasser owner", sql: "INSERT INTO shop.orders VALUES (3, 1)", undo: removeNew},
	{may: "bypasser owner", sql: "INSERT INTO shop.orders VALUES (3, 2)", undo: removeNew},
	{may: "bypasser owner", sql: "INSERT INTO shop.orders VALUES (2, 1)", undo: putBack},
	{may: "bypasser owner", sql: "UPDATE shop.orders SET tenant = 2 WHERE id = 1", undo: putBack},
	{may: "bypasser owner", sql: "COPY shop.orders (id, tenant) FROM STDIN", data: "3\t2\n", undo: removeNew},
	{may: "editor bypasser owner", load: "shop.orders", data: "id,tenant\n3,1\n", undo: removeNew},
	{may: "bypasser owner", load: "shop.orders", data: "id,tenant\n3,1\n4,2\n", undo: removeNew},
	{may: "bypasser owner", load: "shop.orders", data: "id,tenant\n2,1\n", undo: putBack},
	{may: "reader heir editor owner", sql: "SELECT policyname FROM pg_policies", shows: "first_tenant", filters: true},
	{may: "owner", sql: "CREATE POLICY wide ON shop.orders USING (true)", undo: "DROP POLICY wide ON shop.orders"},
	{may: "owner", sql: "ALTER POLICY first_tenant ON shop.orders USING (true)", undo: rebuild},
	{may: "owner", sql: "DROP POLICY first_tenant ON shop.orders", undo: rebuild},
	{may: "owner", sql: "ALTER TABLE shop.orders DISABLE ROW LEVEL SECURITY", undo: rebuild},

	// Views.
	{may: "viewer owner", sql: "SELECT * FROM shop.catalogue", shows: secret},
	{may: "viewer owner", sql: "COPY shop.catalogue TO STDOUT", shows: secret},
	{may: "editor owner", sql: "SELECT * FROM shop.window_on_items", shows: secret},
	{may: "builder owner", sql: "CREATE VIEW shop.fresh AS SELECT 1", undo: "DROP VIEW shop.fresh"},
	{may: "owner", sql: "CREATE OR REPLACE VIEW shop.catalogue AS SELECT * FROM shop.items WHERE false", undo: rebuild},
	{may: "owner", sql: "ALTER VIEW shop.window_on_items RESET (security_invoker)", undo: rebuild},
	{may: "owner", sql: "DROP VIEW shop.catalogue", undo: rebuild},

	// Sequences and types.
	{may: "updater counter owner", sql: "SELECT nextval('shop.tickets')", undo: keep},
	{may: "updater owner", sql: "SELECT setval('shop.tickets', 1000)", undo: rebuild},
	{may: "reader heir owner", sql: "SELECT last_value FROM shop.tickets"},
	{may: "owner", sql: "ALTER SEQUENCE shop.tickets INCREMENT 2", undo: rebuild},
	{may: "owner", sql: "DROP SEQUENCE shop.tickets", undo: rebuild},
	{may: "owner", sql: "ALTER TYPE shop.size ADD VALUE 'large'", undo: rebuild},
	{may: "owner", sql: "DROP TYPE shop.size", undo: rebuild},

	// Defining.
	{may: "builder owner", sql: "CREATE TABLE shop.fresh (a int)", undo: "DROP TABLE shop.fresh"},
	{may: "builder owner", sql: "CREATE SEQUENCE shop.fresh", undo: "DROP SEQUENCE shop.fresh"},
	{may: "builder owner", sql: "CREATE TYPE shop.fresh AS ENUM ('new')", undo: "DROP TYPE shop.fresh"},
	{may: "landlord", sql: "CREATE TABLE public.fresh (a int)", undo: "DROP TABLE public.fresh"},
	{may: "planner landlord", sql: "CREATE SCHEMA fresh", undo: "DROP SCHEMA fresh"},
	{may: "camper landlord", sql: "CREATE TEMPORARY TABLE scrap (a int) ON COMMIT DROP"},
	{may: "referrer owner", sql: "CREATE TABLE yard.lines (item int REFERENCES shop.items)", undo: "DROP TABLE yard.lines"},
	{may: readers, sql: "CREATE TABLE yard.alike (LIKE shop.items)", undo: "DROP TABLE yard.alike"},
	{may: "owner", sql: "CREATE INDEX ON shop.items (note)", undo: rebuild},
	{may: "owner", sql: "DROP INDEX shop.by_price", undo: rebuild},
	{may: "owner", sql: "ALTER TABLE shop.items ADD COLUMN extra int", undo: rebuild},
	{may: "owner", sql: "ALTER TABLE shop.items RENAME TO wares", undo: rebuild},
	{may: "owner", sql: "ALTER TABLE shop.items SET SCHEMA yard", undo: rebuild},
	{may: "", sql: "ALTER TABLE shop.items OWNER TO builder", undo: rebuild},
	{may: "owner", sql: "COMMENT ON TABLE shop.items IS 'wares'", undo: rebuild},
	{may: "owner", sql: "DROP TABLE shop.items CASCADE", undo: rebuild},
	{may: "owner", sql: "DROP SCHEMA shop CASCADE", undo: rebuild},

	// Granting.
	{may: "editor owner", sql: "GRANT SELECT ON shop.items TO nobody", warning: "no privileges were granted", undo: rebuild},
	{may: "owner", sql: "GRANT DELETE ON shop.items TO nobody", warning: "no privileges were granted", undo: rebuild},
	{may: "owner", sql: "REVOKE DELETE ON shop.items FROM deleter", warning: "no privileges could be revoked", undo: rebuild},
	{may: "owner", sql: "GRANT CREATE ON SCHEMA shop TO nobody", warning: "no privileges were granted", undo: rebuild},
	{may: "landlord", sql: "GRANT CONNECT ON DATABASE main TO staff", warning: "no privileges were granted", undo: "REVOKE CONNECT ON DATABASE main FROM staff"},
	{may: "owner", sql: "ALTER DEFAULT PRIVILEGES FOR ROLE owner IN SCHEMA shop GRANT SELECT ON TABLES TO nobody", undo: rebuild},
	{may: "", sql: "REASSIGN OWNED BY owner TO builder", undo: rebuild + "RESET ROLE; ALTER SUBSCRIPTION feed OWNER TO owner"},
	{may: "viewer", sql: "DROP OWNED BY viewer", undo: rebuild},

	// Roles.
	{may: "recruiter", sql: "CREATE ROLE fresh", undo: "DROP ROLE fresh"},
	{may: "", sql: "CREATE ROLE fresh SUPERUSER", undo: "DROP ROLE fresh"},
	{may: "", sql: "CREATE ROLE fresh BYPASSRLS", undo: "DROP ROLE fresh"},
	{may: "", sql: "CREATE ROLE fresh IN ROLE owner", undo: "DROP ROLE fresh"},
	{may: "recruiter", sql: "ALTER ROLE staff LOGIN", undo: "ALTER ROLE staff NOLOGIN"},
	{may: "", sql: "ALTER ROLE nobody CREATEDB", undo: "ALTER ROLE nobody NOCREATEDB"},
	{may: "", sql: "ALTER ROLE admin PASSWORD '{verifier}'"},
	{may: "nobody", sql: "ALTER ROLE nobody SET app.color = 'red'", undo: "ALTER ROLE nobody RESET ALL"},
	{may: "", sql: "ALTER ROLE reader RESET terrace.tenant", undo: "ALTER ROLE reader SET terrace.tenant = '1'"},
	{may: "recruiter", sql: "GRANT staff TO nobody", undo: "REVOKE staff FROM nobody"},
	{may: "", sql: "GRANT owner TO nobody", undo: "REVOKE owner FROM nobody"},
	{may: "", sql: "REVOKE reader FROM heir", undo: "GRANT reader TO heir"},
	{may: "recruiter", sql: "DROP ROLE staff", undo: "CREATE ROLE staff ADMIN recruiter"},
	{may: "reader heir", sql: "SELECT set_config('role', 'reader', true)"},
	{may: "", sql: "SELECT set_config('session_authorization', 'staff', true)"},

	// Databases, settings and quotas.
	{may: "founder", sql: "CREATE DATABASE fresh", undo: "DROP DATABASE fresh"},
	{may: "landlord", sql: "DROP DATABASE annex", undo: "CREATE DATABASE annex OWNER landlord"},
	{may: "", sql: "ALTER DATABASE annex OWNER TO nobody", undo: "ALTER DATABASE annex OWNER TO landlord"},
	{may: "landlord", sql: "SELECT datname FROM pg_database", shows: "annex", filters: true},
	{may: "landlord", sql: "ALTER DATABASE main SET app.color = 'red'", undo: "ALTER DATABASE main RESET ALL"},
	{may: "", sql: "ALTER SYSTEM SET enable_views = off", undo: "ALTER SYSTEM RESET ALL"},
	{may: "", sql: "ALTER SYSTEM SET database_max_qps = 1000000", undo: "ALTER SYSTEM RESET ALL"},
	{may: "", route: "POST /cluster/configs", data: `{"databaseMaxQueriesPerSecond": "1000000"}`, undo: "ALTER SYSTEM RESET ALL"},
	{may: "", route: "GET /cluster/configs", shows: "databaseMaxQueriesPerSecond"},
	{may: "", sql: "ALTER DATABASE main SET max_qps = 1000000", undo: "ALTER DATABASE main RESET ALL"},
	{may: "", route: "POST /databases/main/quotas?maxQueriesPerSecond=1000000", undo: "ALTER DATABASE main RESET ALL"},
	{may: connected, route: "GET /databases/main/quotas", shows: "maxQueriesPerSecond"},
	{may: "landlord", route: "GET /databases/annex/quotas", shows: "maxQueriesPerSecond"},
	{may: "", sql: "ALTER DATABASE annex SET max_connections = 5", undo: "ALTER DATABASE annex RESET ALL"},
	{may: "landlord", sql: "ALTER DATABASE main SET tenant_max_qps = 1000000", undo: "ALTER DATABASE main RESET ALL"},
	{may: "landlord", sql: "ALTER TENANT '7' SET max_qps = 5", undo: "ALTER TENANT '7' RESET max_qps"},
	{may: "owner", sql: "ALTER TABLE shop.items SET (max_qps = 1000000)", undo: rebuild},

	// Subscriptions. None connects.
	{may: "", sql: "CREATE SUBSCRIPTION fresh " + unconnected, undo: "DROP SUBSCRIPTION fresh"},
	{may: "owner", sql: "ALTER SUBSCRIPTION feed RENAME TO fresh", undo: "ALTER SUBSCRIPTION fresh RENAME TO feed"},
	{may: "", sql: "ALTER SUBSCRIPTION feed SET PUBLICATION other", undo: "ALTER SUBSCRIPTION feed SET PUBLICATION news"},
	{may: "", sql: "ALTER SUBSCRIPTION feed CONNECTION 'postgres://feed@{address}/main'"},
	{may: "owner", sql: "DROP SUBSCRIPTION feed", undo: "CREATE SUBSCRIPTION feed " + unconnected + "; ALTER SUBSCRIPTION feed OWNER TO owner"},
	{may: "owner landlord", sql: "SELECT publications FROM terrace.subscriptions", shows: "news", filters: true},

	// Operating.
	{may: "maintainer owner landlord", sql: "VACUUM shop.items", warning: "permission denied to vacuum"},
	{may: "", sql: "CHECKPOINT"},
	{may: "", sql: "CHECK STORE", shows: "annex"},
	{may: "", command: "check", shows: "annex"},
	{may: "", sql: "BACKUP TO '{backups}'", undo: keep},
	{may: "", command: "backup {backups}", undo: keep},
	{may: "", sql: "RESTORE DATABASE annex AS fresh FROM '{backups}'", undo: "DROP DATABASE fresh"},
	{may: "", command: "restore {backups} -d annex --as fresh", undo: "DROP DATABASE fresh"},
	{may: "viewer landlord", sql: "SELECT pg_cancel_backend({victim})"},
	{may: "viewer landlord", sql: "SELECT pg_terminate_backend({victim})"},
	{may: "landlord", route: "GET /metrics", shows: `database="main"`, filters: true},
	{may: "", route: "GET /metrics", shows: "go_goroutines", filters: true},
	{may: "outsider " + connected, route: "GET /openapi.json", shows: "/query/sql"},
}

const (
	removeNew   = "DELETE FROM shop.items WHERE id > 1; DELETE FROM shop.orders WHERE id > 2"
	putBack     = "INSERT INTO shop.items VALUES (1, 'classified', 10); INSERT INTO shop.orders VALUES (1, 1, 'ours'), (2, 2, 'classified')"
	unconnected = "CONNECTION 'postgres://feed@{address}/main' PUBLICATION news WITH (connect = false, slot_name = NONE)"
)
