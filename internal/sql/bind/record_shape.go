package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// A record's type does not tell its fields, so the binder traces it to where it was made.

// isRecords reports whether e is a record or an array of them.
func isRecords(e plan.Expr) bool { return e.Type().Kind.Elem() == types.Record }

// noteShape remembers the fields of a column that holds the records of an expression.
func (b *binder) noteShape(column field, e plan.Expr) {
	if isRecords(e) {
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
		default:
			return b.passedShape(e.Args)
		}
	}
	return fields
}

// passedShape returns the shape of what a function returns. Any but MakeRecord can only
// pass on the records among its arguments.
func (b *binder) passedShape(args []plan.Expr) []field {
	return b.commonShape(slices.DeleteFunc(slices.Clone(args), func(e plan.Expr) bool { return !isRecords(e) }))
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
	if !isRecords(left) || !isRecords(right) {
		return
	}
	x, y := b.shapeOf(left), b.shapeOf(right)
	for i := range min(len(x), len(y)) {
		check(nowhere, types.CheckFieldTypes(x[i].expr.Type(), y[i].expr.Type(), i))
	}
	if x != nil && y != nil && len(x) != len(y) {
		check(nowhere, types.ErrFieldCount)
	}
}

// isShapeless reports whether e is a record whose fields only its values can tell.
func (b *binder) isShapeless(e plan.Expr) bool {
	return e.Type().Kind == types.Record && !isConstantLeaf(e) && b.shapeOf(e) == nil
}
