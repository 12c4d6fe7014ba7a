package write

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var errUpdatedTwice = pgerr.New(pgerr.CardinalityViolation, "ON CONFLICT DO UPDATE command cannot affect row a second time").
	WithHint("Ensure that no rows proposed for insertion within the same command have duplicate constrained values.")

// replaces reports whether a DO UPDATE puts the proposed row in the place of
// the stored one, which then need not be found.
func replaces(w *plan.Write) bool {
	c := w.OnConflict
	for i, column := range w.Table.Columns {
		// Equal numerics, floats and intervals may be written differently.
		class := column.Type.Class()
		same := slices.Contains(w.Table.Key, column.ID) && (class == types.IntegerClass || class == types.TextClass)
		if !isColumn(c.Set[i], c.Excluded[i]) && (!same || !isColumn(c.Set[i], c.Existing[i])) {
			return false
		}
	}
	return len(c.Where)+len(c.Guards) == 0 && !slices.ContainsFunc(w.UpdateChecks.List, func(c plan.Check) bool { return c.Policy }) &&
		isKey(w.Table, c.Arbiters) && !returned(w).Intersects(plan.SetOf(c.Existing...))
}

func isColumn(e plan.Expr, id plan.ColumnID) bool {
	column, ok := e.(*plan.Column)
	return ok && column.ID == id
}

// returned returns the columns that RETURNING reads.
func returned(w *plan.Write) (columns plan.ColumnSet) {
	for _, r := range w.Returning {
		columns = columns.Union(plan.ColumnsOf(r.Expr))
	}
	return columns
}

// fetched returns the positions of the stored columns that a DO UPDATE reads.
func fetched(w *plan.Write) (positions []int) {
	if c := w.OnConflict; c != nil && c.Set != nil {
		read := plan.ColumnsOf(slices.Concat(c.Set, c.Where)...).Union(returned(w)).Union(readBy(c.Guards))
		for i, id := range c.Existing {
			if read.Has(id) {
				positions = append(positions, i)
			}
		}
	}
	return positions
}

// overwrite is a DO UPDATE that replaces.
func overwrite(j *job, source Source) (int64, error) {
	return 0, j.proposedOnce(source, j.table.Key, func(batch, _ *vector.Batch, _ []bool) error { return j.emit(batch) })
}

// proposedOnce is proposed for a DO UPDATE. It also passes use the batch's keys,
// and the marks for the rows that it skips.
func (j *job) proposedOnce(source Source, arbiter []catalog.ColumnID, use func(batch, keys *vector.Batch, skipped []bool) error) error {
	seen := proposals{arena: j.env.Arena}
	err := j.proposed(source, func(batch *vector.Batch) error {
		keys := j.columns(batch, arbiter)
		return use(batch, keys, seen.add(keys))
	})
	if (err == nil || pgerr.Is(err, pgerr.UniqueViolation)) && seen.repeated() {
		return errUpdatedTwice
	}
	return err
}
