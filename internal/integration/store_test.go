//go:build integration

package integration

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/servicetest"
)

const (
	createNumbers = "CREATE TABLE numbers (id int PRIMARY KEY, n int); INSERT INTO numbers SELECT g, 1 FROM generate_series(1, 100000) g"
	sumNumbers    = "SELECT sum(n) FROM numbers"
)

func testSnapshotKeepsFiles(t *testing.T, c *cluster) {
	execute(t, c.grow(3).nodes[0].connect(), createCounter+"; "+createNumbers)
	writer, others := c.roles()
	reader, conn := others[0].connect(), others[1].connect()
	// The reader has none of the files in its cache.
	execute(t, reader, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; "+readCounter)
	needed := c.files(".parquet")
	left := func() int {
		return len(slices.DeleteFunc(c.files(".parquet"), func(name string) bool { return !slices.Contains(needed, name) }))
	}
	rewrite := func() {
		for _, sql := range []string{"UPDATE numbers SET n = n + 1", "VACUUM", "CHECKPOINT"} {
			execute(t, conn, sql)
		}
	}

	rewrite()
	writer.stop(syscall.SIGTERM)
	rewrite()
	if len(needed) == 0 || left() != len(needed) {
		t.Fatalf("of %v, only %d are left", needed, left())
	}
	expect(t, reader, 100000, sumNumbers)
	execute(t, reader, "COMMIT")
	eventually(t, "the old files are gone", func() bool { return left() == 0 })
	expect(t, reader, 300000, sumNumbers)
}

func testDataIsOnlyACache(t *testing.T, c *cluster) {
	conn := c.grow(2).nodes[0].connect()
	execute(t, conn, createNumbers)
	execute(t, conn, "CREATE ROLE ann LOGIN SUPERUSER PASSWORD '"+password+"'")
	execute(t, conn, "UPDATE numbers SET n = 8 WHERE id = 1")
	for _, n := range c.nodes {
		n.stop(syscall.SIGKILL)
		if err := os.RemoveAll(n.dir); err != nil {
			t.Fatal(err)
		}
	}
	c.nodes[1].start()
	conn = c.nodes[1].connectAs("ann", "main")
	expect(t, conn, 100007, sumNumbers)
	execute(t, conn, "CHECK STORE")
}

func testBackupsGoBothWays(t *testing.T, c *cluster) {
	run := func(output []byte, err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	single, fromSingle, fromCluster := serve(t, t.TempDir()), t.TempDir(), t.TempDir()
	conn := single.connect()
	execute(t, conn, createNumbers)
	execute(t, conn, "CREATE ROLE ann LOGIN SUPERUSER PASSWORD '"+password+"'")
	execute(t, conn, "DELETE FROM numbers WHERE id = 1")
	run(command(t, binary, "backup", "--url", single.url(), fromSingle).CombinedOutput())

	run(c.newNode().command("restore", fromSingle).CombinedOutput())
	conn = c.grow(2).nodes[0].connectAs("ann", "main")
	expect(t, conn, 99999, sumNumbers)
	execute(t, conn, "DELETE FROM numbers WHERE id = 2")
	_, others := c.roles()
	run(command(t, binary, "restore", "--url", others[0].url(), fromSingle, "-d", "main", "--as", "before").CombinedOutput())
	for _, n := range c.nodes {
		expect(t, n.connectAs("ann", "before"), 99999, sumNumbers)
	}

	run(command(t, binary, "backup", "--url", others[0].url(), fromCluster).CombinedOutput())
	dir := filepath.Join(t.TempDir(), "data")
	run(command(t, binary, "restore", "--data", dir, fromCluster).CombinedOutput())
	single = serve(t, dir)
	expect(t, single.connectAs("ann", "before"), 99999, sumNumbers)
	conn = single.connectAs("ann", "main")
	execute(t, conn, "INSERT INTO numbers VALUES (1, 2)")
	expect(t, conn, 100000, sumNumbers)
	execute(t, conn, "CHECK STORE")
}

func testSecretAndTLS(t *testing.T, c *cluster) {
	certificate, key := selfSigned(t)
	secure := []string{"--tls-cert", certificate, "--tls-key", key}
	conns := c.grow(2, secure...).connectAll()
	execute(t, conns[0], createCounter)
	for i, conn := range conns {
		expect(t, conn, i+1, "UPDATE counter SET n = n + 1 RETURNING n")
	}

	for _, secret := range []string{"", "short", "not the secret of this cluster"} {
		cmd := c.newNode(secure...).serveCommand()
		cmd.Env = append(cmd.Env, "TERRACE_CLUSTER_SECRET="+secret)
		refuses(t, cmd, "secret")
	}
	refuses(t, c.newNode().serveCommand(), "TLS")
	expect(t, conns[0], 2, countNodes)
}

// A store that ignores If-None-Match would let two writers commit.
func testUnconditionalPutsStore(t *testing.T, c *cluster) {
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.Method != http.MethodPut {
			http.NotFound(w, r)
		}
	}))
	defer store.Close()
	cmd := c.newNode().serveCommand()
	cmd.Env = append(cmd.Env, servicetest.AWSEnv(strings.TrimPrefix(store.URL, "http://"))...)
	refuses(t, cmd, "conditional")
}
