package storage

import (
	"context"
	"path"

	"golang.org/x/sync/errgroup"
)

// purge is each node's share of a full vacuum. It rids the cache of deleted segments,
// and waits for the uploads of the node's past terms, which end by deleting themselves.
func (s *Store) purge(ctx context.Context, id uint64) error {
	if db := s.known(id); db != nil {
		writer := db.term.Load()
		for _, f := range db.known.all() {
			if f.written == nil || writer.holds() && f.epoch == writer.lease.Epoch() {
				continue
			}
			if err := wait(ctx, f.written); err != nil {
				return err
			}
		}
		if err := take(ctx, db.manifestTurn); err != nil {
			return err
		}
		<-db.manifestTurn
	}
	return s.pruneCache(id)
}

// pruneCaches is pruneCache for each database that the cache has columns of.
func (s *Store) pruneCaches() error {
	files, err := s.local.List(cacheDir)
	if err != nil {
		return err
	}
	seen := map[uint64]bool{}
	var pruners errgroup.Group
	pruners.SetLimit(16)
	for _, f := range files {
		if database, _ := cachedSegment(path.Base(f.Name)); !seen[database] {
			seen[database] = true
			pruners.Go(func() error { return s.pruneCache(database) })
		}
	}
	return pruners.Wait()
}

// pruneCache deletes the columns of segments that went while the node was away.
func (s *Store) pruneCache(database uint64) error {
	stored, err := listSegments(s, database)
	if err == nil {
		s.dropCached(database, func(id uint64) bool { return stored[id].name == "" })
	}
	return err
}
