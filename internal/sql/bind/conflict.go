package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// onConflict binds the clause's target. Where no conflict can arise, the plan
// has no clause.
func (w *writer) onConflict(c *parse.OnConflict) {
	w.scope.level.ranges = []*rangeVar{w.target}
	if arbiters := w.arbiters(w.scope.seeing(w.scope.level.ranges), c); len(arbiters) > 0 {
		w.plan.OnConflict = &plan.OnConflict{Arbiters: arbiters, Existing: idsOf(w.target.fields), Excluded: idsOf(w.result)}
	}
}

// doUpdate binds DO UPDATE, and the statement's RETURNING.
func (w *writer) doUpdate(c *parse.OnConflict) {
	excluded, conflict := w.target.access.expose("excluded", w.b.tableRange(w.table, "excluded", c).fields), w.plan.OnConflict
	conflict.Excluded = idsOf(excluded.fields)
	s := w.scope.seeing([]*rangeVar{w.target, excluded})
	s.level.ranges = s.ranges
	set, where := w.setList(s, c.Set), w.b.clause(s, "WHERE", c.Where)
	var written, list []field
	if w.head.Returning != nil {
		written = w.b.copies(w.target.name, w.target.fields)
		// No column of the arbiter is NULL in a row that conflicts.
		old := state{fields: w.target.fields, present: w.target.fields[w.table.Position(conflict.Arbiters[0][0])].id()}
		list = w.returningList(states{old: old, new: state{fields: written}}, nil, nil)
	}
	rules, checks := w.targetRules(w.target.row, rewriting, false), w.rowChecks(rewriting)
	w.plan.Assigned = set.assigned(w.table, nil)
	if set.rows != nil || slices.ContainsFunc(w.table.Columns, isGenerated) || w.hasSubquery(asChecks(rules)) || w.hasSubquery(checks.List) ||
		slices.ContainsFunc(slices.Concat(set.values, exprsOf(list), []plan.Expr{where}), w.b.needsOperators) {
		w.result = w.renamedAs(excluded.fields, w.result)
		row := w.updateInSource(set, where, rules)
		w.plan.UpdateChecks = w.testInSource(checks, row)
		w.renamedAs(written, row)
		w.deliver(list)
		return
	}
	conflict.Set, conflict.Where = set.orElse(w.target.fields), conjuncts(where)
	conflict.Guards, w.plan.UpdateChecks = asChecks(rules), checks
	if written != nil {
		w.result = w.renamedAs(written, w.result)
	}
	for _, f := range list {
		w.plan.Returning = append(w.plan.Returning, plan.Returned{Name: f.name, Expr: w.b.settle(f.expr)})
	}
}

// renamedAs adds to the source some columns that are copies of others.
func (w *writer) renamedAs(copies, originals []field) []field {
	if len(copies) > 0 {
		w.node = plan.NewNode(renaming(idsOf(copies), originals), w.node)
	}
	return slices.Clone(copies)
}

// updateInSource makes the source work out each row to write, from the stored
// one that it joins. That is the one in conflict, as no row may change twice.
func (w *writer) updateInSource(set *setList, where plan.Expr, rules []rule) (written []field) {
	conflict := w.plan.OnConflict
	updates := w.joinStored(conflict.Arbiters[0], rules)
	existing, guards := w.guards(rules, updates)
	if conflict.Existing, conflict.Guards = idsOf(existing), guards; where != nil {
		updates = w.compute("", ifElse(updates, where, plan.Bool(false))).expr
		conflict.Where = []plan.Expr{w.overResult(updates)}
	}
	w.joinRows(set, updates)
	values := set.orElse(w.target.fields)
	for i, proposed := range w.newRow() {
		values[i] = ifElse(updates, values[i], proposed.expr)
	}
	written, conflict.Set = w.row(values), exprsOf(existing)
	for i, f := range written {
		if slices.Contains(w.plan.Assigned, w.table.Columns[i].ID) {
			conflict.Set[i] = w.overResult(f.expr)
		}
	}
	return written
}

// joinStored joins each proposed row with the stored one that has its values in
// some unique columns, and returns the test of whether there is one that passes
// the rules.
func (w *writer) joinStored(unique []catalog.ColumnID, rules []rule) (found plan.Expr) {
	op := &plan.Join{Kind: plan.LeftJoin}
	for _, id := range unique {
		i := w.table.Position(id)
		op.On = append(op.On, &plan.Compare{Op: plan.Eq, Left: w.result[i].expr, Right: w.target.fields[i].expr})
	}
	w.node = plan.NewNode(op, w.node, w.b.behind(scanOf(w.target), rules))
	return notNull(w.target.fields[w.table.Position(unique[0])].expr)
}

// arbiters returns the unique columns on which a clause handles conflicts.
func (w *writer) arbiters(s *scope, c *parse.OnConflict) [][]catalog.ColumnID {
	all := uniqueColumns(w.table)
	switch {
	case c.Constraint != "":
		ids := constraintColumns(w.table, c.Constraint)
		for _, id := range ids {
			w.b.read(w.target.fields[w.table.Position(id)])
		}
		return [][]catalog.ColumnID{ids}
	case c.Columns == nil && c.Set != nil:
		panic(errorAt(c, pgerr.SyntaxError, "ON CONFLICT DO UPDATE requires inference specification or constraint name").
			WithHint("For example, ON CONFLICT (column_name)."))
	case c.Columns == nil:
		return all
	}
	var named []catalog.ColumnID
	for _, name := range c.Columns {
		w.b.columnRef(s, &parse.ColumnRef{Pos: name.Pos, Name: name.Name})
		named = append(named, w.table.Columns[columnIndex(w.table, name.Name)].ID)
	}
	// No index is partial, so each satisfies any predicate.
	w.b.withoutSubqueries("index predicate", func() { w.b.clause(s, "index predicates", c.Predicate) })
	i := slices.IndexFunc(all, func(ids []catalog.ColumnID) bool { return slices.Equal(asSet(ids), asSet(named)) })
	if i < 0 {
		panic(pgerr.New(pgerr.InvalidColumnReference, "there is no unique or exclusion constraint matching the ON CONFLICT specification"))
	}
	return all[i : i+1]
}

func asSet(ids []catalog.ColumnID) []catalog.ColumnID {
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func uniqueColumns(table *catalog.Table) (all [][]catalog.ColumnID) {
	if len(table.Key) > 0 {
		all = append(all, table.Key)
	}
	for _, index := range table.Indexes {
		if index.Unique {
			all = append(all, index.Columns)
		}
	}
	return all
}

func constraintColumns(table *catalog.Table, name string) []catalog.ColumnID {
	switch i := uniqueIndex(table, name); {
	case isKeyName(table, name):
		return table.Key
	case i >= 0:
		return table.Indexes[i].Columns
	case hasConstraint(table, name):
		panic(pgerr.New(pgerr.WrongObjectType, "constraint in ON CONFLICT clause has no associated index"))
	}
	panic(undefinedConstraint(table, name))
}
