package storage

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
)

// retire notes the segments that the durable state loses. The caller holds db.mu,
// and a reference to before.
func (db *Database) retire(before, after *segmentSet) {
	if before == after {
		return
	}
	for _, p := range before.parts {
		db.retired[p.file] = p.def.ID
	}
	for _, p := range after.parts {
		delete(db.retired, p.file)
	}
}

// releaseSegments gives up one reference to each.
func releaseSegments(parts []*part) {
	for _, p := range parts {
		if p.file.references.Add(-1) > 0 {
			continue
		}
		if p.file.shared() {
			p.file.db.reapLater()
			continue
		}
		if err := p.file.remove(); err != nil {
			slog.Warn("an unused segment stays until the next start", "error", err)
		}
		close(p.file.released)
	}
}

// remove deletes a local file that has no reference. It may be called again.
func (f *segmentFile) remove() error {
	f.dropCached()
	if err := f.files.Delete(f.name); err != nil {
		return err
	}
	f.db.forgetFile(f)
	return nil
}

func (f *segmentFile) dropCached() {
	f.mu.Lock()
	entries := slices.Collect(maps.Values(f.entries))
	f.mu.Unlock()
	for _, entry := range entries {
		entry.Drop()
	}
}

func (db *Database) retiredFiles() map[*segmentFile]catalog.TableID {
	db.mu.Lock()
	defer db.mu.Unlock()
	return maps.Clone(db.retired)
}

// removeRetired returns once the segments that some tables have lost so far are gone.
func (db *Database) removeRetired(ctx context.Context, chosen func(catalog.TableID) bool) error {
	if db.store.cluster != nil {
		return db.reapRetired(ctx, chosen)
	}
	for f, table := range db.retiredFiles() {
		if !chosen(table) {
			continue
		}
		if err := wait(ctx, f.released); err != nil {
			return err
		}
		// The last release only logs its failure.
		if err := f.remove(); err != nil {
			return err
		}
	}
	return nil
}
