package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// background is a command that runs until it is stopped.
type background struct {
	t     *testing.T
	lines *bufio.Scanner
	// stop returns once the command has ended well.
	stop func()
}

func start(t *testing.T, args ...string) background {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer w.Close()
		var stderr strings.Builder
		if Run(ctx, append(args, "--pg", "127.0.0.1:0", "--http", "127.0.0.1:0"), nil, w, &stderr) != 0 {
			t.Errorf("%s failed: %s", args[0], &stderr)
		}
	}()
	stop := func() {
		cancel()
		_, _ = io.Copy(io.Discard, r)
		<-ended
	}
	t.Cleanup(stop)
	return background{t, bufio.NewScanner(r), stop}
}

// after returns the rest of the next line that has a prefix.
func (b background) after(prefix string) string {
	b.t.Helper()
	for b.lines.Scan() {
		if rest, ok := strings.CutPrefix(b.lines.Text(), prefix); ok {
			return rest
		}
	}
	b.t.Fatalf("no line starts with %q", prefix)
	return ""
}

func TestServe(t *testing.T) {
	t.Setenv(passwordVariable, "")
	dir := filepath.Join(t.TempDir(), "new")
	server := start(t, "serve", "--data", dir)
	path := server.after("The password of admin is in ")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("password file: %v, %v", info, err)
	}
	password, _ := os.ReadFile(path)
	login := "postgres://admin:" + strings.TrimSpace(string(password)) + "@"
	url := login + server.after("postgres: ")

	answer, err := http.Get("http://" + server.after("http: ") + "/healthz")
	if err != nil || answer.StatusCode != http.StatusOK {
		t.Fatalf("health: %v, %v", answer, err)
	}
	answer.Body.Close()
	if status, out := terrace(t, "", "sql", "--url", url, "-c", "CREATE TABLE t (a int); INSERT INTO t VALUES (7)"); status != 0 {
		t.Error(out)
	}
	if status, out := terrace(t, "", "sql", "--data", dir); status != 1 || !strings.Contains(out, dir) {
		t.Errorf("a second owner: status %d, %s", status, out)
	}
	server.stop()

	t.Setenv(passwordVariable, "too late")
	url = login + start(t, "serve", "--data", dir).after("postgres: ")
	if _, out := terrace(t, "", "sql", "--url", url, "--format", "csv", "-c", "SELECT a FROM t"); out != "a\n7\n" {
		t.Errorf("after a restart: %s", out)
	}
}

func TestServeRefuses(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	for args, want := range map[string]string{
		"--pg 0.0.0.0:0":               "--allow-plaintext",
		"--http :0":                    "--allow-plaintext",
		"--allow-plaintext --pprof :0": "beyond loopback",
		"--pg 5433":                    "HOST:PORT",
		"--tls-cert c":                 "tls-key",
		"--tls-cert c --tls-key k":     "cannot load",
		"--memory 100MiB --workers 1":  "at least 128 MiB",
		"--memory 8":                   "at least 64 MiB",
	} {
		status, out := terrace(t, "", append([]string{"serve", "--data", dir}, strings.Fields(args)...)...)
		if _, err := os.Stat(dir); status != 1 || !strings.Contains(out, want) || err == nil {
			t.Errorf("%s: status %d, directory %v, %s", args, status, err, out)
		}
	}
}

// Each is refused before anything is reached.
func TestNodeRefuses(t *testing.T) {
	const shared, node = "--etcd 127.0.0.1:1 --store nowhere ", "--etcd 127.0.0.1:1 --store nowhere --rpc 127.0.0.1:0 "
	dir := filepath.Join(t.TempDir(), "new")
	refuses := func(args, want string) {
		t.Helper()
		status, out := terrace(t, "", append([]string{"serve", "--data", dir}, strings.Fields(args)...)...)
		if _, err := os.Stat(dir); status != 1 || !strings.Contains(out, want) || err == nil {
			t.Errorf("%s: status %d, directory %v, %s", args, status, err, out)
		}
	}
	t.Setenv(secretVariable, "known to the nodes of a test")
	for args, want := range map[string]string{
		"--etcd=":                             "needs --etcd",
		"--rpc 127.0.0.1:0":                   "needs --etcd",
		"--advertise 127.0.0.1:1":             "needs --etcd",
		"--etcd 127.0.0.1:1,":                 "needs --etcd",
		"--etcd 127.0.0.1:1":                  "needs --store",
		shared:                                "needs --rpc",
		shared + "--rpc :0":                   "beyond loopback",
		shared + "--rpc :0 --allow-plaintext": "give --advertise",
		node + "--advertise 127.0.0.1:0":      "HOST:PORT",
		node + "--advertise 0.0.0.0:1":        "HOST:PORT",
		node + "--advertise 192.0.2.1:1":      "beyond loopback",
		node + "--etcd-cert c":                "etcd-key",
		node:                                  "s3://BUCKET/PREFIX",
	} {
		refuses(args, want)
	}
	t.Setenv(etcdUserVariable, "terrace")
	refuses(node, etcdPasswordVariable)
	t.Setenv(etcdUserVariable, "")
	t.Setenv(secretVariable, "short")
	refuses(node, secretVariable)
}

func TestDemo(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	demo := start(t, "demo", "--orders", "5000")
	links := "  http://" + demo.after("http: ") + "/#/"
	var script []string
	for range 2 {
		link, err := url.ParseQuery(demo.after(links + "query?"))
		if err != nil || link.Get("sql") == "" {
			t.Fatalf("link: %v, %v", link, err)
		}
		script = append(script, link.Get("sql"))
	}
	if got := demo.after("Tenant 2 sends"); strings.Contains(got, " 0 refused") || !strings.Contains(demo.after("  ERROR"), "54T01") {
		t.Errorf("tenant 2: %s", got)
	}
	if got := demo.after("Tenant 1 sends"); !strings.HasSuffix(got, " 0 refused") {
		t.Errorf("tenant 1: %s", got)
	}
	address := demo.after("  psql ")
	script = append(script, "SELECT count(*) FROM orders WHERE id <= 5000")
	if status, out := terrace(t, strings.Join(script, ";\n"), "sql", "--url", address, "--format", "csv"); status != 0 || !strings.HasSuffix(out, "count\n5000\n") {
		t.Errorf("got %s", out)
	}
	demo.stop()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
