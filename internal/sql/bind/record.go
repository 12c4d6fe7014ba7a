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
			fields = append(fields, &operand{binder: b, syntax: e, expr: f.expr, size: 1})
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
	fields := slices.Clone(r.fields)
	for i, f := range fields {
		fields[i].expr = b.refer(l, r.origin, b.read(f), at)
	}
	if r.scalar {
		return fields[0].expr
	}
	b.repeat(len(fields), at)
	row, r := b.recordOf(fields), r.origin
	if r.padded == nil {
		return row
	}
	if r.present == 0 {
		p := projection{binder: b}
		r.present = p.compute(field{name: "present", expr: plan.Bool(true)}).id()
		r.padded.Computed = append(r.padded.Computed, p.computed...)
	}
	return ifElse(b.refer(l, r, r.present, at), row, &plan.Const{Of: row.Type()})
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

// noteShape remembers the fields of a column that holds the records of an expression.
func (b *binder) noteShape(column field, e plan.Expr) {
	if e.Type().Kind == types.Record {
		b.shapes[column.id()] = b.shapeOf(e)
	}
}

// shapeOf returns the fields of the expression that first made a record, or nil if
// they are not known.
func (b *binder) shapeOf(e plan.Expr) (fields []field) {
	switch e := e.(type) {
	case *plan.Column:
		return b.shapes[e.ID]
	case *plan.Subquery:
		return b.shapeOf(e.Value)
	case *plan.Case:
		results := []plan.Expr{e.Else}
		for _, arm := range e.Arms {
			results = append(results, arm.Then)
		}
		return b.commonShape(results)
	case *plan.Coalesce:
		return b.commonShape(e.Args)
	case *plan.Call:
		switch e.Fn {
		case function.MakeRecord:
			for i, name := range types.ReadArray(e.Args[0].(*plan.Const).Value.Text(), types.Text).All() {
				fields = append(fields, field{name: name.Text(), expr: e.Args[i+1]})
			}
		case function.RecordField:
			return b.shapeOf(b.shapeOf(e.Args[0])[e.Args[1].(*plan.Const).Value.Int()].expr)
		}
	}
	return fields
}

// commonShape returns the shape that all of some records have, apart from constants,
// which are NULL.
func (b *binder) commonShape(records []plan.Expr) (common []field) {
	for _, e := range records {
		switch shape := b.shapeOf(e); {
		case isConstantLeaf(e):
		case shape == nil || common != nil && !slices.Equal(typesOf(exprsOf(shape)), typesOf(exprsOf(common))):
			return nil
		case common == nil:
			common = shape
		}
	}
	return common
}

// checkAlike refuses to compare records whose fields are known to differ.
func (b *binder) checkAlike(left, right plan.Expr) {
	if left.Type().Kind != types.Record || right.Type().Kind != types.Record {
		return
	}
	x, y := b.shapeOf(left), b.shapeOf(right)
	for i := range min(len(x), len(y)) {
		s, t := x[i].expr.Type().Plain(), y[i].expr.Type().Plain()
		if s != t {
			panic(pgerr.New(pgerr.DatatypeMismatch, "cannot compare dissimilar column types %s and %s at record column %d", s, t, i+1))
		}
		if !s.Comparable() {
			panic(pgerr.New(pgerr.UndefinedFunction, "could not identify a comparison function for type %s", s))
		}
	}
	if x != nil && y != nil && len(x) != len(y) {
		panic(pgerr.New(pgerr.DatatypeMismatch, "cannot compare record types with different numbers of columns"))
	}
}

// recordIsNull tells whether all fields of a record are NULL, or with not that none is.
func (b *binder) recordIsNull(record plan.Expr, not bool) plan.Expr {
	all := b.invoke(function.AllFields, []plan.Expr{record, plan.Bool(!not)}, plan.Boolean)
	return &plan.Coalesce{Args: []plan.Expr{all, plan.Bool(!not)}, Of: plan.Boolean}
}
