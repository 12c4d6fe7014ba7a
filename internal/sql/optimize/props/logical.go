// Package props owns what is proven of a relation from the catalog alone: its
// columns, keys, dependencies and bounds, and which orders imply which. Nothing
// here depends on data or on the value of a slot.
package props

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// To know less is always safe, so these keep huge queries quick to plan.
const (
	maxDependencies = 256
	maxFacts        = 256 // Of one operator.
	maxSweeps       = 16
)

// Logical holds the properties that every way to compute a relation shares. It
// never changes once derived. Keys and dependencies treat NULLs as equal.
type Logical struct {
	Columns plan.ColumnSet
	// Outer holds the columns of enclosing queries that the relation reads.
	Outer   plan.ColumnSet
	NotNull plan.ColumnSet
	// Order is the order that the query itself asks of these rows, if any.
	Order Order
	// MaxRows is a proven bound, and infinite where there is none.
	MaxRows    float64
	ExactlyOne bool
	// CanFail and Volatile cover the relation's inputs too.
	CanFail, Volatile bool

	// One key is enough, since the dependencies lead from any other to it.
	key    plan.ColumnSet
	hasKey bool
	// Dependencies and facts may name columns that an aggregate has hidden.
	dependencies []dependency
	facts        []Fact
}

// A dependency says that rows which agree on from agree on to. Constant
// columns depend on the empty set.
type dependency struct {
	from, to plan.ColumnSet
	// equal says further that the two single columns are equal in each row.
	equal bool
	// lax limits it to rows with no NULL in from, as a unique index does.
	lax bool
}

// Fact says that a column equals one of some constant expressions.
type Fact struct {
	Column plan.ColumnID
	Values []plan.Expr
}

// Size returns how many dependencies and facts are known.
func (l *Logical) Size() int { return len(l.dependencies) + len(l.facts) }

// Closure returns the columns that the given ones determine.
func (l *Logical) Closure(columns plan.ColumnSet) plan.ColumnSet {
	if l.MaxRows <= 1 {
		return columns.Union(l.Columns)
	}
	return l.follow(columns, false)
}

// Equals returns the columns that equal a column in every row, itself included.
func (l *Logical) Equals(id plan.ColumnID) plan.ColumnSet { return l.follow(plan.SetOf(id), true) }

func (l *Logical) follow(columns plan.ColumnSet, equalOnly bool) plan.ColumnSet {
	for sweep, grown := 0, true; grown && sweep < maxSweeps; sweep++ {
		grown = false
		for i := range l.dependencies {
			d := &l.dependencies[i]
			if (d.equal || !equalOnly) && d.from.SubsetOf(columns) && !d.to.SubsetOf(columns) &&
				(!d.lax || d.from.SubsetOf(l.NotNull)) {
				columns, grown = columns.Union(d.to), true
			}
		}
	}
	return columns
}

// IsKey reports whether no two rows agree on the columns.
func (l *Logical) IsKey(columns plan.ColumnSet) bool {
	return l.MaxRows <= 1 || l.hasKey && (l.key.SubsetOf(columns) || l.key.SubsetOf(l.Closure(columns)))
}

// keyWithin returns a key among the columns that has none to spare.
func (l *Logical) keyWithin(columns plan.ColumnSet) (plan.ColumnSet, bool) {
	if !l.IsKey(columns) {
		return plan.ColumnSet{}, false
	}
	if l.hasKey && l.key.SubsetOf(columns) {
		columns = l.key
	}
	for id := range columns.All() {
		if rest := columns.Minus(plan.SetOf(id)); l.IsKey(rest) {
			columns = rest
		}
	}
	return columns, true
}

// Facts returns what is known of a column's values.
func (l *Logical) Facts(id plan.ColumnID) []Fact {
	if len(l.facts) == 0 {
		return nil
	}
	var facts []Fact
	equals := l.Equals(id)
	for _, fact := range l.facts {
		if equals.Has(fact.Column) {
			facts = append(facts, fact)
		}
	}
	return facts
}

// Knows reports whether a fact with the very same expressions is known.
func (l *Logical) Knows(fact Fact) bool {
	return slices.ContainsFunc(l.Facts(fact.Column), func(known Fact) bool { return slices.Equal(known.Values, fact.Values) })
}

// MatchesOne reports whether at most one row passes the conditions, for any
// given values of the columns that are not the relation's.
func (l *Logical) MatchesOne(conditions []plan.Expr) bool {
	if !l.hasKey {
		return l.MaxRows <= 1
	}
	var fixed []plan.ColumnID
	for _, condition := range conditions {
		if test, ok := Equality(condition); ok {
			fixed = l.appendFixed(fixed, test.Left, test.Right)
			fixed = l.appendFixed(fixed, test.Right, test.Left)
		}
	}
	if slices.ContainsFunc(l.dependencies, func(d dependency) bool { return d.lax }) {
		l = l.derived()
		l.NotNull = l.NotNull.Union(RejectsNull(conditions...))
	}
	return l.IsKey(plan.SetOf(fixed...))
}

func (l *Logical) appendFixed(fixed []plan.ColumnID, side, other plan.Expr) []plan.ColumnID {
	if c, ok := side.(*plan.Column); ok && l.Columns.Has(c.ID) && !plan.ColumnsOf(other).Intersects(l.Columns) {
		return append(fixed, c.ID)
	}
	return fixed
}

// derived returns a copy to which dependencies and facts may be appended.
func (l *Logical) derived() *Logical {
	c := *l
	c.dependencies, c.facts = slices.Clip(c.dependencies), slices.Clip(c.facts)
	return &c
}

func (l *Logical) setKey(key plan.ColumnSet) {
	l.key, l.hasKey = key, true
	l.depend(key, l.Columns)
}

func (l *Logical) depend(from, to plan.ColumnSet) {
	l.dependencies = append(l.dependencies, dependency{from: from, to: to})
}

func (l *Logical) equate(a, b plan.ColumnID) {
	x, y := plan.SetOf(a), plan.SetOf(b)
	l.dependencies = append(l.dependencies, dependency{from: x, to: y, equal: true}, dependency{from: y, to: x, equal: true})
}
