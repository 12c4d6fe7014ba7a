package props

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

const null = -1

// A sample is a relation's properties with rows that it could have.
type sample struct {
	*Logical
	rows []map[plan.ColumnID]int
}

// sampler makes random relations over tables of two columns.
type sampler struct {
	*rand.Rand
	last plan.ColumnID
}

func (s *sampler) scan() sample {
	a, b := s.last+1, s.last+2
	s.last = b
	table := &catalog.Table{Columns: []catalog.Column{{ID: 1}, {ID: 2}}}
	keyed := s.IntN(3) > 0
	if keyed {
		table.Key = []catalog.ColumnID{1}
	}
	result := sample{Logical: Derive(&plan.Scan{Table: table, Columns: []plan.ColumnID{a, b}})}
	for _, key := range s.Perm(3)[:s.IntN(4)] {
		if !keyed {
			key = s.IntN(3) - 1
		}
		result.rows = append(result.rows, map[plan.ColumnID]int{a: key, b: s.IntN(3) - 1})
	}
	return result
}

func (s *sampler) column(of sample) *plan.Column {
	ids := of.Columns.List()
	return &plan.Column{ID: ids[s.IntN(len(ids))], Of: types.Of(types.Int8)}
}

func (s *sampler) equality(left *plan.Column, right plan.Expr) *plan.Compare {
	return &plan.Compare{Op: []plan.CompareOp{plan.Eq, plan.NotDistinct}[s.IntN(2)], Left: left, Right: right}
}

func passes(test *plan.Compare, row map[plan.ColumnID]int) bool {
	left, right := row[test.Left.(*plan.Column).ID], 1
	if c, ok := test.Right.(*plan.Column); ok {
		right = row[c.ID]
	}
	return left == right && (left != null || test.Op == plan.NotDistinct)
}

func (s *sampler) relation(depth int) sample {
	if depth == 0 {
		return s.scan()
	}
	input := s.relation(depth - 1)
	switch s.IntN(4) {
	case 0:
		test := s.equality(s.column(input), &plan.Const{Value: types.IntValue(1)})
		rows := slices.DeleteFunc(input.rows, func(row map[plan.ColumnID]int) bool { return !passes(test, row) })
		return sample{Derive(&plan.Filter{Conditions: []plan.Expr{test}}, input.Logical), rows}
	case 1:
		keys := plan.SetOf(s.column(input).ID, s.column(input).ID)
		result := sample{Logical: Derive(&plan.Aggregate{Keys: keys.List()}, input.Logical)}
		for _, row := range input.rows {
			if !slices.ContainsFunc(result.rows, func(other map[plan.ColumnID]int) bool { return agree(row, other, keys) }) {
				result.rows = append(result.rows, row)
			}
		}
		return result
	}
	return s.join(input, s.relation(s.IntN(depth)))
}

func (s *sampler) join(left, right sample) sample {
	test, kind := s.equality(s.column(left), s.column(right)), []plan.JoinKind{plan.InnerJoin, plan.LeftJoin}[s.IntN(2)]
	result := sample{Logical: Derive(&plan.Join{Kind: kind, On: []plan.Expr{test}}, left.Logical, right.Logical)}
	pair := func(l, r map[plan.ColumnID]int) map[plan.ColumnID]int {
		row := map[plan.ColumnID]int{}
		for id := range result.Columns.All() {
			if row[id] = null; left.Columns.Has(id) {
				row[id] = l[id]
			} else if r != nil {
				row[id] = r[id]
			}
		}
		return row
	}
	for _, l := range left.rows {
		before := len(result.rows)
		for _, r := range right.rows {
			if row := pair(l, r); passes(test, row) {
				result.rows = append(result.rows, row)
			}
		}
		if kind == plan.LeftJoin && len(result.rows) == before {
			result.rows = append(result.rows, pair(l, nil))
		}
	}
	return result
}

func agree(a, b map[plan.ColumnID]int, columns plan.ColumnSet) bool {
	return !slices.ContainsFunc(columns.List(), func(id plan.ColumnID) bool { return a[id] != b[id] })
}

func TestPropertiesHoldOfRows(t *testing.T) {
	for seed := range uint64(15000) {
		s := &sampler{Rand: rand.New(rand.NewPCG(seed, 0))}
		rel := s.relation(1 + s.IntN(4))
		if float64(len(rel.rows)) > rel.MaxRows {
			t.Fatalf("seed %d: %d rows pass the bound of %g", seed, len(rel.rows), rel.MaxRows)
		}
		from := plan.SetOf([]plan.ColumnID{s.column(rel).ID, s.column(rel).ID}[:s.IntN(3)]...)
		determined, isKey := rel.Closure(from).Intersect(rel.Columns), rel.IsKey(from)
		for i, row := range rel.rows {
			if slices.ContainsFunc(rel.NotNull.List(), func(id plan.ColumnID) bool { return row[id] == null }) {
				t.Fatalf("seed %d: %v has a NULL in %v", seed, row, rel.NotNull.List())
			}
			for _, other := range rel.rows[:i] {
				if agree(row, other, from) && (isKey || !agree(row, other, determined)) {
					t.Fatalf("seed %d: %v and %v agree on %v, which determines %v (key: %t)", seed, row, other, from.List(), determined.List(), isKey)
				}
			}
		}
	}
}

func TestImplies(t *testing.T) {
	// Column 1 is constant, 2 is a key, and 3 equals 4.
	l := &Logical{Columns: plan.SetOf(1, 2, 3, 4), NotNull: plan.SetOf(2), MaxRows: unbounded}
	l.depend(plan.ColumnSet{}, plan.SetOf(1))
	l.setKey(plan.SetOf(2))
	l.equate(3, 4)
	for _, c := range []struct {
		have, want Order
		used       int
		ok         bool
	}{
		{nil, Order{{Column: 1}}, 0, true},
		{Order{{Column: 1}, {Column: 3}}, Order{{Column: 4}}, 2, true},
		{Order{{Column: 2}}, Order{{Column: 2, NullsFirst: true}, {Column: 3, Descending: true}}, 1, true},
		{Order{{Column: 3}}, Order{{Column: 3, NullsFirst: true}}, 0, false},
		{Order{{Column: 3}}, Order{{Column: 3, Descending: true}}, 0, false},
		{Order{{Column: 3}}, Order{{Column: 3}, {Column: 2}}, 0, false},
		{Order{{Column: 3}, {Column: 2}}, Order{{Column: 2}}, 0, false},
	} {
		if used, ok := l.Implies(c.have, l.Reduce(c.want)); used != c.used || ok != c.ok {
			t.Errorf("%v implies %v: got %d, %t; want %d, %t", c.have, c.want, used, ok, c.used, c.ok)
		}
	}
}
