// Package write owns the way of INSERT, UPDATE, DELETE, MERGE and COPY from
// batches into a storage transaction: constraints, policies, upserts, ON CONFLICT
// and RETURNING. It may assume that a source's batches are as plan.Write says, and
// that one which yields row ids was read under the table's lock.
package write

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// Source yields batches, and nil after the last.
type Source interface {
	Next() (*vector.Batch, error)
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
