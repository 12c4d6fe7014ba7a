package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// reactions binds what foreign keys do to their children, each of them once. That
// needs no privilege, and no policy applies.
type reactions struct {
	b *binder
	// written is the statement's own table.
	written *catalog.Table
	bound   map[reactionKey]*plan.Reaction
}

type reactionKey struct {
	*catalog.ForeignKey
	updated bool
}

// addReferences gives a write the foreign keys that it concerns.
func (e *Env) addReferences(w *plan.Write) {
	if len(w.Table.ForeignKeys)+len(e.Catalog.Referrers(w.Table.ID)) == 0 {
		return
	}
	if w.Command == plan.InsertCommand && w.OnConflict == nil && w.Table.Upsert {
		for _, column := range w.Table.Columns {
			if !slices.Contains(w.Table.Key, column.ID) {
				w.Assigned = append(w.Assigned, column.ID)
			}
		}
	}
	reactions{b: e.binder(), written: w.Table, bound: map[reactionKey]*plan.Reaction{}}.add(w)
}

func (r reactions) add(w *plan.Write) {
	assigns := func(ids []catalog.ColumnID) bool {
		return slices.ContainsFunc(ids, func(id catalog.ColumnID) bool { return slices.Contains(w.Assigned, id) })
	}
	inserts := w.Command == plan.InsertCommand || w.Command == plan.MergeCommand
	deletes := w.Command == plan.DeleteCommand || w.Command == plan.MergeCommand
	for i := range w.Table.ForeignKeys {
		if k := &w.Table.ForeignKeys[i]; !k.NotEnforced && (inserts || assigns(k.Columns)) {
			w.ForeignKeys = append(w.ForeignKeys, catalog.Referrer{Child: w.Table, ForeignKey: k})
		}
	}
	for _, k := range r.b.Catalog.Referrers(w.Table.ID) {
		referrer, updates := plan.Referrer{Referrer: k}, assigns(k.Referenced)
		if k.NotEnforced || !deletes && !updates {
			continue
		}
		if deletes {
			referrer.Deleted = r.reaction(k, k.OnDelete, false)
		}
		if updates {
			referrer.Updated = r.reaction(k, k.OnUpdate, true)
		}
		w.Referrers = append(w.Referrers, referrer)
	}
}

func (r reactions) reaction(k catalog.Referrer, action catalog.Action, updated bool) *plan.Reaction {
	key := reactionKey{k.ForeignKey, updated}
	if action == catalog.NoAction || action == catalog.Restrict || r.bound[key] != nil {
		return r.bound[key]
	}
	reaction := &plan.Reaction{Write: plan.Write{Command: plan.DeleteCommand, Table: k.Child, Hidden: r.b.isHidden(k.Child)}}
	if r.bound[key] = reaction; updated || action != catalog.Cascade {
		r.update(reaction, k, action, updated)
	}
	r.add(&reaction.Write)
	return reaction
}

func (r reactions) update(reaction *plan.Reaction, k catalog.Referrer, action catalog.Action, updated bool) {
	child, parent := k.Child, r.b.Catalog.Table(k.Table)
	row, set := r.b.tableRange(child, child.Name, nowhere), &setList{values: make([]plan.Expr, len(child.Columns))}
	input := idsOf(row.fields)
	for n, id := range k.Columns {
		i := child.Position(id)
		var newKey field
		if updated {
			newKey = r.b.newField(parent.Name, "", parent.Columns[parent.Position(k.Referenced[n])].Type, nowhere)
			input = append(input, newKey.id())
		}
		switch column := &child.Columns[i]; {
		case !updated && k.Nulled != nil && !slices.Contains(k.Nulled, id):
		case action == catalog.SetNull:
			set.values[i] = null(column.Type)
		case action == catalog.SetDefault:
			set.values[i] = r.b.defaultOf(column)
		default:
			set.values[i] = r.b.assign(newKey.expr, column, "expression", nowhere)
		}
	}
	reaction.Command, reaction.RowID, reaction.Assigned = plan.UpdateCommand, len(child.Columns), set.assigned(child, nil)
	reaction.Set, reaction.Generated = &plan.Rewrite{Input: input, Values: set.orElse(row.fields)}, r.b.generation(child)
	reaction.Checks = plan.Checks{Row: idsOf(row.fields), List: r.b.constraints(row)}
	if owner := child.Owner; r.b.Role != nil && owner != r.b.Role.ID && owner != r.written.Owner {
		refuseActing(reaction, k)
	}
}

// refuseActing fails if a reaction would act in the writer's session, and so with its
// rights. Whoever may refer to a table could otherwise borrow them.
func refuseActing(reaction *plan.Reaction, k catalog.Referrer) {
	exprs := slices.Clone(reaction.Set.Values)
	for _, c := range reaction.Checks.List {
		exprs = append(exprs, c.Violated)
	}
	acts := func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && call.Fn.AsksSession && call.Fn.Volatility == function.Volatile
	}
	if slices.ContainsFunc(exprs, func(e plan.Expr) bool { return plan.Contains(e, acts) }) {
		panic(pgerr.New(pgerr.InsufficientPrivilege, `foreign key constraint "%s" would call a function with side effects for the owner of table "%s"`, k.Name, k.Child.Name).
			WithHint("Take the call out of that table's defaults and checks, or give both tables one owner."))
	}
}

// Truncated returns the tables that a TRUNCATE empties, which include those that
// refer to them if it cascades.
func (e *Env) Truncated(s *parse.Truncate) (tables []*catalog.Table, err error) {
	for _, name := range s.Tables {
		table, err := e.Table(name)
		if err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	for i := 0; i < len(tables); i++ {
		for _, r := range e.Catalog.Referrers(tables[i].ID) {
			switch {
			case slices.Contains(tables, r.Child):
			case s.Cascade:
				tables = append(tables, r.Child)
				e.Notices = append(e.Notices, pgerr.New(pgerr.SuccessfulCompletion, `truncate cascades to table "%s"`, r.Child.Name))
			default:
				return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot truncate a table referenced in a foreign key constraint").
					WithDetail(`Table "%s" references "%s".`, r.Child.Name, tables[i].Name).
					WithHint(`Truncate table "%s" at the same time, or use TRUNCATE ... CASCADE.`, r.Child.Name)
			}
		}
	}
	return tables, nil
}
