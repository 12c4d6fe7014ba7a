package bind

import (
	"slices"
	"strconv"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// recordOf returns some fields as one value.
func (b *binder) recordOf(fields []field) plan.Expr {
	names := make([]types.Value, len(fields))
	for i, f := range fields {
		names[i] = types.TextValue(f.name)
	}
	header := &plan.Const{Value: types.ArrayValue(types.Text, names...), Of: types.Of(types.Text.Array())}
	return b.invoke(function.MakeRecord, append([]plan.Expr{header}, exprsOf(fields)...), types.Of(types.Record))
}

// rowValue binds ROW(...) as a value.
func (b *binder) rowValue(s *scope, row *parse.Row) plan.Expr {
	var fields []field
	for _, o := range b.rowFields(s, row) {
		fields = append(fields, field{name: "f" + strconv.Itoa(len(fields)+1), expr: b.settle(o.use())})
	}
	return b.recordOf(fields)
}

func (b *binder) rowFields(s *scope, row *parse.Row) (fields []*operand) {
	for _, e := range row.Fields {
		expanded, isStar := b.starFields(s, e)
		if !isStar {
			fields = append(fields, b.operand(s, e))
		}
		for _, f := range expanded {
			fields = append(fields, &operand{b: b, syntax: e, expr: f.expr, size: 1})
		}
		if len(fields) > maxFields {
			panic(errorAt(row, pgerr.TooManyColumns, "ROW expressions can have at most %d entries", maxFields))
		}
	}
	return fields
}

// starFields returns the fields for which t.* or (x).* stands, if e is one of those.
func (b *binder) starFields(s *scope, e parse.Expr) ([]field, bool) {
	switch e := e.(type) {
	case *parse.ColumnRef:
		if e.Star {
			return b.expand(s, e), true
		}
	case *parse.Field:
		if e.Star {
			return b.fieldsOf(s, e), true
		}
	}
	return nil, false
}

// wholeRow binds the name of a FROM item of a level as a value.
func (b *binder) wholeRow(l *level, r *rangeVar, at place) plan.Expr {
	fields := r.wholeFields()
	for i, f := range fields {
		fields[i].expr = b.value(l, r, f, at)
	}
	if r.scalar {
		return fields[0].expr
	}
	b.repeat(len(fields), at)
	row, r := b.recordOf(fields), r.origin
	if r.padded == nil && r.present == 0 {
		return row
	}
	if r.present == 0 {
		p := projection{b: b}
		r.present = p.compute(field{name: "present", expr: plan.Bool(true)}).id()
		r.padded.Computed = append(r.padded.Computed, p.computed...)
	}
	return ifElse(notNull(b.refer(l, r, r.present, at)), row, &plan.Const{Of: row.Type()})
}

// wholeFields returns the fields of the item's row. Those of a table are all that it
// has now, under its own names, whatever an alias or a stored text knows of them.
func (r *rangeVar) wholeFields() []field {
	fields := slices.Clone(r.fields)
	if r.access == nil {
		return fields
	}
	if r.access.reference != nil {
		r.access.whole, fields = true, append(fields, r.row[len(fields):]...)
	}
	for i := range fields {
		fields[i].name = r.table.Columns[i].Name
	}
	return fields
}

// padded returns the side of an outer join that may be filled with NULLs. Its items
// can then tell such a row from one whose columns are all NULL.
func padded(side source) source {
	op := new(plan.Project)
	for _, r := range side.ranges {
		if r.origin.padded == nil {
			r.origin.padded = op
		}
	}
	return source{node: plan.NewNode(op, side.node), ranges: side.ranges}
}

// recordKey returns the key of a record, all of whose fields must have an order.
func (b *binder) recordKey(at place, record plan.Expr) plan.Expr {
	for _, f := range b.shapeOf(record) {
		if t := f.expr.Type(); !t.Comparable() {
			panic(errorAt(at, pgerr.UndefinedFunction, "could not identify a comparison function for type %s", t))
		}
	}
	fn, args := function.Key(record.Type()), []plan.Expr{record}
	if call, ok := record.(*plan.Call); ok && call.Fn == function.MakeRecord {
		fn, args = function.RecordKey, call.Args
	}
	return b.invoke(fn, args, fn.ResultType(nil))
}

// recordIsNull tells whether all fields of a record are NULL, or with not that none is.
func (b *binder) recordIsNull(record plan.Expr, not bool) plan.Expr {
	all := b.invoke(function.AllFields, []plan.Expr{record, plan.Bool(!not)}, plan.Boolean)
	return &plan.Coalesce{Args: []plan.Expr{all, plan.Bool(!not)}, Of: plan.Boolean}
}
