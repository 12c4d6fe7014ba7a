package parquet

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/vector"
)

const (
	// A step is long enough to pay for its goroutines, and short enough to stay in the cache.
	maxStepRows  = 8 * vector.BlockRows
	maxStepBytes = 16 << 20
	// valueBytes is about what a decoded value takes beyond its stored bytes.
	valueBytes = 16
)

// step is some rows of one row group, which are decoded together.
type step struct {
	group *format.RowGroup
	// before counts the file's rows before the step's.
	before int64
	rows   int
	// first and last say whether it starts and ends its group.
	first, last bool
}

// steps divides a file's rows.
type steps struct {
	groups []*format.RowGroup
	// done counts the rows of the first group that have been given, and before those of the file.
	done, before int64
	rows         int64
}

func (s *steps) next() (_ step, ok bool) {
	if len(s.groups) == 0 {
		return step{}, false
	}
	group := s.groups[0]
	if s.done == 0 {
		s.rows = stepRows(group)
	}
	rows := min(s.rows, group.NumRows-s.done)
	next := step{group: group, before: s.before, rows: int(rows), first: s.done == 0, last: s.done+rows == group.NumRows}
	s.done, s.before = s.done+rows, s.before+rows
	if next.last {
		s.groups, s.done = s.groups[1:], 0
	}
	return next, true
}

func stepRows(group *format.RowGroup) int64 {
	bytes := 0.0
	for i := range group.Columns {
		meta := &group.Columns[i].MetaData
		bytes += float64(max(meta.TotalUncompressedSize, 0)) + valueBytes*float64(max(meta.NumValues, 1))
	}
	return int64(max(1, min(maxStepBytes*float64(group.NumRows)/bytes, maxStepRows)))
}
