package storage

import (
	"context"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/wal"
)

// Answer answers another store's Cluster.AskWriter. It fails with ErrNotWriter unless
// this node writes the database, and is within its lease.
func (s *Store) Answer(ctx context.Context, id uint64, encoded []byte) ([]byte, error) {
	q, err := decodeQuestion(encoded)
	if err != nil {
		return nil, err
	}
	db := s.known(id)
	if db == nil {
		return nil, ErrNotWriter
	}
	if q.flush != 0 {
		if err := db.flushTables(ctx, []catalog.TableID{q.flush}); err != nil {
			return nil, err
		}
	}
	writer := db.term.Load()
	a := answer{position: db.durable.Load().position}
	if !writer.holds() {
		return nil, ErrNotWriter
	}
	a.recent = writer.objects.Recent(q.after, a.position)
	return a.encode(), nil
}

// Reply answers another store's Cluster.AskOthers.
func (s *Store) Reply(ctx context.Context, id uint64, encoded []byte) ([]byte, error) {
	n, err := decodeNotice(encoded)
	if err != nil {
		return nil, err
	}
	switch n.kind {
	case noticeDropped:
		s.Forget(id)
		return nil, nil
	case noticePrune:
		return nil, s.purge(ctx, id)
	case noticeReach:
		if !s.reachesBucket() {
			return nil, nil
		}
		return encoded, nil
	}
	db, err := s.Database(id)
	if err != nil {
		return nil, err
	}
	if err := db.passBy(ctx, n.position, n.segments); err != nil {
		return nil, err
	}
	n.segments = db.surrender(n.segments)
	return n.encode(), nil
}

// passBy makes sure that no new snapshot has any of some segments, which no state has
// from a position on.
func (db *Database) passBy(ctx context.Context, position wal.Position, segments []uint64) error {
	if err := take(ctx, db.stateTurn); err != nil {
		return err
	}
	defer func() { <-db.stateTurn }()
	// An answer that is on its way may be older.
	db.raiseFloor(position)
	slices.Sort(segments)
	holds := slices.ContainsFunc(db.durable.Load().segments.parts, func(p *part) bool {
		_, found := slices.BinarySearch(segments, p.id)
		return found
	})
	if holds && (db.idle() || db.advance(ctx, position, nil) != nil) {
		db.unload()
	}
	return nil
}
