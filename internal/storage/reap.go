package storage

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
)

// A segment in a bucket is deleted by the writer, once no node has a reference to it.
// The writer asks them each time, so a hand-over has no pins to pass on.

// A storedSegment is a file of a listing.
type storedSegment struct {
	name  string
	epoch uint64
}

// reapLater has the unused segments deleted soon, on the writer of a bucket. It takes
// no lock.
func (db *Database) reapLater() {
	writer := db.term.Load()
	if db.store.cluster == nil || writer == nil || writer.reaping.Swap(true) {
		return
	}
	time.AfterFunc(db.store.limits.reap, func() {
		writer.reaping.Store(false)
		db.tasks.start(func() {
			ctx := db.tasks.context()
			left, err := db.reap(ctx, writer)
			if err != nil && writer.holds() {
				slog.Warn("unused segments stay for now", "database", db.id, "error", err)
			}
			if err != nil || left {
				db.reapLater()
			}
		})
	})
}

// reap deletes the segments that no node needs, and reports whether another node
// alone keeps any.
func (db *Database) reap(ctx context.Context, writer *term) (left bool, err error) {
	if !writer.holds() {
		return false, ErrNotWriter
	}
	stored, err := db.listSegments(writer)
	if err != nil {
		return false, err
	}
	// A file that was never written, or is gone, may still have cached columns.
	unused := db.known.unused(slices.Collect(maps.Keys(stored)), writer.lease.Epoch())
	position := db.durable.Load().position
	// Once the term has ended, a missing reference says nothing.
	if len(unused) == 0 || !writer.holds() {
		return len(unused) > 0, nil
	}
	replies, err := db.store.cluster.AskOthers(ctx, db.id, notice{noticeUnused, position, unused}.encode())
	if err != nil {
		return false, err
	}
	needed := map[uint64]bool{}
	for _, reply := range replies {
		n, err := decodeNotice(reply)
		if err != nil {
			return false, err
		}
		for _, id := range n.segments {
			needed[id] = true
		}
	}
	unused = slices.DeleteFunc(unused, func(id uint64) bool { return needed[id] })
	var names []string
	for _, id := range unused {
		if file, ok := stored[id]; ok {
			names = append(names, file.name)
		}
	}
	db.surrender(unused)
	return len(needed) > 0, db.store.files.Delete(names...)
}

// listSegments returns, by id, those of a writer and of its predecessors.
func (db *Database) listSegments(writer *term) (map[uint64]storedSegment, error) {
	stored, err := listSegments(db.store, db.id)
	maps.DeleteFunc(stored, func(_ uint64, s storedSegment) bool { return s.epoch > writer.lease.Epoch() })
	return stored, err
}

func listSegments(s *Store, database uint64) (map[uint64]storedSegment, error) {
	files, err := s.files.List(segmentsDir(database))
	stored := map[uint64]storedSegment{}
	for _, f := range files {
		var id, epoch uint64
		if _, err := fmt.Sscanf(path.Base(f.Name), segmentFormat, &id, &epoch); err == nil && f.Name == segmentName(database, epoch, id) {
			stored[id] = storedSegment{f.Name, epoch}
		}
	}
	return stored, err
}

// reapRetired is removeRetired for a bucket. It also waits for what earlier writers
// have left, of whichever table.
func (db *Database) reapRetired(ctx context.Context, chosen func(catalog.TableID) bool) error {
	writer := db.term.Load()
	if !writer.holds() {
		return ErrNotWriter
	}
	awaited, err := db.listSegments(writer)
	if err != nil {
		return err
	}
	db.keepRetired(awaited, writer, chosen)
	for delay := db.store.limits.reap / 64; ; delay = min(2*delay, db.store.limits.reap) {
		if _, err := db.reap(ctx, writer); err != nil {
			return err
		}
		stored, err := db.listSegments(writer)
		if err != nil {
			return err
		}
		if maps.DeleteFunc(awaited, func(id uint64, _ storedSegment) bool { return stored[id].name == "" }); len(awaited) == 0 {
			_, err := db.store.cluster.AskOthers(ctx, db.id, notice{kind: noticePrune}.encode())
			return cmp.Or(err, db.store.purge(ctx, db.id))
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// keepRetired rids a listing of the segments that are current, are yet to be
// committed, or are known to be another table's.
func (db *Database) keepRetired(stored map[uint64]storedSegment, writer *term, chosen func(catalog.TableID) bool) {
	retired := db.retiredFiles()
	for _, p := range db.durable.Load().segments.parts {
		delete(stored, p.id)
	}
	for id, f := range db.known.all() {
		_, wasDurable := retired[f]
		if !chosen(f.table) || f.epoch == writer.lease.Epoch() && !wasDurable && f.references.Load() > 0 {
			delete(stored, id)
		}
	}
}
