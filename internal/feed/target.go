package feed

import (
	"cmp"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// A target is a table, with the programs that write it.
type target struct {
	def *catalog.Table
	// open has the position of each column that changes come with, and closed that of each other.
	open, closed []int

	// bound, which may be nil, and rejecting are what the rest was made for.
	bound       *catalog.Database
	rejecting   bool
	put, remove *write.Program
	// defaults has an entry for each column, which is nil if its default is NULL.
	defaults []*eval.Expr
	// stride is how many rows with Unchanged values to write at once.
	stride int
	// hasMissed says that a delete has found no row, and that this was told.
	hasMissed bool
}

func newTarget(d *catalog.Database, id catalog.TableID, names []string) (*target, error) {
	def := d.Table(id)
	if def == nil || !def.IsTable() {
		return nil, pgerr.New(pgerr.UndefinedTable, "a table that the feed writes does not exist")
	}
	t := &target{def: def, stride: leastStride}
	for _, name := range names {
		i := slices.IndexFunc(def.Columns, func(c catalog.Column) bool { return c.Name == name })
		if i < 0 {
			return nil, pgerr.New(pgerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, def.Name)
		}
		if def.Columns[i].Generated != "" {
			return nil, pgerr.New(pgerr.InvalidColumnReference, `column "%s" of relation "%s" is a generated column`, name, def.Name)
		}
		t.open = append(t.open, i)
	}
	for i, column := range def.Columns {
		switch generated := column.Generated != ""; {
		case generated && slices.Contains(def.Key, column.ID):
			return nil, pgerr.Unsupported("feeding a table whose primary key has a generated column")
		case names == nil && !generated:
			t.open = append(t.open, i)
		case !slices.Contains(t.open, i):
			t.closed = append(t.closed, i)
		}
	}
	if len(t.open) == 0 {
		return nil, pgerr.Unsupported("feeding a table that has no column")
	}
	return t, nil
}

// lock locks a target's table, and binds it anew if the catalog has changed. Rejecting says
// that a row's foreign keys must hold as it is written, and not just at the commit.
func (a *applier) lock(t *target, rejecting bool) error {
	def, err := a.txn.LockByID(a.ctx, t.def.ID)
	if err != nil {
		return err
	}
	if def == nil || !sameShape(def, t.def) {
		return errReshaped
	}
	d, err := a.catalog()
	if err != nil || d == t.bound && rejecting == t.rejecting {
		return err
	}
	put, remove, err := a.bind(d, def)
	if err != nil {
		return err
	}
	for _, w := range []*plan.Write{put.Write, remove} {
		retime(w, rejecting, cmp.Or(d.Subscription(a.Subscription.ID), a.Subscription))
	}
	t.def, t.bound, t.put, t.remove = def, d, write.Upsert(put.Write), write.Compile(remove)
	t.defaults, t.rejecting = defaultsOf(put), rejecting
	return nil
}

func (c *Config) bind(d *catalog.Database, def *catalog.Table) (put *bind.CopyFrom, remove *plan.Write, err error) {
	if c.Binder != nil {
		return c.Binder(d).Feed(def)
	}
	return (&bind.Env{Catalog: d, Zone: time.UTC, Slots: new(plan.Slots)}).Feed(def)
}

func defaultsOf(put *bind.CopyFrom) []*eval.Expr {
	defaults := make([]*eval.Expr, len(put.Table.Columns))
	for i, e := range put.Fallbacks {
		if e != nil {
			defaults[put.Columns[i]] = eval.Compile(e, nil)
		}
	}
	return defaults
}

func sameShape(a, b *catalog.Table) bool {
	return slices.Equal(a.Key, b.Key) && slices.EqualFunc(a.Columns, b.Columns, func(a, b catalog.Column) bool {
		return a.ID == b.ID && a.Name == b.Name && a.Type.Kind == b.Type.Kind && a.Type.Mod == b.Type.Mod &&
			catalog.EnumOf(a.Type) == catalog.EnumOf(b.Type) && (a.Generated == "") == (b.Generated == "")
	})
}

func sameLabels(a, b *catalog.Table) bool {
	return slices.EqualFunc(a.Columns, b.Columns, func(a, b catalog.Column) bool {
		return a.Type.Enum == nil || slices.Equal(a.Type.Enum.Labels, b.Type.Enum.Labels)
	})
}

// retime says when a write's foreign keys are checked. A batch's tables are written in no
// order, so unless rows are rejected singly that is at the commit. A child that the feed
// writes then gets from the source what became of its rows, and needs no reaction.
func retime(w *plan.Write, rejecting bool, s *catalog.Subscription) {
	retimed := func(r catalog.Referrer) catalog.Referrer {
		k := *r.ForeignKey
		k.Deferrable, k.Deferred = !rejecting, !rejecting
		return catalog.Referrer{Child: r.Child, ForeignKey: &k}
	}
	for i, r := range w.ForeignKeys {
		w.ForeignKeys[i] = retimed(r)
	}
	for i := range w.Referrers {
		r := &w.Referrers[i]
		if r.Referrer = retimed(r.Referrer); !rejecting && s.Writes(r.Child.ID) {
			r.OnDelete, r.OnUpdate, r.Deleted, r.Updated = catalog.NoAction, catalog.NoAction, nil, nil
		}
	}
}

// appendDefaults appends a column's default to v, worked out for each of some rows.
func (a *applier) appendDefaults(v *vector.Vector, t *target, position, rows int) error {
	for ; rows > 0; rows -= vector.BlockRows {
		block := &vector.Batch{Rows: min(rows, vector.BlockRows)}
		if t.defaults[position] == nil {
			for range block.Rows {
				v.AppendNull()
			}
			continue
		}
		values, err := t.defaults[position].Eval(&a.env, block)
		if err != nil {
			return err
		}
		v.Append(values)
	}
	return nil
}

// run runs one of a target's programs.
func (a *applier) run(program *write.Program, source write.Source) (rows int64, err error) {
	defer a.env.Arena.Release()
	result, err := program.Write(&a.env, a.txn, source)
	return result.Rows, err
}
