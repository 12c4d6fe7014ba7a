package storage

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// A manifest is a header, the one record that makes a version out of nothing,
// and a checksum of both. The log file of the same generation follows it.
var manifestHeader = append([]byte("TERRMAN"), formatVersion)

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
		if err := db.checkpoint(db.tasks.ctx, spared); err != nil && db.tasks.ctx.Err() == nil {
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
	generation, err := db.log.Rotate()
	v := db.durable.Load()
	db.mu.Lock()
	db.logged = 0
	db.mu.Unlock()
	<-db.logTurn
	if err != nil {
		return err
	}

	written, err := db.putManifest(generation, v)
	if err != nil {
		return err
	}
	db.mu.Lock()
	db.manifestBytes = written
	db.mu.Unlock()
	for ; db.generation < generation; db.generation++ {
		err := errors.Join(db.store.files.Remove(db.manifestName(db.generation)),
			db.store.files.Remove(wal.FileName(logDir(db.id), db.generation)))
		if err != nil {
			return err
		}
	}
	return nil
}

// encodeManifest reads no segment, so it needs no reference to v.
func encodeManifest(v *version) ([]byte, error) {
	changes := make([]change, len(v.tables))
	for i, t := range v.tables {
		changes[i] = change{id: t.def.ID, after: t}
	}
	file, err := appendChanges(bytes.Clone(manifestHeader), &catalog.Database{}, v.catalog, changes)
	return binary.LittleEndian.AppendUint64(file, xxh3.Hash(file)), err
}

// putManifest writes that of v, moves the pointer to it, and returns its size.
func (db *Database) putManifest(generation uint64, v *version) (int64, error) {
	file, err := encodeManifest(v)
	if err != nil {
		return 0, err
	}
	if err := blob.Put(db.store.files, db.manifestName(generation), file); err != nil {
		return 0, err
	}
	return int64(len(file)), db.movePointer(generation)
}

// readManifest replays the manifest of the database's generation.
func (db *Database) readManifest(r *replay) error {
	name := db.manifestName(db.generation)
	file, err := blob.Get(db.store.files, name)
	if err != nil {
		return err
	}
	db.manifestBytes = int64(len(file))
	end := len(file) - 8
	switch {
	case end < len(manifestHeader) || binary.LittleEndian.Uint64(file[end:]) != xxh3.Hash(file[:end]):
		err = errors.New("its checksum is wrong")
	case !bytes.HasPrefix(file, manifestHeader):
		err = errors.New("its format is that of another release")
	default:
		err = r.apply(file[len(manifestHeader):end])
	}
	if err != nil {
		return pgerr.New(pgerr.DataCorrupted, "could not recover from manifest %q: %w", name, err)
	}
	return nil
}
