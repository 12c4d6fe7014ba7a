// Package write owns the way of INSERT and COPY from batches into a storage
// transaction: constraints, upserts and ON CONFLICT. It may assume that a batch
// has all of the table's columns, in order and of their types.
package write

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// Source yields the rows to write, and nil after the last.
type Source interface {
	Next() (*vector.Batch, error)
}

// Run is what one execution works with.
type Run struct {
	Env   *eval.Env
	Txn   *storage.Txn
	Arena *memory.Arena
}

// Program writes rows to one table. It can be used again, by one execution at
// a time.
type Program struct {
	table *catalog.Table
	mode  storage.Mode
	// update is nil but for ON CONFLICT DO UPDATE.
	update *update
}

// Compile returns the program for a table; onConflict may be nil.
func Compile(table *catalog.Table, onConflict *plan.OnConflict) *Program {
	p := &Program{table: table, mode: storage.Fail}
	switch {
	case onConflict == nil && table.Upsert:
		p.mode = storage.Replace
	case onConflict == nil:
	case onConflict.Set == nil:
		p.mode = storage.Keep
	default:
		p.update = newUpdate(table, onConflict)
		if !p.update.movesKey {
			p.mode = storage.Replace
		}
	}
	return p
}

// Write writes all rows of source, and returns how many it inserted or updated.
// After an error the transaction must be rolled back. RowOf tells which row an
// error is about.
func (p *Program) Write(run Run, source Source) (int64, error) {
	w := run.Txn.Write(run.Env.Context, p.table, p.mode)
	defer w.Close()
	checked := &checkedSource{source: source, table: p.table, env: run.Env}
	var err error
	if p.update != nil {
		err = p.update.write(run, checked, w)
	} else {
		err = Each(checked, w.Append)
	}
	if err != nil {
		return 0, err
	}
	return w.Finish()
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
