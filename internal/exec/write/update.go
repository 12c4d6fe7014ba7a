package write

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// update is ON CONFLICT DO UPDATE. No statement may change a row twice, so each
// proposed row can be matched with the table as it was before the statement.
type update struct {
	table *catalog.Table
	// replaces says that the proposed row takes the place of the stored one,
	// which then need not be found.
	replaces bool
	// movesKey says that an updated row may get another key.
	movesKey bool
	// fetched lists the stored columns that the expressions read.
	fetched []catalog.ColumnID
	where   *eval.Filter
	set     []*eval.Expr

	keys vector.Batch
	// pairs has the proposed columns of each match, then the fetched ones.
	pairs, passed *vector.Batch
	inserted      *vector.Batch
	updated       vector.Batch
	rows          []uint32
}

func newUpdate(table *catalog.Table, c *plan.OnConflict) *update {
	u := &update{table: table, replaces: len(c.Where) == 0}
	input := slices.Clone(c.Excluded)
	read := plan.ColumnsOf(slices.Concat(c.Set, c.Where)...)
	var classes, fetchedClasses []types.Class
	for i, column := range table.Columns {
		isKey := slices.Contains(table.Key, column.ID)
		// Equal numerics, floats and intervals may be written differently.
		class := column.Type.Class()
		sameAsProposed := isKey && (class == types.IntegerClass || class == types.TextClass)
		proposed, stored := isColumn(c.Set[i], c.Excluded[i]), isColumn(c.Set[i], c.Existing[i])
		u.replaces = u.replaces && (proposed || stored && sameAsProposed)
		u.movesKey = u.movesKey || isKey && !proposed && !stored
		classes = append(classes, class)
		if read.Has(c.Existing[i]) {
			input, u.fetched = append(input, c.Existing[i]), append(u.fetched, column.ID)
			fetchedClasses = append(fetchedClasses, class)
		}
	}
	u.keys.Columns = make([]*vector.Vector, len(table.Key))
	if u.replaces {
		return u
	}
	u.inserted = vector.NewBatch(classes, nil)
	u.pairs = vector.NewBatch(slices.Concat(classes, fetchedClasses), nil)
	u.passed = vector.NewBatch(u.pairs.Classes(), nil)
	u.updated.Columns = make([]*vector.Vector, len(classes))
	u.where = eval.NewFilter(c.Where, input)
	for _, e := range c.Set {
		u.set = append(u.set, eval.Compile(e, input))
	}
	return u
}

func isColumn(e plan.Expr, id plan.ColumnID) bool {
	column, ok := e.(*plan.Column)
	return ok && column.ID == id
}

func (u *update) write(run Run, source Source, w *storage.Writer) error {
	seen := proposals{arena: run.Arena}
	err := Each(source, func(batch *vector.Batch) error {
		u.keys.Rows = batch.Rows
		for i, id := range u.table.Key {
			u.keys.Columns[i] = batch.Columns[u.table.Position(id)]
		}
		skipped := seen.add(&u.keys)
		if u.replaces {
			return w.Append(batch)
		}
		return u.merge(run, batch, skipped, w)
	})
	if err != nil {
		return err
	}
	return seen.check()
}

// merge inserts or updates each row of a batch, or else marks it as skipped.
func (u *update) merge(run Run, batch *vector.Batch, skipped []bool, w *storage.Writer) error {
	matches, err := run.Txn.Find(run.Env.Context, u.table, u.keys.Columns)
	if err != nil {
		return err
	}
	matched := matches.Rows()
	if len(matched) == 0 {
		return w.Append(batch)
	}
	for _, row := range matched {
		skipped[row] = true
	}
	if err := u.insert(batch, skipped, w); err != nil {
		return err
	}
	if err := u.pair(batch, matches); err != nil {
		return err
	}
	passed, err := u.where.Select(run.Env, u.pairs)
	if len(passed) == 0 || err != nil {
		return err
	}
	for _, i := range passed {
		skipped[matched[i]] = false
	}
	if u.movesKey {
		matches.Delete(passed)
	}
	if err := u.assign(run.Env, passed); err != nil {
		return err
	}
	return w.Append(&u.updated)
}

// insert writes the rows that have no match.
func (u *update) insert(batch *vector.Batch, matched []bool, w *storage.Writer) error {
	u.rows = u.rows[:0]
	for row := range batch.Rows {
		if !matched[row] {
			u.rows = append(u.rows, uint32(row))
		}
	}
	if len(u.rows) == 0 {
		return nil
	}
	u.inserted.Gather(batch, u.rows)
	return w.Append(u.inserted)
}

func (u *update) pair(batch *vector.Batch, matches *storage.Matches) error {
	u.pairs.Rows = len(matches.Rows())
	for i, column := range batch.Columns {
		u.pairs.Columns[i].Gather(column, matches.Rows())
	}
	for i, id := range u.fetched {
		stored, err := matches.Fetch(id)
		if err != nil {
			return err
		}
		u.pairs.Columns[len(batch.Columns)+i] = stored
	}
	return nil
}

// assign computes the new rows for some of the pairs.
func (u *update) assign(env *eval.Env, rows []uint32) (err error) {
	pairs := u.pairs
	if len(rows) < pairs.Rows {
		u.passed.Gather(pairs, rows)
		pairs = u.passed
	}
	u.updated.Rows = pairs.Rows
	for i, e := range u.set {
		if u.updated.Columns[i], err = e.Eval(env, pairs); err != nil {
			return err
		}
	}
	if _, err := checkNotNull(u.table, &u.updated, env.Zone); err != nil {
		return err
	}
	return nil
}
