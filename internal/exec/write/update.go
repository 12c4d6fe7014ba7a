package write

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// doUpdate is ON CONFLICT DO UPDATE. No statement may change a row twice, so
// each proposed row can be matched with the table as it was before the statement.
type doUpdate struct {
	arbiter []catalog.ColumnID
	// movesKey says that an updated row may get another primary key.
	movesKey bool
	fetched  []int
	guards   *policies
	where    *eval.Filter
	set      *eval.Projection

	// pairs has the source's columns of each match, then the fetched ones.
	pairs   *vector.Batch
	passed  subset
	ids     *vector.Vector
	updated *vector.Batch
	// written has the columns of pairs for each row that is inserted or updated,
	// the new values first. They are gathered from choices.
	written, choices        *vector.Batch
	rows, newRows, oldPairs []uint32
}

func newDoUpdate(w *plan.Write) *doUpdate {
	c := w.OnConflict
	u := &doUpdate{arbiter: c.Arbiters[0], fetched: fetched(w), ids: vector.New(types.IntegerClass, nil)}
	input := sourceColumns(w)
	copy(input, c.Excluded)
	var classes []types.Class
	for _, column := range w.Source.Result {
		classes = append(classes, column.Type.Class())
	}
	for _, position := range u.fetched {
		input, classes = append(input, c.Existing[position]), append(classes, classes[position])
	}
	for i, e := range c.Set {
		u.movesKey = u.movesKey || slices.Contains(w.Table.Key, w.Table.Columns[i].ID) && !isColumn(e, c.Existing[i])
	}
	u.guards = newPolicies(w.Table, c.Guards, input, conflictRefused)
	u.where, u.set = eval.NewFilter(c.Where, input), eval.NewProjection(c.Set, input)
	u.pairs, u.written, u.choices = vector.NewBatch(classes, nil), vector.NewBatch(classes, nil), vector.NewBatch(classes, nil)
	return u
}

func (u *doUpdate) apply(j *job, source Source) (int64, error) {
	return 0, j.proposedOnce(source, u.arbiter, func(batch, keys *vector.Batch, skipped []bool) error {
		matched, passed, err := u.update(j, batch, keys)
		if err != nil {
			return err
		}
		if u.interleave(batch, matched, passed, skipped); u.written.Rows == 0 {
			return nil
		}
		return j.emit(u.written)
	})
}

// update finds the rows of a batch that have a match. Of the matches that pass
// the WHERE clause it computes the new rows, and deletes the old.
func (u *doUpdate) update(j *job, batch, keys *vector.Batch) (matched, passed []uint32, err error) {
	matches, err := j.txn.FindBy(j.env.Context, j.table, u.arbiter, keys.Columns)
	if err != nil || len(matches.Rows()) == 0 {
		return nil, nil, err
	}
	matched = matches.Rows()
	u.pairs.Rows = len(matched)
	for i, column := range batch.Columns {
		u.pairs.Columns[i].Gather(column, matched)
	}
	for i, position := range u.fetched {
		if u.pairs.Columns[len(batch.Columns)+i], err = matches.Fetch(j.table.Columns[position].ID); err != nil {
			return nil, nil, err
		}
	}
	if err := u.guards.guard(j.env, nil, u.pairs); err != nil {
		return nil, nil, err
	}
	if passed, err = u.where.Select(j.env, u.pairs); len(passed) == 0 || err != nil {
		return matched, nil, err
	}
	pairs := u.passed.of(u.pairs, passed)
	if u.updated, err = u.set.Eval(j.env, pairs); err != nil {
		return nil, nil, err
	}
	if err := j.updateChecker.check(j.env, u.updated, pairs, 0); err != nil {
		return nil, nil, err
	}
	ids, err := matches.Fetch(catalog.RowID)
	if err != nil {
		return nil, nil, err
	}
	u.ids.Gather(ids, passed)
	return matched, passed, j.remove(u.ids, u.updated, u.movesKey)
}

// interleave makes written hold the inserted and the updated rows, in the order
// in which they were proposed, and marks the others as skipped.
func (u *doUpdate) interleave(batch *vector.Batch, matched, passed []uint32, skipped []bool) {
	u.rows, u.newRows, u.oldPairs = u.rows[:0], u.newRows[:0], u.oldPairs[:0]
	pair, update := 0, 0
	for row := range uint32(batch.Rows) {
		// An updated row's values follow the batch's; a NULL precedes the old ones.
		newRow, oldPair := row, 0
		if pair < len(matched) && matched[pair] == row {
			pair++
			if skipped[row] = update == len(passed) || int(passed[update]) != pair-1; skipped[row] {
				continue
			}
			newRow, oldPair = uint32(batch.Rows+update), pair
			update++
		}
		u.rows, u.newRows, u.oldPairs = append(u.rows, row), append(u.newRows, newRow), append(u.oldPairs, uint32(oldPair))
	}
	u.written.Rows = len(u.rows)
	u.choices.Reset()
	for i, column := range u.written.Columns {
		switch choices := u.choices.Columns[i]; {
		case i >= len(batch.Columns):
			if choices.AppendNull(); len(passed) > 0 {
				choices.Append(u.pairs.Columns[i])
			}
			column.Gather(choices, u.oldPairs)
		case len(passed) > 0 && i < len(u.updated.Columns):
			choices.Append(batch.Columns[i])
			choices.Append(u.updated.Columns[i])
			column.Gather(choices, u.newRows)
		default:
			column.Gather(batch.Columns[i], u.rows)
		}
	}
}
