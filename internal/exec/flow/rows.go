package flow

import (
	"iter"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/vector"
)

// MorselRows is the size of a morsel of stored rows: under a millisecond's work.
const MorselRows = 16 * vector.BlockRows

// WorkOf returns the work of so many stored rows.
func WorkOf(rows int) Work { return Work{Morsels: (rows + MorselRows - 1) / MorselRows, Rows: rows} }

// Morsels yields a value for each of any number of rows, a morsel at a time and with
// the number of its first row. Before each, it panics if the statement has been cancelled.
func Morsels[T any](env *eval.Env, values []T) iter.Seq2[int, []T] {
	return func(yield func(int, []T) bool) {
		for from := 0; from < len(values); from += MorselRows {
			if env.CheckCancel(); !yield(from, values[from:min(from+MorselRows, len(values))]) {
				return
			}
		}
	}
}

// Ranger is a Reader of numbered rows, split as WorkOf says.
type Ranger struct {
	// Rows returns how many there are.
	Rows func() int
	// Read returns what comes of the rows from from up to to, a block at most.
	// That may be an empty batch, but not nil.
	Read     func(from, to int) (*vector.Batch, error)
	from, to int
}

// Seek implements Reader.
func (r *Ranger) Seek(morsel int) error {
	r.from = morsel * MorselRows
	r.to = min(r.from+MorselRows, r.Rows())
	return nil
}

// Next implements Reader.
func (r *Ranger) Next() (*vector.Batch, error) {
	if r.from >= r.to {
		return nil, nil
	}
	from := r.from
	r.from = min(from+vector.BlockRows, r.to)
	return r.Read(from, r.from)
}

// Concatenate moves the rows of the other batches to the end of the first.
func (s *Site) Concatenate(batches []*vector.Batch) error {
	all, rest := batches[0], batches[1:]
	if len(rest) == 0 {
		return nil
	}
	for _, rows := range rest {
		all.Rows += rows.Rows
	}
	return s.Parallel(len(all.Columns), all.Rows*len(all.Columns), func(column int) error {
		for _, rows := range rest {
			s.Env.CheckCancel()
			all.Columns[column].AppendSharing(rows.Columns[column])
			rows.Columns[column].Free()
		}
		return nil
	})
}
