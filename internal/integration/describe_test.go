//go:build integration

package integration

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
)

// describeCommands give the same output as on PostgreSQL.
var describeCommands = []string{
	`\d`, `\dt`, `\dt shop.*`, `\dv`, `\di`, `\di shop.*`, `\ds`, `\dn public`, `\dn+ shop`, `\dT`, `\dT+`, `\df`, `\df md5`, `\dp`, `\dp shop.*`, `\ddp`, `\dx nope`,
	`\d customers`, `\d+ customers`, `\d shop.orders`, `\d+ shop.orders`, `\d emails`, `\d shop.by_total`, `\d customers_id_seq`,
	`\d nope`, `\dm`, `\dE`, `\dy`, `\dRp`, `\dX`, `\dP`, `\dD`, `\db pg_default`,
}

// oracleDatabase returns the URL of a new database of PostgreSQL's, and its owner.
func oracleDatabase(t *testing.T) (address, owner string) {
	t.Helper()
	server, err := url.Parse(os.Getenv("TERRACE_TEST_POSTGRES"))
	if err != nil || server.Host == "" {
		t.Skip("TERRACE_TEST_POSTGRES is not set to a URL")
	}
	name, admin := "terrace_test_"+strings.ToLower(rand.Text()), connect(t, server.String())
	execute(t, admin, "CREATE DATABASE "+name)
	t.Cleanup(func() {
		if _, err := admin.Exec(context.WithoutCancel(t.Context()), "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Error(err)
		}
	})
	server.Path = name
	return server.String(), scalar[string](t, admin, "SELECT current_user::text")
}

func describedSchema(t *testing.T, address string) {
	t.Helper()
	schema, err := os.ReadFile("testdata/described.sql")
	if err != nil {
		t.Fatal(err)
	}
	psql(t, address, "\\set ON_ERROR_STOP on\n"+string(schema))
}

func TestPsqlDescribesLikePostgres(t *testing.T) {
	oracle, owner := oracleDatabase(t)
	terrace := serve(t, t.TempDir()).url()
	describedSchema(t, oracle)
	describedSchema(t, terrace)
	for _, command := range describeCommands {
		want := regexp.MustCompile(`\b`+owner+`\b`).ReplaceAllString(psql(t, oracle, command), "admin")
		if got := psql(t, terrace, command); got != want {
			t.Errorf("%s gave\n%s\nand on PostgreSQL\n%s", command, got, want)
		}
	}
}

// TestPsqlDescribes has the commands whose output depends on the server.
func TestPsqlDescribes(t *testing.T) {
	terrace := serve(t, t.TempDir()).url()
	describedSchema(t, terrace)
	psql(t, terrace, `CREATE USER clerk CREATEDB CONNECTION LIMIT 3; CREATE ROLE staff ROLE clerk; ALTER ROLE clerk SET terrace.tenant = '7';
		CREATE TABLE events (id int PRIMARY KEY, at date) WITH (upsert, sort_key = 'at', retention = '30 days');`)
	for command, want := range map[string]string{
		`\l`:         "main|admin|UTF8|libc|C|C|||",
		`\l+`:        "|0 bytes|pg_default|",
		`\dn`:        "shop|admin\nterrace|admin",
		`\du`:        "admin|Superuser",
		`\du+ clerk`: "clerk|Create DB\n3 connections|",
		`\drg`:       "clerk|staff|INHERIT, SET|admin",
		`\drds`:      "clerk||terrace.tenant=7",
		`\dt+`:       "public|customers|table|admin|permanent|heap|0 bytes|Who buys",
		`\d+ events`: "Options: sort_key=at, upsert=true, retention=30 days, retention_column=at",
		`\d+ emails`: "View definition:\nSELECT id, email FROM customers\n",
		`\sv emails`: "CREATE OR REPLACE VIEW public.emails AS\nSELECT id, email FROM customers\n",
		`\dconfig`:   "Parameter|Value",
		`\da sum`:    "pg_catalog|sum|bigint|integer|",
		`\do ||`:     "pg_catalog||||text|text|text|",
		`\dC int8`:   "integer|bigint|",
		`\dO "C"`:    "pg_catalog|C|libc|C|C|",
	} {
		if got := psql(t, terrace, command); !strings.Contains(got, want) {
			t.Errorf("%s gave\n%s\nwhich lacks\n%s", command, got, want)
		}
	}
}

// TestCatalogColumns checks each relation's oid, and its columns' names, order and
// types, against PostgreSQL's. A domain stands for its base type.
func TestCatalogColumns(t *testing.T) {
	const columns = `SELECT c.oid::regclass, c.oid, attnum, attname, coalesce(nullif(typbasetype, 0), atttypid)::regtype
		FROM pg_class c JOIN pg_attribute ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid
		WHERE attnum > 0 AND relnamespace IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace) ORDER BY 2, 3;`
	oracle, _ := oracleDatabase(t)
	// Terrace has text for the types that it lacks, and a view's oid depends on the build.
	normal := strings.NewReplacer("|anyarray\n", "|text[]\n", "|inet\n", "|text\n", "|pg_lsn\n", "|text\n")
	viewOID := regexp.MustCompile(`\|1\d{4}\|`)
	describe := func(address string) map[string]string {
		relations := map[string]string{}
		for line := range strings.Lines(viewOID.ReplaceAllString(normal.Replace(psql(t, address, "\\set QUIET\n\\t\n"+columns)), "|")) {
			name, _, _ := strings.Cut(line, "|")
			relations[name] += line
		}
		return relations
	}
	want, got := describe(oracle), describe(serve(t, t.TempDir()).url())
	if got["pg_class"] == "" {
		t.Fatalf("got %v", got)
	}
	for name := range got {
		if got[name] != want[name] {
			t.Errorf("got\n%s\nwant\n%s", got[name], want[name])
		}
	}
}
