package session

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage"
)

// smallTable is the size below which a table's growth is no reason to replan.
const smallTable = 64

type tableSize struct {
	id   catalog.TableID
	rows int64
}

// statistics answers the optimizer from a snapshot, and notes the size of each
// table that it asks about.
type statistics struct {
	snapshot *storage.Snapshot
	sizes    []tableSize
	err      error
}

func (s *statistics) Rows(table *catalog.Table) float64 {
	size := tableSize{table.ID, s.snapshot.Table(table.ID).Rows()}
	if !slices.Contains(s.sizes, size) {
		s.sizes = append(s.sizes, size)
	}
	return float64(size.rows)
}

func (s *statistics) Column(table *catalog.Table, column catalog.ColumnID) catalog.ColumnStats {
	stats, err := s.snapshot.Table(table.ID).Stats(column)
	s.err = cmp.Or(s.err, err)
	return stats
}

// outgrown reports whether any of the tables has doubled.
func outgrown(sizes []tableSize, snapshot *storage.Snapshot) bool {
	for _, size := range sizes {
		if snapshot.Table(size.id).Rows() >= 2*max(size.rows, smallTable) {
			return true
		}
	}
	return false
}
