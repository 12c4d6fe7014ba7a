// Package write owns the way of INSERT, UPDATE, DELETE, MERGE and COPY from
// batches into a storage transaction: constraints, policies, upserts, ON CONFLICT
// and RETURNING. It may assume that a source's batches are as plan.Write says, and
// that one which yields row ids was read under the table's lock.
package write

import (
	"context"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// integrityClass begins the SQLSTATE of each constraint's error, whose detail quotes a row.
const integrityClass = "23"

// Source yields batches, and nil after the last.
type Source interface {
	Next() (*vector.Batch, error)
}

// Each passes the batches of a source to use, up to the first error.
func Each(source Source, use func(*vector.Batch) error) error {
	for {
		batch, err := source.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := use(batch); err != nil {
			return err
		}
	}
}

// Result is what a write has done.
type Result struct {
	// Rows counts those that were inserted, updated or deleted.
	Rows int64
	// Returned yields the rows of RETURNING from the statement's arena, or is nil.
	Returned Source
}

// Program changes one table. It can be used again, by one execution at a time.
type Program struct {
	table *catalog.Table
	mode  storage.Mode
	// checker is for inserted rows, and updateChecker for updated ones.
	checker, updateChecker *checker
	// replacer is nil if an upsert may replace any row.
	replacer *replacer
	hidden   bool
	// hasOnConflict says that storage will not weigh the rows against tombstones.
	hasOnConflict bool
	returning     *eval.Projection
	generated     *eval.Projection
	foreignKeys   []catalog.Referrer
	referrers     []plan.Referrer
	// apply is the part that differs between commands. It returns the rows that
	// it deleted and did not write again.
	apply func(*job, Source) (deleted int64, err error)
}

// job is one execution of a program.
type job struct {
	*Program
	env    *eval.Env
	txn    *storage.Txn
	writer *storage.Writer
	// returned is nil until a row is.
	returned *vector.Batch
	// contenders is nil but for contend.
	contenders *vector.Batch
	// unmatched has, for each foreign key, the new keys that its parent has lacked, and
	// losses, for each referrer, what has become of its keys.
	unmatched []held
	losses    []loss
}

// Compile returns the program for a plan. That of a plain INSERT with no
// RETURNING needs no source.
func Compile(w *plan.Write) *Program {
	p := &Program{table: w.Table, mode: storage.Fail, replacer: newReplacer(w), hidden: w.Hidden, returning: newReturning(w), apply: insert}
	p.generated, p.foreignKeys, p.referrers = newRewrite(w.Generated), w.ForeignKeys, w.Referrers
	p.checker, p.hasOnConflict = newChecker(w, w.Checks), w.OnConflict != nil
	if p.updateChecker = p.checker; w.UpdateChecks.Row != nil {
		p.updateChecker = newChecker(w, w.UpdateChecks)
	}
	switch c := w.OnConflict; {
	case w.Command != plan.InsertCommand:
		p.apply = newModify(w).apply
	case c == nil && !w.Table.Upsert:
	case c == nil:
		if p.mode = storage.Replace; p.returning != nil && w.Table.VersionColumn != 0 {
			p.apply = contend
		}
	case c.Set == nil && p.returning == nil && isKey(w.Table, c.Arbiters):
		p.mode = storage.Keep
	case c.Set == nil:
		p.apply = doNothing{c.Arbiters}.apply
	case replaces(w):
		p.mode, p.apply = storage.Overwrite, overwrite
	default:
		p.apply = newDoUpdate(w).apply
	}
	return p
}

// Refill returns the program that gives an empty table its rows. A duplicate
// fails it, even in an upsert table.
func Refill(table *catalog.Table) *Program {
	p := Compile(&plan.Write{Table: table})
	p.mode = storage.Fail
	return p
}

// Upsert is Compile for a plain INSERT that takes any table with a key for an upsert table.
func Upsert(w *plan.Write) *Program {
	p := Compile(w)
	p.mode = storage.Replace
	return p
}

// isKey reports whether the only arbiter is the primary key.
func isKey(table *catalog.Table, arbiters [][]catalog.ColumnID) bool {
	return len(arbiters) == 1 && slices.Equal(arbiters[0], table.Key)
}

// Write applies all rows of source. After an error the transaction must be
// rolled back, and RowOf may tell which row was at fault.
func (p *Program) Write(env *eval.Env, txn *storage.Txn, source Source) (Result, error) {
	j, result, err := p.write(env, txn, source)
	if err == nil && len(p.foreignKeys)+len(p.referrers) > 0 {
		err = j.keepReferences()
	}
	return result, err
}

func (p *Program) write(env *eval.Env, txn *storage.Txn, source Source) (*job, Result, error) {
	j := &job{Program: p, env: env, txn: txn, writer: txn.Write(env.Context, p.table, p.mode)}
	defer j.writer.Close()
	j.unmatched, j.losses = make([]held, len(p.foreignKeys)), make([]loss, len(p.referrers))
	result, err := j.run(source)
	if err != nil && p.hidden && strings.HasPrefix(string(pgerr.From(err).Code), integrityClass) {
		pgerr.From(err).Detail = ""
	}
	return j, result, err
}

func (j *job) run(source Source) (Result, error) {
	deleted, err := j.apply(j, source)
	if err != nil {
		return Result{}, err
	}
	written, err := j.writer.Finish()
	if err == nil && j.contenders != nil {
		err = j.keepWinners()
	}
	result := Result{Rows: deleted + written}
	if j.returning != nil {
		result.Returned = &blocks{all: j.returned}
	}
	return result, err
}

// proposed passes use each batch of rows to insert, once it has been checked.
func (j *job) proposed(source Source, use func(*vector.Batch) error) error {
	var before int64
	return Each(source, func(batch *vector.Batch) error {
		if err := context.Cause(j.env.Context); err != nil {
			return err
		}
		batch, err := j.generate(j.env, batch)
		if err != nil {
			return err
		}
		if err := j.checker.check(j.env, batch, batch, before); err != nil {
			return err
		}
		if j.replacer != nil {
			if err := j.replacer.check(j, batch); err != nil {
				return err
			}
		}
		if before += int64(batch.Rows); j.hasOnConflict {
			if batch, err = j.timely(batch, func(int) bool { return true }); err != nil || batch.Rows == 0 {
				return err
			}
		}
		if err := j.noteInserted(batch); err != nil {
			return err
		}
		return use(batch)
	})
}

func newRewrite(r *plan.Rewrite) *eval.Projection {
	if r == nil {
		return nil
	}
	return eval.NewProjection(r.Values, r.Input)
}

// generate returns some rows with their generated columns, if those are yet to be computed.
func (p *Program) generate(env *eval.Env, batch *vector.Batch) (*vector.Batch, error) {
	if p.generated == nil {
		return batch, nil
	}
	return p.generated.Eval(env, batch)
}

// store writes the rows whose columns stand first in a batch.
func (j *job) store(batch *vector.Batch) error {
	return j.writer.Append(&vector.Batch{Rows: batch.Rows, Columns: batch.Columns[:len(j.table.Columns)]})
}

// emit stores a batch, and returns it to the client if that is asked for.
func (j *job) emit(batch *vector.Batch) error {
	if err := j.store(batch); err != nil {
		return err
	}
	return j.keep(batch)
}

// columns returns a view of some of the table's columns in a batch.
func (j *job) columns(batch *vector.Batch, ids []catalog.ColumnID) *vector.Batch {
	picked := &vector.Batch{Rows: batch.Rows, Columns: make([]*vector.Vector, len(ids))}
	for i, id := range ids {
		picked.Columns[i] = batch.Columns[j.table.Position(id)]
	}
	return picked
}

func insert(j *job, source Source) (int64, error) { return 0, j.proposed(source, j.emit) }

// subset is room for some of the rows of one batch after another.
type subset struct{ gathered *vector.Batch }

// of returns the given rows, which ascend, valid until the next call.
func (s *subset) of(batch *vector.Batch, rows []uint32) *vector.Batch {
	if len(rows) == batch.Rows {
		return batch
	}
	if s.gathered == nil {
		s.gathered = vector.NewBatch(batch.Classes(), nil)
	}
	s.gathered.Gather(batch, rows)
	return s.gathered
}

// rowsWhere returns, in the room of dst, those of n rows that pass a test.
func rowsWhere(dst []uint32, n int, test func(row int) bool) []uint32 {
	dst = dst[:0]
	for row := range n {
		if test(row) {
			dst = append(dst, uint32(row))
		}
	}
	return dst
}
