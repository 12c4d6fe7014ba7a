package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// expect runs the command, and checks its status and a part of its output.
func expect(t *testing.T, status int, want string, args ...string) {
	t.Helper()
	if got, out := terrace(t, "", args...); got != status || !strings.Contains(out, want) {
		t.Fatalf("%q: status %d, want %d and %q in:\n%s", args, got, status, want, out)
	}
}

func filesUnder(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// flip damages one byte of a file, at a fraction of its length, or mends it again.
func flip(t *testing.T, path string, at float64) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	data[int(at*float64(len(data)-1))] ^= 1
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// shopStore makes a store whose table has rows in a segment, replaced rows, and
// rows that are only in the log. It returns the store and a place for backups.
func shopStore(t *testing.T) (data, backups string) {
	data, backups = t.TempDir(), filepath.Join(t.TempDir(), "it's here")
	expect(t, 0, "", "sql", "--data", data, "-c", "CREATE DATABASE shop; CREATE DATABASE unused; ALTER ROLE admin PASSWORD 'secret'")
	expect(t, 0, "", "sql", "--data", data, "-d", "shop", "-c", `CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, note text) WITH (upsert = true);
		INSERT INTO t SELECT g, 1, md5(g::text) FROM generate_series(1, 5000) g; CHECKPOINT;
		INSERT INTO t VALUES (1, 2, NULL), (5001, 1, 'new')`)
	return data, backups
}

const totals = "SELECT count(*), sum(n), count(note) FROM t"

func TestBackupAndRestore(t *testing.T) {
	data, backups := shopStore(t)
	expect(t, 0, "backup 1 is complete", "backup", "--data", data, backups)
	segment := filesUnder(t, filepath.Join(backups, "segments"))[0]
	before, _ := os.Stat(segment)
	expect(t, 0, "", "sql", "--data", data, "-d", "shop", "-c", "INSERT INTO t VALUES (2, 100, 'later')")
	expect(t, 0, "backup 2 is complete", "backup", "--data", data, backups)
	if after, _ := os.Stat(segment); !os.SameFile(before, after) {
		t.Error("a segment was copied twice")
	}
	expect(t, 0, "with main, shop, unused\nsound: backup 2", "check", backups)

	// A database beside its original shares nothing with it.
	expect(t, 0, "restored from backup 1", "restore", "--data", data, backups, "-d", "shop", "--as", "Old", "--backup", "1")
	expect(t, 0, "restored", "restore", "--data", data, backups, "-d", "unused", "--as", "empty")
	expect(t, 0, "5001,5101,5000", "sql", "--data", data, "-d", "shop", "--format", "csv", "-c", totals)
	expect(t, 0, "5001,5002,5000", "sql", "--data", data, "-d", "Old", "--format", "csv", "-c", "DROP DATABASE shop;"+totals)
	expect(t, 0, "5001,5003,5000", "sql", "--data", data, "-d", "Old", "--format", "csv", "-c", "INSERT INTO t VALUES (3, 2, ''); VACUUM FULL;"+totals)
	expect(t, 0, `checked database "Old": tables 1, segments 1, rows 5001`, "check", "--data", data)

	// The whole store comes back with its password.
	t.Setenv(passwordVariable, "ignored")
	fresh := filepath.Join(t.TempDir(), "fresh")
	expect(t, 0, "restored backup 2", "restore", "--data", fresh, backups)
	url := "postgres://admin:secret@" + start(t, "serve", "--data", fresh).after("postgres: ")
	expect(t, 0, "5001,5101,5000", "sql", "--url", url, "-d", "shop", "--format", "csv", "-c", totals)

	expect(t, 0, "backup 3", "backup", "--data", data, backups, "--keep", "1")
	expect(t, 0, "with Old, empty, main, unused\n", "check", backups)
	if _, err := os.Stat(segment); err == nil {
		t.Error("a segment that no backup needs was kept")
	}
	expect(t, 1, "has no backup 2", "restore", "--data", data, backups, "-d", "shop", "--backup", "2")
}

func TestRestoreKeepsHiddenState(t *testing.T) {
	data, backups := t.TempDir(), t.TempDir()
	expect(t, 0, "", "sql", "--data", data, "-c", `
		CREATE TABLE counted (id int GENERATED ALWAYS AS IDENTITY, gone text, u int UNIQUE);
		INSERT INTO counted (u) VALUES (1), (2); DELETE FROM counted WHERE u = 2; CHECKPOINT;
		ALTER TABLE counted DROP COLUMN gone; ALTER TABLE counted ADD COLUMN added int DEFAULT 7;
		CREATE TABLE versioned (id int PRIMARY KEY, v int NOT NULL) WITH (upsert = true, version_column = v);
		INSERT INTO versioned VALUES (1, 5); DELETE FROM versioned; CHECKPOINT;
		CREATE TEMP TABLE passing (a int); BACKUP TO '`+backups+`';
		RESTORE DATABASE main AS copy FROM '`+backups+`'`)
	expect(t, 0, `"copy": tables 2`, "check", "--data", data)
	expect(t, 0, "fresh,added\nf,7\nt,7\ncount\n0\n", "sql", "--data", data, "-d", "copy", "--format", "csv", "-c", `
		INSERT INTO counted (u) VALUES (3); SELECT id > 2 AS fresh, added FROM counted ORDER BY u;
		INSERT INTO versioned VALUES (1, 4); SELECT count(*) FROM versioned`)
}

func TestBackupRefuses(t *testing.T) {
	data, backups := shopStore(t)
	missing := filepath.Join(t.TempDir(), "missing")
	expect(t, 0, "", "backup", "--data", data, backups)
	expect(t, 1, "not a data directory", "backup", "--data", missing, backups)
	expect(t, 1, "not a data directory", "check", "--data", missing)
	expect(t, 1, "neither empty nor a backup directory", "backup", "--data", data, data)
	expect(t, 1, "not a backup directory", "restore", "--data", missing, data)
	expect(t, 1, "already holds a store", "restore", "--data", data, backups)
	expect(t, 1, "42P04", "restore", "--data", data, backups, "-d", "shop")
	expect(t, 1, "3D000", "restore", "--data", data, backups, "-d", "other")
	expect(t, 1, "absolute path", "sql", "--data", data, "-c", "BACKUP TO 'here'")
	expect(t, 1, "positive integer", "sql", "--data", data, "-c", "BACKUP TO 'here' KEEP 0")
	expect(t, 1, "25001", "sql", "--data", data, "-c", "BEGIN; CHECK STORE")
	if _, err := os.Stat(missing); err == nil {
		t.Error("a command that failed made a directory")
	}
}

func TestDamagedBackupIsNeverRestored(t *testing.T) {
	data, backups := shopStore(t)
	expect(t, 0, "", "backup", "--data", data, backups)
	fresh := t.TempDir()
	for _, path := range filesUnder(t, backups) {
		if filepath.Base(path) == "terrace-backups" {
			continue
		}
		flip(t, path, 0.5)
		expect(t, 1, filepath.Base(path), "check", backups)
		expect(t, 1, filepath.Base(path), "restore", "--data", fresh, backups)
		flip(t, path, 0.5)
	}
	expect(t, 0, "restored", "restore", "--data", fresh, backups)

	segment := filesUnder(t, filepath.Join(backups, "segments"))[0]
	flip(t, segment, 0.5)
	expect(t, 1, "is damaged", "restore", "--data", data, backups, "-d", "shop", "--as", "copy")
	expect(t, 1, "3D000", "sql", "--data", data, "-d", "copy")

	// The next backup copies a file that has been deleted, and so mends the first.
	if err := os.Remove(segment); err != nil {
		t.Fatal(err)
	}
	expect(t, 0, "", "backup", "--data", data, backups)
	expect(t, 0, "sound: backup 1", "check", backups)
}

func TestCheckNamesDamagedFiles(t *testing.T) {
	t.Setenv(passwordVariable, "ignored")
	data, backups := shopStore(t)
	url := "postgres://admin:secret@" + start(t, "serve", "--data", data).after("postgres: ")
	for _, path := range filesUnder(t, filepath.Join(data, "databases")) {
		places := []float64{0, 0.01, 0.5, 0.999, 1}
		if strings.HasSuffix(path, ".log") {
			// The last frame is empty, and holds no commit.
			places = []float64{0, 0.5, 0.9}
		}
		for _, at := range places {
			flip(t, path, at)
			expect(t, 1, filepath.Base(path), "check", "--url", url)
			if strings.HasSuffix(path, ".parquet") {
				expect(t, 1, filepath.Base(path), "backup", "--url", url, backups)
			}
			flip(t, path, at)
		}
	}
	expect(t, 1, "no complete backup", "check", backups)
	expect(t, 0, "rows 5001", "check", "--url", url)
}

// Each transaction keeps the sum of two tables at zero, while checkpoints and
// merges replace the files under the backups.
func TestBackupWhileWriting(t *testing.T) {
	t.Setenv(passwordVariable, "secret")
	url := "postgres://admin@" + start(t, "serve", "--data", t.TempDir()).after("postgres: ")
	backups := t.TempDir()
	const table = " (id int PRIMARY KEY, n int) WITH (upsert = true);"
	expect(t, 0, "", "sql", "--url", url, "-c", "CREATE TABLE a"+table+"CREATE TABLE b"+table)
	var script strings.Builder
	for i := range 150 {
		rows := fmt.Sprintf("FROM generate_series(%d, %d) g", 37*i, 37*i+99)
		fmt.Fprintf(&script, "BEGIN; INSERT INTO a SELECT g %% 700, %d %s; INSERT INTO b SELECT g %% 700, -%[1]d %[2]s; COMMIT;\n", i, rows)
		script.WriteString([]string{"", "", "CHECKPOINT;", "", "VACUUM;"}[i%5])
	}
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		if status, out := terrace(t, script.String(), "sql", "--url", url); status != 0 {
			t.Error(out)
		}
	})
	for i := range 10 {
		name := fmt.Sprint("copy", i)
		expect(t, 0, "", "backup", "--url", url, backups, "--keep", "2")
		expect(t, 0, "", "restore", "--url", url, backups, "-d", "main", "--as", name)
		expect(t, 0, "count\n0\n", "sql", "--url", url, "-d", name, "--format", "csv", "-c",
			"SELECT count(*) FROM a FULL JOIN b ON a.id = b.id WHERE coalesce(a.n + b.n, 1) <> 0")
		expect(t, 0, "", "check", "--url", url)
	}
}
