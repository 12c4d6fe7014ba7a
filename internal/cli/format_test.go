package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"
	"go.etcd.io/bbolt"

	"github.com/terrace/terrace/internal/meta"
)

const (
	firstRelease = storesDir + "/1"
	refusal      = "99, and this release reads only format"
	newerHeader  = `{"format": 99, "lastId": "of another type"}`
)

var le = binary.LittleEndian

// hashes returns that of each file under a directory.
func hashes(t *testing.T, dir string) map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	for _, path := range filesUnder(t, dir) {
		file, err := os.ReadFile(path)
		check(t, err)
		sums[path] = sha256.Sum256(file)
	}
	return sums
}

// expectRefusal runs a command that must fail, and change nothing under dir.
func expectRefusal(t *testing.T, dir string, args ...string) {
	t.Helper()
	before := hashes(t, dir)
	expect(t, 1, refusal, args...)
	if !maps.Equal(hashes(t, dir), before) {
		t.Errorf("%q has changed a file", args)
	}
}

// editFiles changes the files under a directory that match a pattern.
func editFiles(t *testing.T, dir, pattern string, edit func([]byte) []byte) {
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	check(t, err)
	for _, path := range paths {
		file, err := os.ReadFile(path)
		check(t, err, os.WriteFile(path, edit(file), 0o600))
	}
}

// Each of these gives a file the format 99, and keeps its checksums right.

func newerManifest(file []byte) []byte {
	file[len("TERRMAN")] = 99
	return sealManifest(file)
}

func newerCatalog(file []byte) []byte {
	return sealManifest(bytes.Replace(file, []byte(`"format":1,"lastId"`), []byte(`"format":99,"other"`), 1))
}

// newerColumn finds a small column of a manifest by its checksum, which its version follows.
func newerColumn(file []byte) []byte {
	for rest := file; len(rest) > 8; rest = rest[1:] {
		for size := 32; size <= min(len(rest), 128); size += 8 {
			if le.Uint64(rest) == xxh3.Hash(rest[8:size]) {
				rest[8] = 99
				le.PutUint64(rest, xxh3.Hash(rest[8:size]))
				return sealManifest(file)
			}
		}
	}
	return file
}

func sealManifest(file []byte) []byte {
	return le.AppendUint64(file[:len(file)-8], xxh3.Hash(file[:len(file)-8]))
}

func newerLog(file []byte) []byte {
	file[len("TERRLOG")] = 99
	le.PutUint64(file[24:], xxh3.Hash(file[:24]))
	return file
}

func putEntry(t *testing.T, data, key, value string) {
	store, err := meta.Open(filepath.Join(data, "meta.db"))
	check(t, err)
	check(t, store.Update(func(tx meta.Tx) error { return tx.Put(key, []byte(value)) }), store.Close())
}

func TestNewerStoreIsRefusedUntouched(t *testing.T) {
	files := func(pattern string, edit func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, data string) { editFiles(t, data, "databases/*/log/"+pattern, edit) }
	}
	for format, raise := range map[string]func(t *testing.T, data string){
		"store":    func(t *testing.T, data string) { putEntry(t, data, "storage/format", "99") },
		"roles":    func(t *testing.T, data string) { putEntry(t, data, "tenant/header", newerHeader) },
		"manifest": files("*.manifest", newerManifest),
		"catalog":  files("*.manifest", newerCatalog),
		"column":   files("*.manifest", newerColumn),
		"log":      files("*.log", newerLog),
		"meta.db": func(t *testing.T, data string) {
			db, err := bbolt.Open(filepath.Join(data, "meta.db"), 0o600, nil)
			check(t, err)
			check(t, db.Update(func(tx *bbolt.Tx) error { _, err := tx.CreateBucket([]byte("v99")); return err }), db.Close())
		},
	} {
		t.Run(format, func(t *testing.T) {
			data, backups := unpackStore(t, firstRelease)
			raise(t, data)
			// A start deletes such files, which another release may need.
			for _, name := range []string{"databases/unknown", "cache/unknown.tmp"} {
				check(t, os.WriteFile(filepath.Join(data, name), nil, 0o600))
			}
			for _, args := range [][]string{
				{"serve", "--pg", "127.0.0.1:0", "--http", "127.0.0.1:0"}, {"sql", "-c", "SELECT"}, {"check"},
				{"backup", backups}, {"restore", backups, "-d", "shop", "--as", "copy"},
			} {
				expectRefusal(t, filepath.Dir(data), append(args, "--data", data)...)
			}
		})
	}
}

// A start reads no segment, so one of another format is refused by what reads it.
func TestNewerSegmentIsNeitherReadNorReplaced(t *testing.T) {
	data, _ := unpackStore(t, firstRelease)
	check(t, os.RemoveAll(filepath.Join(data, "cache")))
	editFiles(t, data, "databases/*/segments/*", func(file []byte) []byte {
		footer := file[len(file)-8-int(le.Uint32(file[len(file)-8:])) : len(file)-8]
		// The value follows the key, after its field's tag and its length.
		const key = "terrace.format"
		footer[bytes.Index(footer, []byte(key))+len(key)+2] = '9'
		le.PutUint64(file[len(file)-8-len(footer)-8:], xxh3.Hash(footer))
		return file
	})
	before := hashes(t, filepath.Join(data, "databases"))
	for _, text := range []string{"SELECT * FROM scalars", "VACUUM FULL", "CHECK STORE"} {
		expect(t, 1, "has format 9, and this release reads only format", "sql", "--data", data, "-c", text)
	}
	after := hashes(t, filepath.Join(data, "databases"))
	for path, sum := range before {
		if filepath.Ext(path) == ".parquet" && after[path] != sum {
			t.Errorf("%s has changed", path)
		}
	}
}

// index is that of a backup, with the parts that tests change.
type index struct {
	Format, Number int
	Meta           []meta.Entry
	Databases      map[string]*struct {
		Manifest struct{ Size, XXH3 uint64 }
		Segments json.RawMessage
	}
}

func (i *index) set(key, value string) {
	i.Meta[slices.IndexFunc(i.Meta, func(e meta.Entry) bool { return e.Key == key })].Value = []byte(value)
}

func TestNewerBackupIsRefusedUntouched(t *testing.T) {
	for format, raise := range map[string]func(t *testing.T, backups string, i *index){
		"index": func(_ *testing.T, _ string, i *index) { i.Format = 99 },
		"store": func(_ *testing.T, _ string, i *index) { i.set("storage/format", "99") },
		"roles": func(_ *testing.T, _ string, i *index) { i.set("tenant/header", newerHeader) },
		"manifest": func(t *testing.T, backups string, i *index) {
			for id, database := range i.Databases {
				editFiles(t, backups, "manifests/000001."+id, func(file []byte) []byte {
					file = newerManifest(file)
					database.Manifest.XXH3 = xxh3.Hash(file)
					return file
				})
			}
		},
	} {
		t.Run(format, func(t *testing.T) {
			data, backups := unpackStore(t, firstRelease)
			editFiles(t, backups, "000001.backup", func(file []byte) []byte {
				var i index
				_, body, _ := bytes.Cut(file, []byte("\n"))
				check(t, json.Unmarshal(body, &i))
				raise(t, backups, &i)
				body, err := json.Marshal(i)
				check(t, err)
				return fmt.Appendf(nil, "%016x\n%s", xxh3.Hash(body), body)
			})
			root := filepath.Dir(data)
			expectRefusal(t, root, "restore", "--data", filepath.Join(root, "new"), backups)
			expectRefusal(t, filepath.Join(data, "databases"), "restore", "--data", data, backups, "-d", "shop", "--as", "copy")
			if format != "manifest" {
				expectRefusal(t, backups, "check", backups)
				expectRefusal(t, backups, "backup", "--data", data, backups, "--keep", "1")
			}
		})
	}
}
