package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// writer binds a statement that writes, by building up its source.
type writer struct {
	b     *binder
	head  *parse.WriteHead
	scope *scope
	table *catalog.Table
	// target is the stored row, under the statement's name for the table.
	target *rangeVar
	// storedRows is the scan of the rows to update or delete.
	storedRows *plan.Node
	// node is the source so far, and result the columns that it is to yield.
	node   *plan.Node
	result []field
	plan   *plan.Write
}

// Write binds an INSERT, UPDATE, DELETE or MERGE.
func (e *Env) Write(s parse.Write) (_ *plan.Write, err error) {
	defer pgerr.Recover(&err)
	b, head := e.binder(), s.Head()
	w := b.writer(head)
	if w.table.View != nil {
		return nil, unsupported(head.Table, "writing through a view").WithHint("Write to its table instead.")
	}
	if w.table.Sequence != nil {
		return nil, pgerr.New(pgerr.WrongObjectType, `cannot change sequence "%s"`, w.table.Name)
	}
	switch s := s.(type) {
	case *parse.Insert:
		w.insert(s)
	case *parse.Update:
		w.update(s)
	case *parse.Delete:
		w.delete(s)
	case *parse.Merge:
		w.merge(s)
	}
	e.addReferences(w.plan)
	b.addHints(head.Hints, 0)
	w.plan.Source = b.finish(relation{node: w.node, fields: w.result})
	return w.plan, nil
}

func (b *binder) writer(head *parse.WriteHead) *writer {
	w := &writer{b: b, head: head, scope: b.open(b.with(nil, head.With))}
	schema, table := b.relation(head.Table)
	name := cmp.Or(head.Alias, table.Name)
	w.table, w.target = table, b.access(table, nil).expose(name, b.tableRange(table, name, head.Table).fields)
	if head.Alias == "" {
		w.target.schema = schema.Name
	}
	w.plan = &plan.Write{Table: table, Hidden: w.b.isHidden(table)}
	return w
}

func (w *writer) update(s *parse.Update) {
	w.plan.Command = plan.UpdateCommand
	others, rowID := w.choose(s.From, s.Where)
	set := w.setList(w.scope, s.Set)
	w.joinRows(set, nil)
	w.result = w.row(set.orElse(w.target.fields))
	w.plan.Assigned = set.assigned(w.table, nil)
	w.plan.RowID = w.yield(rowID)
	w.returning(states{old: state{fields: w.target.fields}, new: state{fields: w.newRow()}}, nil, others)
	w.hideStored(w.commands(catalog.Update))
	w.plan.Checks = w.newRowChecks(w.commands(catalog.Update))
}

func (w *writer) delete(s *parse.Delete) {
	w.plan.Command = plan.DeleteCommand
	others, rowID := w.choose(s.Using, s.Where)
	w.plan.RowID = w.yield(rowID)
	w.returning(states{old: state{fields: w.target.fields}}, nil, others)
	w.target.access.needs |= catalog.Delete
	w.hideStored(w.commands(catalog.Delete))
}

// choose makes the source yield each stored row that an UPDATE or a DELETE is
// about, once. It returns the other FROM items.
func (w *writer) choose(from []parse.FromItem, where parse.Expr) (others []*rangeVar, rowID field) {
	w.node, rowID = w.scanTarget()
	if from != nil {
		joined := w.b.from(w.scope, from)
		others = w.scope.ranges
		checkNames([]*rangeVar{w.target}, others)
		w.node = plan.NewNode(&plan.Join{}, w.node, joined)
	}
	w.scope.ranges = append([]*rangeVar{w.target}, others...)
	w.node = w.b.filter(w.node, w.b.clause(w.scope, "WHERE", where))
	if from != nil {
		w.node = plan.NewNode(&plan.Limit{Count: one, PartitionBy: []plan.ColumnID{rowID.id()}}, w.node)
	}
	return others, rowID
}

// scanTarget scans the table as one that lists the id of its rows as a column.
func (w *writer) scanTarget() (node *plan.Node, rowID field) {
	column := catalog.Column{ID: catalog.RowID, Name: "row id", Type: types.Of(types.Int8), NotNull: true}
	table := w.table.Clone()
	table.Columns = append(table.Columns, column)
	rowID = w.b.newField(w.target.name, column.Name, column.Type, nowhere)
	node = plan.NewNode(&plan.Scan{Table: &table, Alias: w.target.name, Columns: append(idsOf(w.target.fields), rowID.id())})
	w.scope.level.ranges = append(w.scope.level.ranges, w.target)
	w.b.addRelation(w.scope, w.target.name, node)
	w.storedRows = node
	return node, rowID
}

// row is project for a row that is to be stored, whose generated columns it computes.
func (w *writer) row(values []plan.Expr) []field {
	row := w.project(values)
	if values = w.b.generate(w.table, row); values != nil {
		return w.project(values)
	}
	return row
}

// project adds to the source a value for each of the table's columns.
func (w *writer) project(values []plan.Expr) []field {
	r := w.b.mapped(relation{node: w.node, fields: w.target.fields}, func(i int, _ field) plan.Expr { return values[i] })
	w.node = r.node
	return r.fields
}

// newRow returns the row that the result begins with.
func (w *writer) newRow() []field { return slices.Clip(w.result[:len(w.table.Columns)]) }

// compute adds a column to the source.
func (w *writer) compute(name string, e plan.Expr) field {
	p := projection{b: w.b}
	f := p.column(field{name: name, expr: e, at: nowhere})
	w.node = p.over(w.b.supply(w.node, e))
	return f
}

// yield returns the position of a column in the result, to which it may add it.
func (w *writer) yield(f field) int {
	i := slices.IndexFunc(w.result, func(r field) bool { return r.id() == f.id() })
	if i < 0 {
		i, w.result = len(w.result), append(w.result, f)
	}
	return i
}

// ifElse gives then where a condition is true, and evaluates it nowhere else.
func ifElse(condition, then, otherwise plan.Expr) plan.Expr {
	return &plan.Case{Arms: []plan.Arm{{When: condition, Then: then}}, Else: otherwise, Of: otherwise.Type()}
}

func notNull(e plan.Expr) plan.Expr { return &plan.Not{Input: &plan.IsNull{Input: e}} }

func null(t types.Type) plan.Expr { return &plan.Const{Of: t} }

func bigint(n int64) *plan.Const {
	return &plan.Const{Value: types.IntValue(n), Of: types.Of(types.Int8)}
}
