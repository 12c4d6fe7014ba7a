package storage

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// Alter gives alter the newest catalog, and creates, changes and drops tables to
// match the one that it returns. One transaction at a time can alter a database.
//
// No row is rewritten, so only an empty table can change its key, its sort key or
// how a column is stored. New indexes are built, and unique ones checked.
func (txn *Txn) Alter(ctx context.Context, alter func(*catalog.Database) (*catalog.Database, error)) error {
	if txn.before == nil {
		pending, err := txn.acquire(ctx, catalogLock)
		if err != nil {
			return err
		}
		if txn.first != nil && txn.first.catalog != pending.catalog {
			return serializationFailure("a concurrent change to the catalog")
		}
		txn.before, txn.after = pending.catalog, pending.catalog
	}
	next, err := alter(txn.after)
	if err != nil {
		return err
	}
	for before, after := range txn.after.ChangedTables(next) {
		if err := txn.redefine(ctx, before, after); err != nil {
			return err
		}
	}
	if err := txn.resubscribe(ctx, next); err != nil {
		return err
	}
	txn.after = next
	return nil
}

// Altered reports whether the transaction has changed the catalog.
func (txn *Txn) Altered() bool { return txn.after != txn.before }

// redefine creates a table if before is nil, and drops it if after is.
func (txn *Txn) redefine(ctx context.Context, before, after *catalog.Table) error {
	if before == nil && after == nil {
		return nil
	}
	if err := txn.checkNoneDeferred(ctx, before); err != nil {
		return err
	}
	c, err := txn.lockID(ctx, cmp.Or(before, after).ID)
	if err != nil {
		return err
	}
	switch {
	case after == nil:
		c.after = nil
	case before == nil && c.before == nil:
		c.after = newTable(after)
	case before == nil:
		// The same tombstones come back, and their serials must go on rising.
		c.after = c.before.changed(nil).redefined(after)
	case len(c.after.runs) == 0 || storedAlike(before, after):
		c.after = c.after.redefined(after)
		if err := txn.buildIndexes(ctx, c.after, before); err != nil {
			return err
		}
	case after.ID&tombstonesBit != 0 && c.after.rows > 0:
		// Without them a late write would bring a deleted row back.
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState, "cannot change the primary key, the version column or their types while the table remembers deleted keys").
			WithHint("Run VACUUM once tombstone_retention has passed, or forget the keys by resetting version_column first.")
	case after.ID&tombstonesBit != 0:
		c.after = c.after.changed(nil).redefined(after)
	default:
		return pgerr.Internal("table %q must be emptied for this change", before.Name)
	}
	return txn.redefine(ctx, tombstonesOf(before), tombstonesOf(after))
}

// storedAlike reports whether parts written for one description serve another.
func storedAlike(a, b *catalog.Table) bool {
	isText := func(t types.Type) bool { return t.Kind == types.Text || t.Kind == types.Varchar }
	alike := func(a, b types.Type) bool {
		return a.Kind == b.Kind && a.Mod == b.Mod && catalog.EnumOf(a) == catalog.EnumOf(b) || isText(a) && isText(b)
	}
	for _, c := range b.Columns {
		i := a.Position(c.ID)
		// A table's rows are rewritten before a label goes, but its tombstones are not.
		if b.ID&tombstonesBit != 0 && (i < 0 || countLabels(c.Type) < countLabels(a.Columns[i].Type)) {
			return false
		}
		if i >= 0 && !alike(a.Columns[i].Type, c.Type) {
			return false
		}
	}
	return slices.Equal(a.Key, b.Key) && slices.Equal(a.SortKey, b.SortKey)
}

func countLabels(t types.Type) int {
	if t.Enum == nil {
		return 0
	}
	return len(t.Enum.Labels)
}

// buildIndexes builds and checks those that an earlier description lacks.
func (txn *Txn) buildIndexes(ctx context.Context, t *Table, before *catalog.Table) error {
	for _, index := range t.def.Indexes {
		had := func(old catalog.Index) bool {
			return slices.Equal(old.Columns, index.Columns) && (old.Unique || !index.Unique)
		}
		if slices.ContainsFunc(before.Indexes, had) {
			continue
		}
		err := txn.db.guarded(func() error {
			for _, run := range t.runs {
				for _, p := range run.Parts {
					if _, err := p.Order(index.Columns); err != nil || ctx.Err() != nil {
						return cmp.Or(err, context.Cause(ctx))
					}
				}
			}
			return nil
		})
		if err == nil {
			err = txn.db.checkUnique(ctx, t, 0, index)
		}
		if duplicate, ok := errors.AsType[*DuplicateError](err); ok {
			return duplicate.whileIndexing()
		} else if err != nil {
			return err
		}
	}
	return nil
}
