package ship

import (
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// mostKept is the percentage of a chunk's rows above which a trim does not pay.
const mostKept = 90

// A trim is the scratch memory in which a chunk's rows are chosen.
type trim struct {
	marks memory.Buffer[uint64]
	rows  vector.Selection
}

var trims = sync.Pool{New: func() any { return new(trim) }}

// mayMatch reports whether a part's bounds let any of the scans find a row.
func mayMatch(readers []*scanner, part storage.Part) bool {
	return slices.ContainsFunc(readers, func(s *scanner) bool { return s.err != nil || s.possible && s.MayMatch(part) })
}

// rowsFor returns, in order, the live rows that pass the predicate of any of the
// scans. If that fails or does not pay, it returns none, and the chunk goes whole.
func (t *trim) rowsFor(readers []*scanner, chunk storage.Part) (rows []uint32, isWhole bool, err error) {
	if !mayMatch(readers, chunk) {
		return nil, false, nil
	}
	pays := func(kept int) bool { return 100*kept <= mostKept*chunk.Rows() }
	if i := slices.IndexFunc(readers, func(s *scanner) bool { return len(s.op.Filter) == 0 }); i >= 0 {
		if readers = readers[i : i+1]; !pays(chunk.Rows() - chunk.DeletedRows()) {
			return nil, true, nil
		}
	}
	marks := vector.Bitmap(t.marks.Zeroed(nil, vector.Words(chunk.Rows())))
	for _, s := range readers {
		if err = s.err; s.possible {
			err = s.Mark(chunk, marks)
		}
		if err != nil {
			return nil, true, err
		}
	}
	if !pays(kernel.Count(marks)) {
		return nil, true, nil
	}
	return t.rows.Of(marks), false, nil
}
