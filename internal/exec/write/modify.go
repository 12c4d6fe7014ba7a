package write

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// modify is UPDATE, DELETE or MERGE. An update deletes the row and writes it
// again, so keys need only be unique once the statement is done.
type modify struct {
	*plan.Write
	// movesKey says that an updated row may get another primary key.
	movesKey bool
	guards   *policies

	rows    []uint32
	ids     *vector.Vector
	written subset
}

func newModify(w *plan.Write) *modify {
	movesKey := slices.ContainsFunc(w.Assigned, func(id catalog.ColumnID) bool { return slices.Contains(w.Table.Key, id) })
	guards := newPolicies(w.Table, w.Guards, sourceColumns(w), targetRowRefused)
	return &modify{Write: w, movesKey: movesKey, guards: guards, ids: vector.New(types.IntegerClass, nil)}
}

func (m *modify) apply(j *job, source Source) (deleted int64, err error) {
	seen := proposals{arena: j.env.Arena}
	err = flow.Each(source.Next, func(batch *vector.Batch) error {
		var err error
		switch m.Command {
		case plan.DeleteCommand:
			deleted += int64(batch.Rows)
			err = j.remove(batch.Columns[m.RowID], nil, true)
		case plan.UpdateCommand:
			if err = j.remove(batch.Columns[m.RowID], batch, m.movesKey); err == nil {
				err = j.storeChecked(j.updateChecker, batch)
			}
		default:
			actions := batch.Columns[m.Action]
			batch, err = j.timely(batch, func(row int) bool { return actions.Int(row) == int64(plan.InsertCommand) })
			if err != nil || batch.Rows == 0 {
				return err
			}
			var n int
			n, err = m.merge(j, batch, &seen)
			deleted += int64(n)
		}
		if err != nil {
			return err
		}
		return j.keep(batch)
	})
	if err == nil && seen.repeated() {
		err = pgerr.New(pgerr.CardinalityViolation, "MERGE command cannot affect row a second time").
			WithHint("Ensure that not more than one source row matches any one target row.")
	}
	return deleted, err
}

func (j *job) storeChecked(c *checker, batch *vector.Batch) error {
	if err := c.check(j.env, batch, batch, 0); err != nil {
		return err
	}
	return j.store(batch)
}

func (m *modify) merge(j *job, batch *vector.Batch, seen *proposals) (deleted int, err error) {
	if err := m.guards.guard(j.env, nil, batch); err != nil {
		return 0, err
	}
	actions := batch.Columns[m.Action]
	for _, command := range []plan.Command{plan.UpdateCommand, plan.DeleteCommand, plan.InsertCommand} {
		m.rows = rowsWhere(m.rows, batch.Rows, func(row int) bool { return actions.Int(row) == int64(command) })
		if len(m.rows) == 0 {
			continue
		}
		if command != plan.InsertCommand {
			m.ids.Gather(batch.Columns[m.RowID], m.rows)
			seen.add(&vector.Batch{Rows: len(m.rows), Columns: []*vector.Vector{m.ids}})
		}
		switch command {
		case plan.DeleteCommand:
			deleted, err = len(m.rows), j.remove(m.ids, nil, true)
		case plan.UpdateCommand:
			updated := m.written.of(batch, m.rows)
			if err = j.remove(m.ids, updated, m.movesKey); err == nil {
				err = j.storeChecked(j.updateChecker, updated)
			}
		default:
			inserted := m.written.of(batch, m.rows)
			if err = j.storeChecked(j.checker, inserted); err == nil {
				err = j.noteInserted(inserted)
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return deleted, nil
}
