package storage

import (
	"context"

	"github.com/terrace/terrace/internal/catalog"
)

// Stage starts a transaction in which a table is empty and as def says, whatever others do
// to it. It writes that table alone, without a lock, in the mode Fail. It must not commit,
// but another can Adopt its rows.
func (db *Database) Stage(def *catalog.Table) *Txn {
	return &Txn{db: db, staging: true, progress: progress{changes: []change{{id: def.ID, after: newTable(def)}}}}
}

// Adopt makes the rows of a stage all those of its table, and ends the stage. It fails with
// 40001 unless the table stores its rows as the stage's does.
func (txn *Txn) Adopt(ctx context.Context, def *catalog.Table, stage *Txn) error {
	defer stage.Rollback()
	staged := stage.change(def.ID)
	if staged == nil || !storedAlike(staged.after.def, def) {
		return serializationFailure("a concurrent change to the table's definition")
	}
	if err := txn.Truncate(ctx, def, false); err != nil {
		return err
	}
	txn.segments, stage.segments = append(txn.segments, stage.segments...), nil
	c := txn.change(def.ID)
	for _, run := range adaptRuns(staged.after.runs, def) {
		c.after = c.after.add(int64(run.to-run.from), run.Parts...)
	}
	return txn.buildIndexes(ctx, c.after, staged.after.def)
}
