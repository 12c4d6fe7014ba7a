package backup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

const (
	formatVersion = 1
	indexSuffix   = ".backup"
	manifestsDir  = "manifests"
	segmentsDir   = "segments"
)

func indexName(number int) string { return fmt.Sprintf("%06d%s", number, indexSuffix) }

func manifestName(number int, database uint64) string {
	return fmt.Sprintf("%s/%06d.%d", manifestsDir, number, database)
}

func segmentName(database, id uint64) string {
	return fmt.Sprintf("%s/%d/%016x.parquet", segmentsDir, database, id)
}

// Backup is one state of a store. Its file is a line with a checksum, and JSON.
type Backup struct {
	Format int       `json:"format"`
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	// Meta is the store's metadata: its databases' names, its roles and all else.
	Meta []meta.Entry `json:"meta"`
	// Databases are by id. One that was never used has no data, and is not here.
	Databases map[uint64]database `json:"databases"`

	dir *Dir
}

type database struct {
	Manifest digest            `json:"manifest"`
	Segments map[uint64]digest `json:"segments"`
}

// digest tells whether a file is still the one that was written.
type digest struct {
	Size int64  `json:"size"`
	Hash uint64 `json:"xxh3"`
}

// files returns the digest of each file of the backup but its index, by name.
func (b *Backup) files() map[string]digest {
	files := map[string]digest{}
	for id, db := range b.Databases {
		files[manifestName(b.Number, id)] = db.Manifest
		for segment, digest := range db.Segments {
			files[segmentName(id, segment)] = digest
		}
	}
	return files
}

// Size returns the bytes of the backup's files, shared ones included.
func (b *Backup) Size() (bytes int64) {
	for _, digest := range b.files() {
		bytes += digest.Size
	}
	return bytes
}

func checksumLine(body []byte) []byte { return fmt.Appendf(nil, "%016x", xxh3.Hash(body)) }

func (d *Dir) writeIndex(b *Backup) error {
	body, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return blob.Put(d.files, indexName(b.Number), append(append(checksumLine(body), '\n'), body...))
}

func (d *Dir) readIndex(number int) (*Backup, error) {
	file, err := blob.Get(d.files, indexName(number))
	if err != nil {
		return nil, err
	}
	return d.decodeIndex(number, file)
}

func (d *Dir) decodeIndex(number int, file []byte) (*Backup, error) {
	name := indexName(number)
	sum, body, _ := bytes.Cut(file, []byte("\n"))
	if !bytes.Equal(sum, checksumLine(body)) {
		return nil, d.damaged(name)
	}
	b := &Backup{dir: d}
	err := json.Unmarshal(body, b)
	if b.Format != formatVersion && b.Format != 0 {
		return nil, pgerr.OtherFormat(fmt.Sprint("backup ", number), b.Format, formatVersion)
	}
	if err != nil || b.Format == 0 || b.Number != number {
		return nil, d.damaged(name)
	}
	if err := storage.CheckFormat(meta.Entries(b.Meta)); err != nil {
		return nil, pgerr.Unreadable(fmt.Sprint("backup ", number), err)
	}
	return b, nil
}

func (d *Dir) damaged(name string) error {
	return pgerr.New(pgerr.DataCorrupted, "backup file %q is damaged", filepath.Join(d.path, name))
}
