package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// The executor compares values as their class does. Where that is not a type's
// order or equality, the binder gives it the values' keys to compare instead.

// keyed returns what orders as e does: e itself, or its key.
func (b *binder) keyed(at place, e plan.Expr) plan.Expr {
	if t := e.Type(); !t.Comparable() {
		panic(errorAt(at, pgerr.UndefinedFunction, "could not identify an ordering operator for type %s", t).
			WithHint("Use an explicit ordering operator or modify the query."))
	} else if t.Kind == types.Record {
		return b.recordKey(at, e)
	} else if t.HasKey() {
		fn := function.Key(t)
		return b.invoke(fn, []plan.Expr{e}, fn.ResultType(nil))
	}
	return e
}

// equalityKeyed returns what is equal where e is: e itself, or its key.
func (b *binder) equalityKeyed(at place, e plan.Expr) plan.Expr {
	if t := e.Type(); !t.Comparable() {
		panic(errorAt(at, pgerr.UndefinedFunction, "could not identify an equality operator for type %s", t))
	} else if t.HasEqualityKey() {
		return b.keyed(at, e)
	}
	return e
}

// comparison compares two values whose types ComparisonTypes has chosen.
func (b *binder) comparison(at place, op plan.CompareOp, left, right plan.Expr) *plan.Compare {
	if op < plan.NotDistinct && (b.isShapeless(left) || b.isShapeless(right)) {
		order := b.invoke(function.CompareRecords, []plan.Expr{left, right}, one.Of)
		return &plan.Compare{Op: op, Left: order, Right: bigint(0)}
	}
	key := b.equalityKeyed
	if plan.Lt <= op && op <= plan.Ge {
		key = b.keyed
	}
	return &plan.Compare{Op: op, Left: key(at, left), Right: key(at, right)}
}

// groupOn makes some columns the keys of op, and returns the input that it then
// needs and the column that shows each. Where equal values may differ, that is
// any one of them.
func (b *binder) groupOn(op *plan.Aggregate, input *plan.Node, columns []field) (*plan.Node, []field) {
	p, keys, shown := projection{b: b}, slices.Clone(columns), slices.Clone(columns)
	for i, f := range columns {
		if keys[i].expr = b.equalityKeyed(cmp.Or[place](f.at, nowhere), f.expr); keys[i].expr != f.expr {
			keys[i], shown[i] = p.compute(keys[i]), b.newField("", f.name, f.expr.Type(), f.at)
			op.Aggregates = append(op.Aggregates, plan.Aggregation{ID: shown[i].id(), Fn: function.AnyValue, Args: []plan.Expr{f.expr}})
		}
	}
	op.Keys = uniqueIDs(keys)
	return p.over(input), shown
}

// checkIndexable fails for a column that a B-tree cannot have. Storage compares
// bytes, so it cannot keep values unique where equal ones may differ.
func checkIndexable(t types.Type, unique bool) {
	switch {
	case !t.Comparable():
		panic(pgerr.New(pgerr.UndefinedObject, `data type %s has no default operator class for access method "btree"`, t))
	case unique && t.HasEqualityKey():
		panic(pgerr.Unsupported("a unique key of type " + t.String()))
	}
}
