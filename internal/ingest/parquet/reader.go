package parquet

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/vector"
)

// Reader turns a file into batches, in the file's order. While the rows of one
// step are taken, it decodes the columns of the next in parallel. So it holds two
// steps, and a page and two dictionaries for each column.
type Reader struct {
	table   string
	columns []*column
	steps   steps

	// current is the step whose blocks are being given, and next indexes those.
	current step
	next    int
	// turn says which of its two results each column has given the current step.
	turn  int
	batch vector.Batch

	ahead    step
	started  bool
	decoding sync.WaitGroup
	// errs has each column's failure in the step ahead.
	errs []error
}

// NewReader returns a reader that fills each of a table's columns from the file's
// column at the same place of sources. Values are converted as an assignment
// would, and strings are read as COPY would. Its buffers come from env's arena.
func NewReader(f *File, table string, columns []Column, sources []int, env *eval.Env) (*Reader, error) {
	r := &Reader{table: table, steps: steps{groups: f.groups}, errs: make([]error, len(columns))}
	// The casts run while the statement goes on, so they are an execution of their own.
	own := *env
	own.Renew()
	for i, target := range columns {
		c, err := newColumn(f, f.columns[sources[i]], target, &own)
		if err != nil {
			return nil, pgerr.From(err).WithWhere("COPY %s, column %s", table, target.Name)
		}
		r.columns = append(r.columns, c)
	}
	r.batch.Columns = make([]*vector.Vector, len(columns))
	return r, nil
}

// Next returns the next rows, or nil after the last. An error names its row and column.
func (r *Reader) Next() (*vector.Batch, error) {
	if r.next*vector.BlockRows >= r.current.rows {
		if err := r.advance(); err != nil || r.current.rows == 0 {
			return nil, err
		}
	}
	r.batch.Rows = min(vector.BlockRows, r.current.rows-r.next*vector.BlockRows)
	for i, c := range r.columns {
		r.batch.Columns[i] = c.results[r.turn].blocks[r.next].out
	}
	r.next++
	return &r.batch, nil
}

// Line returns the number in the file, from 1, of a row of the latest batch.
func (r *Reader) Line(row int) int64 {
	return r.current.before + int64((r.next-1)*vector.BlockRows+row) + 1
}

// Close waits for the step that is being decoded, and gives back the buffers.
func (r *Reader) Close() {
	r.decoding.Wait()
	r.free()
}

func (r *Reader) free() {
	for _, c := range r.columns {
		c.free()
	}
}

func (r *Reader) advance() error {
	if !r.started {
		r.started = true
		r.decodeAhead()
	}
	r.decoding.Wait()
	if err := r.failure(); err != nil {
		return err
	}
	r.current, r.next, r.turn = r.ahead, 0, 1-r.turn
	if r.current.rows == 0 {
		// The rest of the statement has better uses for the memory.
		r.free()
	}
	r.decodeAhead()
	return nil
}

func (r *Reader) decodeAhead() {
	var ok bool
	if r.ahead, ok = r.steps.next(); !ok {
		return
	}
	s, turn := r.ahead, 1-r.turn
	var taken atomic.Int64
	for range min(runtime.NumCPU(), len(r.columns)) {
		r.decoding.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(r.columns)); i = taken.Add(1) - 1 {
				r.errs[i] = r.columns[i].decode(s, turn)
			}
		})
	}
}

// failure returns the error of the first row that has one in the step ahead.
func (r *Reader) failure() (first error) {
	least := r.ahead.rows
	for i, err := range r.errs {
		name := r.columns[i].name
		switch fault, ok := errors.AsType[*parquetio.RowError](err); {
		case ok && fault.Row < least:
			least = fault.Row
			first = pgerr.From(fault.Err).WithWhere("COPY %s, row %d, column %s", r.table, r.ahead.before+int64(least)+1, name)
		case !ok && err != nil:
			return pgerr.From(err).WithWhere("COPY %s, column %s", r.table, name)
		}
	}
	return first
}
