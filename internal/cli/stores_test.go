package cli

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Each folder of testdata/stores is what one release has written:
//
//	write.sql  what was run on a new store, whose admin has the password "secret"
//	store.zip  that store in data, and a backup of it in backups
//	read.sql   statements that read all of it, and leave it as it was
//	read.csv   their output
//
// To add one, make a folder with the two scripts, and run the test. It writes the other
// two files only where they are missing. Compare read.csv with write.sql before you commit.
const storesDir = "testdata/stores"

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestStoresOfAllReleasesAreRead(t *testing.T) {
	releases, err := os.ReadDir(storesDir)
	check(t, err)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { testStore(t, filepath.Join(storesDir, release.Name())) })
	}
}

func testStore(t *testing.T, release string) {
	if _, err := os.Stat(filepath.Join(release, "store.zip")); errors.Is(err, fs.ErrNotExist) {
		writeStore(t, release)
		t.Errorf("%s had no store, and now has one", release)
	}
	want, err := os.ReadFile(filepath.Join(release, "read.csv"))
	check(t, err)
	expectRows := func(when, data string) {
		t.Helper()
		if got := readStore(t, release, data); got != string(want) {
			t.Fatalf("%s, got:\n%s\nwant:\n%s", when, got, want)
		}
		expect(t, 0, "checked", "check", "--data", data)
	}
	data, _ := unpackStore(t, release)
	expectRows("as it was written", data)
	expect(t, 0, "", "sql", "--data", data, "-c", "VACUUM FULL", "-c", `\c shop`, "-c", "VACUUM FULL")
	expectRows("after a vacuum", data)

	data, backups := unpackStore(t, release)
	check(t, os.RemoveAll(filepath.Join(data, "cache")))
	expectRows("without its cache", data)

	restored := filepath.Join(t.TempDir(), "restored")
	expect(t, 0, "sound: backup 1", "check", backups)
	expect(t, 0, "restored", "restore", "--data", restored, backups)
	expectRows("from its backup", restored)

	expect(t, 0, "", "sql", "--url", "postgres://admin:secret@"+start(t, "serve", "--data", data).after("postgres: "), "-c", "SELECT")
}

func readStore(t *testing.T, release, data string) string {
	t.Helper()
	status, out := terrace(t, "", "sql", "--data", data, "--format", "csv", "-f", filepath.Join(release, "read.sql"))
	if status != 0 {
		t.Fatal(out)
	}
	return out
}

// unpackStore returns new copies of a release's data directory and backups.
func unpackStore(t *testing.T, release string) (data, backups string) {
	archive, err := zip.OpenReader(filepath.Join(release, "store.zip"))
	check(t, err)
	defer archive.Close()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, archive))
	return filepath.Join(dir, "data"), filepath.Join(dir, "backups")
}

func writeStore(t *testing.T, release string) {
	dir := t.TempDir()
	data := filepath.Join(dir, "data")
	expect(t, 0, "", "sql", "--data", data, "-f", filepath.Join(release, "write.sql"))
	expect(t, 0, "", "backup", "--data", data, filepath.Join(dir, "backups"))
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	check(t, archive.AddFS(os.DirFS(dir)), archive.Close())
	rows := readStore(t, release, data)
	check(t, os.WriteFile(filepath.Join(release, "store.zip"), packed.Bytes(), 0o644), os.WriteFile(filepath.Join(release, "read.csv"), []byte(rows), 0o644))
}
