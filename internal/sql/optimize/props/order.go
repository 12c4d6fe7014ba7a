package props

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// Order is an order of rows. The empty one asks for nothing.
type Order []plan.SortKey

// Renamed returns the order with each column of to in place of that at the same
// position of from. It ends before the first key that from lacks.
func (o Order) Renamed(from, to []plan.ColumnID) Order {
	var renamed Order
	for _, key := range o {
		i := slices.Index(from, key.Column)
		if i < 0 {
			break
		}
		key.Column = to[i]
		renamed = append(renamed, key)
	}
	return renamed
}

// BeforeProjection returns an order that implies the wanted one, with a column
// in place of a monotonic function of it. Rows that the function makes equal
// are then in that column's order, so no other key may follow it.
func BeforeProjection(want Order, op *plan.Project) Order {
	for i, key := range want {
		j := slices.IndexFunc(op.Computed, func(a plan.Assignment) bool { return a.ID == key.Column })
		if j < 0 {
			continue
		}
		if id, ok := monotonicIn(op.Computed[j].Expr); ok {
			key.Column = id
			if i+1 == len(want) {
				return append(slices.Clip(want[:i]), key)
			} else if want[i+1] == key {
				return BeforeProjection(slices.Concat(want[:i], want[i+1:]), op)
			}
		}
	}
	return want
}

// monotonicIn returns the one column of e, if e never decreases as that grows.
func monotonicIn(e plan.Expr) (plan.ColumnID, bool) {
	switch e := e.(type) {
	case *plan.Column:
		return e.ID, true
	case *plan.Call:
		if !e.Fn.Monotonic && !e.Fn.Relabel || e.Fn.SeesNulls {
			break
		}
		for i, arg := range e.Args {
			if i != e.Fn.MonotonicArg && !plan.IsConstant(arg) {
				return 0, false
			}
		}
		return monotonicIn(e.Args[e.Fn.MonotonicArg])
	}
	return 0, false
}

// Reduce returns an order that means the same for the relation, without the
// keys that are constant or that the keys before them determine.
func (l *Logical) Reduce(order Order) Order {
	if len(order) == 0 {
		return nil
	}
	var reduced Order
	fixed := l.Closure(plan.ColumnSet{})
	for i, key := range order {
		if fixed.Has(key.Column) {
			continue
		}
		if reduced = append(reduced, key); i+1 < len(order) {
			fixed = l.Closure(fixed.With(key.Column))
		}
	}
	return reduced
}

// Implies reports whether rows in the order have are also in the reduced order
// want, and how many leading keys of have that takes.
func (l *Logical) Implies(have, want Order) (used int, ok bool) {
	if len(want) == 0 {
		return 0, true
	}
	fixed := l.Closure(plan.ColumnSet{})
	for i, key := range have {
		if fixed.Has(key.Column) {
			continue
		}
		if !l.sameKey(key, want[0]) {
			break
		}
		if want = want[1:]; len(want) == 0 {
			return i + 1, true
		}
		fixed = l.Closure(fixed.With(key.Column))
	}
	return 0, false
}

func (l *Logical) sameKey(a, b plan.SortKey) bool {
	return a.Descending == b.Descending &&
		(a.NullsFirst == b.NullsFirst || l.NotNull.Has(a.Column) || l.NotNull.Has(b.Column)) &&
		(a.Column == b.Column || l.Equals(a.Column).Has(b.Column))
}

// Restate returns the same order in terms of the given columns alone.
func (l *Logical) Restate(order Order, columns plan.ColumnSet) (Order, bool) {
	restated := make(Order, len(order))
	for i, key := range order {
		if !columns.Has(key.Column) {
			equals := l.Equals(key.Column).Intersect(columns)
			if equals.Empty() {
				return nil, false
			}
			key.Column = equals.List()[0]
		}
		restated[i] = key
	}
	return restated, true
}
