package props

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// Equality returns e if it is a test that a hash table can answer.
func Equality(e plan.Expr) (*plan.Compare, bool) {
	test, ok := e.(*plan.Compare)
	return test, ok && (test.Op == plan.Eq || test.Op == plan.NotDistinct) && !plan.IsVolatile(e)
}

// EqualColumns returns the two columns that e says are equal.
func EqualColumns(e plan.Expr) (a, b plan.ColumnID, ok bool) {
	if test, ok := Equality(e); ok {
		left, leftOK := test.Left.(*plan.Column)
		right, rightOK := test.Right.(*plan.Column)
		if leftOK && rightOK {
			return left.ID, right.ID, true
		}
	}
	return 0, 0, false
}

// AsFact returns what e says, if it equates a column with one of some constants.
func AsFact(e plan.Expr) (Fact, bool) {
	var input plan.Expr
	var values []plan.Expr
	switch e := e.(type) {
	case *plan.Compare:
		if e.Op == plan.Eq {
			input, values = e.Left, []plan.Expr{e.Right}
		}
	case *plan.In:
		if !e.Spreads() {
			input, values = e.Input, e.List
		}
	}
	column, ok := input.(*plan.Column)
	if !ok || slices.ContainsFunc(values, func(e plan.Expr) bool { return !plan.IsConstant(e) }) {
		return Fact{}, false
	}
	return Fact{Column: column.ID, Values: values}, true
}

// Fixes reports whether a condition equates a column with a single constant.
func Fixes(condition plan.Expr, id plan.ColumnID) bool {
	_, isComparison := condition.(*plan.Compare)
	fact, ok := AsFact(condition)
	return isComparison && ok && fact.Column == id
}

// About returns the condition that the fact holds for another column.
func (f Fact) About(column *plan.Column) plan.Expr {
	if len(f.Values) == 1 {
		return &plan.Compare{Op: plan.Eq, Left: column, Right: f.Values[0]}
	}
	return &plan.In{Input: column, List: f.Values}
}

// RejectsNull returns columns that are not NULL where all conditions are true.
func RejectsNull(conditions ...plan.Expr) plan.ColumnSet {
	var set plan.ColumnSet
	for _, condition := range conditions {
		set = set.Union(rejectsNull(condition))
	}
	return set
}

func rejectsNull(e plan.Expr) plan.ColumnSet {
	switch e := e.(type) {
	case *plan.And:
		return RejectsNull(e.Terms...)
	case *plan.Or:
		set := rejectsNull(e.Terms[0])
		for _, term := range e.Terms[1:] {
			set = set.Intersect(rejectsNull(term))
		}
		return set
	case *plan.Not:
		if test, ok := e.Input.(*plan.IsNull); ok {
			return StrictIn(test.Input)
		}
	case *plan.In:
		return StrictIn(e.Input)
	}
	return StrictIn(e)
}

// StrictIn returns columns of which any one, being NULL, makes e NULL.
func StrictIn(e plan.Expr) plan.ColumnSet { return plan.SetOf(appendStrict(nil, e)...) }

func appendStrict(ids []plan.ColumnID, e plan.Expr) []plan.ColumnID {
	switch e := e.(type) {
	case *plan.Column:
		return append(ids, e.ID)
	case *plan.Not:
		return appendStrict(ids, e.Input)
	case *plan.In:
		if !e.Spreads() {
			return appendStrict(ids, e.Input)
		}
	case *plan.Compare:
		if !seesNulls(e.Op) {
			return appendStrict(appendStrict(ids, e.Left), e.Right)
		}
	case *plan.Call:
		if !e.Fn.SeesNulls {
			for _, arg := range e.Args {
				ids = appendStrict(ids, arg)
			}
		}
	}
	return ids
}

func seesNulls(op plan.CompareOp) bool { return op == plan.NotDistinct || op == plan.Distinct }

// NeverNull reports whether e has a value wherever the given columns have one.
func NeverNull(e plan.Expr, notNull plan.ColumnSet) bool {
	never := func(e plan.Expr) bool { return NeverNull(e, notNull) }
	switch e := e.(type) {
	case *plan.Column:
		return notNull.Has(e.ID)
	case *plan.Const:
		return !e.Value.IsNull()
	case *plan.IsNull:
		return true
	case *plan.Compare:
		return seesNulls(e.Op) || never(e.Left) && never(e.Right)
	case *plan.Coalesce:
		return slices.ContainsFunc(e.Args, never)
	case *plan.In:
		return !e.Spreads() && never(&plan.And{Terms: plan.Operands(e)})
	case *plan.And, *plan.Or, *plan.Not:
		return !slices.ContainsFunc(plan.Operands(e), func(e plan.Expr) bool { return !never(e) })
	}
	return false
}
