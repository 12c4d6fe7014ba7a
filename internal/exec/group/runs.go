package group

import (
	"math"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/vector"
)

// minRunRows is the mean length from which runs of equal keys are worth
// treating as wholes.
const minRunRows = 8

// runFinder finds the runs of equal keys in a block.
type runFinder struct {
	// changes has a bit for each row after which the keys change.
	changes, differs vector.Mask
	rows             vector.Selection
}

// heads returns the first row of each run, or nil if runs are too short to be worth it.
func (f *runFinder) heads(keys []key, rows int) []uint32 {
	// The first few rows spare most blocks the search.
	if !f.findChanges(keys, min(rows, 65)) || rows > 65 && !f.findChanges(keys, rows) {
		return nil
	}
	heads := f.rows.Make(rows)[:1]
	heads[0] = 0
	for row := range vector.Bitmap(f.changes[:vector.Words(rows-1)]).All() {
		heads = append(heads, uint32(row)+1)
	}
	return heads
}

// findChanges looks at the first rows, and reports whether their runs are long.
func (f *runFinder) findChanges(keys []key, rows int) bool {
	changes, most := f.changes.Zero(rows-1), rows/minRunRows+2
	for i := range keys {
		codes := keys[i].codes
		if nulls := codes.Nulls(); nulls != nil {
			next := vector.Bitmap(f.differs[:]).Extract(nulls, 1, rows)
			for w := range changes {
				changes[w] |= next[w] ^ nulls[w]
			}
			changes.And(f.differs.Fill(rows - 1))
		}
		if !codes.Ascends() || !markSteps(changes, codes, rows) {
			changes.Or(f.compareNeighbors(codes, rows))
		}
		if kernel.Count(changes) > most {
			return false
		}
	}
	return true
}

// maxSearchedRuns is the most runs that are quicker to find by search than by comparing all rows.
const maxSearchedRuns = 8

// markSteps marks where ascending codes change, unless they do so often.
func markSteps(changes vector.Bitmap, codes *vector.Vector, rows int) bool {
	if lo, hi := codes.Bounds(); lo == hi {
		return true
	}
	for row, runs := 0, 0; runs < maxSearchedRuns; runs++ {
		if _, row = codes.Seek(row, rows, math.MinInt64, codes.Int(row)); row == rows {
			return true
		}
		changes.Set(row - 1)
	}
	return false
}

func (f *runFinder) compareNeighbors(codes *vector.Vector, rows int) vector.Bitmap {
	differs := f.differs.Fill(rows - 1)
	switch codes.Layout() {
	case vector.Int8:
		keepChanges(differs, vector.Data[int8](codes)[:rows])
	case vector.Int16:
		keepChanges(differs, vector.Data[int16](codes)[:rows])
	case vector.Int32:
		keepChanges(differs, vector.Data[int32](codes)[:rows])
	default:
		keepChanges(differs, vector.Data[int64](codes)[:rows])
	}
	return differs
}

func keepChanges[T kernel.Integer](mask vector.Bitmap, values []T) {
	kernel.NotEqual(mask, values[1:], values[:len(values)-1])
}
