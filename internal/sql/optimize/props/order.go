package props

import "github.com/terrace/terrace/internal/sql/plan"

// Order is an order of rows. The empty one asks for nothing.
type Order []plan.SortKey

// Reduce returns an order that means the same for the relation, without the
// keys that are constant or that the keys before them determine.
func (l *Logical) Reduce(order Order) Order {
	if len(order) == 0 {
		return nil
	}
	var reduced Order
	fixed := l.Closure(plan.ColumnSet{})
	for _, key := range order {
		if !fixed.Has(key.Column) {
			reduced = append(reduced, key)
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
