package plan

import "slices"

// DocumentOf returns the column from which a scan derives by e: calls that parse and
// cannot fail, each on the result of the last and on constants. If e is not that, it returns nil.
func DocumentOf(e Expr) *Column {
	for {
		call, ok := e.(*Call)
		if !ok {
			column, _ := e.(*Column)
			return column
		}
		if !call.Fn.Parses || call.Fn.CanFail || slices.ContainsFunc(call.Args[1:], func(arg Expr) bool { return !IsConstant(arg) }) {
			return nil
		}
		e = call.Args[0]
	}
}

// Yields returns the scan's columns, stored and derived.
func (op *Scan) Yields() ColumnSet {
	set := SetOf(op.Columns...)
	for _, a := range op.Derived {
		set = set.With(a.ID)
	}
	return set
}
