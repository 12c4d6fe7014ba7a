package storage

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

const manifestMagic = "TERRMAN"

// A manifest is a header, the one record that makes a version out of nothing,
// and a checksum of both. The log of the same generation follows it.
var manifestHeader = append([]byte(manifestMagic), formatVersion)

// leastFrame returns the bytes that a frame counts as, at least. Recovery takes a
// request for each that is an object.
func (s *Store) leastFrame() int64 {
	if s.bucket == nil {
		return 0
	}
	return s.limits.log / s.limits.objects
}

// startManifest writes a manifest in the background if the log has grown long
// enough to be worth it. If the last was large, it first takes all but small
// tables' chunks out of memory. The caller holds db.mu.
func (db *Database) startManifest() {
	if db.logged < max(db.store.limits.log, 2*db.manifestBytes) {
		return
	}
	spared := math.MaxInt
	if limit := db.store.limits.log; db.manifestBytes > limit/2 {
		spared = int(limit / 512)
	}
	db.logged = 0
	db.tasks.start(func() {
		if err := db.checkpoint(db.tasks.context(), spared); err != nil && db.tasks.context().Err() == nil {
			slog.Warn("could not write a manifest, so the log grows", "error", err)
		}
	})
}

// writeManifest starts a new generation, and deletes the older ones.
func (db *Database) writeManifest(ctx context.Context) error {
	if err := take(ctx, db.manifestTurn); err != nil {
		return err
	}
	defer func() { <-db.manifestTurn }()

	db.store.cache.Trim()
	db.logTurn <- struct{}{}
	writer := db.term.Load()
	generation, err := db.rotate(writer)
	v := db.durable.Load()
	<-db.logTurn
	if err != nil {
		return err
	}

	written, err := db.putManifest(generation, v)
	if err == nil {
		err = db.movePointer(writer.lease, generation)
	}
	if err != nil {
		return cmp.Or(err, db.removeOvertaken(generation))
	}
	db.mu.Lock()
	db.manifestBytes = written
	db.mu.Unlock()
	db.reapLater()
	return db.removeBefore(generation)
}

// removeOvertaken deletes a manifest that has come after a later writer's, whose own
// deletions may then have missed it.
func (db *Database) removeOvertaken(generation uint64) error {
	current, err := db.generation()
	if errors.Is(err, errDropped) || err == nil && current > generation {
		return db.store.files.Delete(db.manifestName(generation))
	}
	return err
}

// rotate starts a generation of the log. The caller has the log's turn.
func (db *Database) rotate(writer *term) (uint64, error) {
	if !writer.holds() {
		return 0, ErrNotWriter
	}
	generation, err := writer.log.Rotate()
	if err != nil {
		err = db.logFailed(writer, err)
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.logged = 0
	return generation, err
}

// removeBefore deletes the manifests and the log that a generation has replaced.
func (db *Database) removeBefore(generation uint64) error {
	files, err := db.store.files.List(logDir(db.id))
	if err != nil {
		return err
	}
	var names []string
	for _, f := range files {
		if number, ok := wal.Number(f.Name); ok && number < generation && !wal.IsFence(f) {
			names = append(names, f.Name)
		}
	}
	return db.store.files.Delete(names...)
}

// encodeManifest reads no segment, so it needs no reference to v.
func encodeManifest(v *version, portable bool) ([]byte, error) {
	changes := make([]change, len(v.tables))
	for i, t := range v.tables {
		changes[i] = change{id: t.def.ID, after: t}
	}
	e := encoder{bytes: bytes.Clone(manifestHeader), portable: portable}
	described := v.catalog
	if portable {
		described = described.BackedUp()
	}
	_, err := e.changes(&catalog.Database{}, described, changes)
	for _, counter := range slices.Sorted(maps.Keys(v.counters)) {
		e.position(counter, v.counters[counter])
	}
	return binary.LittleEndian.AppendUint64(e.bytes, xxh3.Hash(e.bytes)), err
}

// putManifest writes that of v, and returns its size.
func (db *Database) putManifest(generation uint64, v *version) (int64, error) {
	file, err := encodeManifest(v, false)
	if err != nil {
		return 0, err
	}
	return int64(len(file)), blob.Put(db.store.files, db.manifestName(generation), file)
}

// readManifest starts a replay with the manifest of a generation.
func (db *Database) readManifest(generation uint64) (*replay, error) {
	name := db.manifestName(generation)
	file, err := blob.Get(db.store.files, name)
	if err != nil {
		return nil, err
	}
	r, err := decodeManifest(file)
	if err != nil {
		return nil, pgerr.Unreadable(fmt.Sprintf("manifest %q", name), err)
	}
	return r, nil
}

func decodeManifest(file []byte) (*replay, error) {
	end := len(file) - 8
	if end < len(manifestHeader) || !bytes.HasPrefix(file, []byte(manifestMagic)) || binary.LittleEndian.Uint64(file[end:]) != xxh3.Hash(file[:end]) {
		return nil, errors.New("its checksum is wrong")
	}
	if format := file[len(manifestMagic)]; format != formatVersion {
		return nil, pgerr.OtherFormat("it", format, formatVersion)
	}
	r := newReplay(&version{catalog: &catalog.Database{}})
	r.manifestBytes = int64(len(file))
	return r, r.apply(file[len(manifestHeader):end])
}
