//go:build integration

package integration

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/terrace/terrace/internal/servicetest"
)

// target is a database that holds testdata/clients/schema.sql.
type target struct {
	*testing.T
	url url.URL
}

// onEach runs a test on Terrace. With TERRACE_TEST_POSTGRES it also runs on
// PostgreSQL, which shows that it expects what a user would.
func onEach(t *testing.T, test func(target)) {
	run := func(t *testing.T, address string) {
		parsed, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		admin, name := connect(t, address), "clients_"+strings.ToLower(rand.Text())
		execute(t, admin, "CREATE DATABASE "+name)
		parsed.Path = "/" + name
		on := target{t, *parsed}
		on.run("psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", "testdata/clients/schema.sql")
		test(on)
		execute(t, admin, "DROP DATABASE "+name+" WITH (FORCE)")
	}
	t.Run("Terrace", func(t *testing.T) { run(t, serve(t, t.TempDir()).url()) })
	if oracle := os.Getenv("TERRACE_TEST_POSTGRES"); oracle != "" {
		t.Run("PostgreSQL", func(t *testing.T) { run(t, oracle) })
	}
}

func (on target) password() string {
	given, _ := on.url.User.Password()
	return cmp.Or(given, password)
}

// run returns the output of a program that must succeed. It finds the database by libpq's variables.
func (on target) run(name string, arguments ...string) string {
	on.Helper()
	if on.url.Port() == "" {
		on.Fatal("the server's URL has no port")
	}
	cmd := command(on.T, name, arguments...)
	cmd.Env = append(cmd.Env, "PGHOST="+on.url.Hostname(), "PGPORT="+on.url.Port(), "PGUSER="+on.url.User.Username(),
		"PGPASSWORD="+on.password(), "PGDATABASE="+on.url.Path[1:])
	output, err := cmd.CombinedOutput()
	if err != nil {
		on.Fatalf("%s: %v\n%s", name, err, output)
	}
	return string(output)
}

// Each program checks its own answers.
func TestClientPrograms(t *testing.T) {
	for program, runner := range map[string]string{
		"node.js": "node", "Jdbc.java": "java",
		"with_psycopg.py": "python", "with_sqlalchemy.py": "python", "with_asyncpg.py": "python", "with_alembic.py": "python",
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			onEach(t, func(on target) { on.run(runner, filepath.Join("testdata/clients", program)) })
		})
	}
}

func TestDatabaseSQL(t *testing.T) {
	onEach(t, func(on target) {
		must := func(err error) {
			if on.Helper(); err != nil {
				on.Fatal(err)
			}
		}
		db, err := sql.Open("pgx", on.url.String())
		must(err)
		defer db.Close()
		tx, err := db.BeginTx(on.Context(), &sql.TxOptions{Isolation: sql.LevelSerializable})
		must(err)
		result, err := tx.Exec("UPDATE orders SET total = NULL WHERE id = ANY($1)", []int64{1, 2, 999})
		must(err)
		changed, err := result.RowsAffected()
		must(err)
		must(tx.Commit())

		rows, err := db.Query("SELECT total, profile ->> $1 FROM orders o JOIN customers c ON c.id = customer WHERE o.id = 2", "plan")
		must(err)
		defer rows.Close()
		columns, err := rows.ColumnTypes()
		must(err)
		var total, plan sql.NullString
		for rows.Next() {
			must(rows.Scan(&total, &plan))
		}
		must(rows.Err())
		if precision, scale, _ := columns[0].DecimalSize(); changed != 2 || precision != 12 || scale != 2 || total.Valid || plan.String != "pro" {
			on.Errorf("changed %d rows, and read numeric(%d,%d) %v and %v", changed, precision, scale, total, plan)
		}
	})
}

// pgbench runs 100 transactions in each of its modes, and checks that the balances add up.
func (on target) pgbench() {
	on.run("pgbench", "--initialize", "--foreign-keys")
	for _, mode := range []string{"simple", "extended", "prepared"} {
		if output := on.run("pgbench", "--no-vacuum", "--protocol", mode, "--client", "4", "--transactions", "25"); !strings.Contains(output, "100/100") {
			on.Errorf("in the mode %s: %s", mode, output)
		}
	}
	expect(on.T, connect(on.T, on.url.String()), true, `SELECT count(*) = 300 AND sum(delta) = ALL (
		SELECT sum(abalance) FROM pgbench_accounts UNION SELECT sum(tbalance) FROM pgbench_tellers UNION SELECT sum(bbalance) FROM pgbench_branches)
		FROM pgbench_history`)
}

func TestPgbench(t *testing.T) { onEach(t, target.pgbench) }

func TestPgBouncer(t *testing.T) {
	onEach(t, func(on target) {
		pooled := on.throughPgBouncer()
		// All share one connection to the server, on which each must find its own settings.
		zones, conns := []string{"Asia/Tokyo", "Europe/Paris", "UTC"}, []*pgx.Conn{}
		for _, zone := range zones {
			conns = append(conns, connect(on.T, pooled.url.String()+"&default_query_exec_mode=exec&timezone="+zone))
		}
		for i, conn := range conns {
			execute(on.T, conn, "BEGIN; SET LOCAL app.tenant = '7'; UPDATE orders SET total = total + 1 WHERE id = 2; COMMIT")
			expect(on.T, conn, zones[i], "SELECT current_setting('TimeZone') || current_setting('app.tenant')")
		}
		expect(on.T, conns[0], 6, "SELECT total FROM orders WHERE id = $1", 2)
		pooled.run("pgbench", "--initialize")
		pooled.run("pgbench", "--protocol", "extended", "--client", "4", "--transactions", "25")
		expect(on.T, conns[0], 100, "SELECT count(*) FROM pgbench_history")
	})
}

// throughPgBouncer starts a pool of one connection, in transaction mode.
func (on target) throughPgBouncer() target {
	port := servicetest.FreePorts(on.T, 1)[0]
	config := fmt.Sprintf(`[databases]
pooled = host=%s port=%s dbname=%s user=%s password=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 1
`, on.url.Hostname(), on.url.Port(), on.url.Path[1:], on.url.User.Username(), on.password(), port)
	if os.Geteuid() == 0 {
		config += "user = nobody\n" // It refuses to run as root.
	}
	file := filepath.Join(on.TempDir(), "pgbouncer.ini")
	if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
		on.Fatal(err)
	}
	launch(on.T, exec.CommandContext(on.Context(), "pgbouncer", file)).await(`(process up)`)
	return target{on.T, url.URL{Scheme: "postgres", User: on.url.User, Host: "127.0.0.1:" + port, Path: "/pooled", RawQuery: "sslmode=disable"}}
}
