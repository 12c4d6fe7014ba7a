// Package aggregate owns grouping and the aggregate functions.
//
// Each aggregate is made of primitives: counts, sums and extremes. A primitive
// exports partial results as an ordinary column, and merges such a column, so
// lanes, partitions and streaming all combine their groups as batches.
package aggregate

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// spec is an aggregate operator taken apart. Its input has the keys, then the
// carried columns, then the arguments. Its partials have the keys, the carried
// columns, then the primitives.
type spec struct {
	keys, carried []types.Class
	arguments     []plan.Expr
	primitives    []primitive
	results       []result
	// distinct lists the arguments whose distinct values are a feed of their own.
	distinct []int
}

type primitiveKind uint8

const (
	countRows primitiveKind = iota
	countNulls
	sum
	least
	greatest
)

// direct is the feed of all input rows. Feed n has the distinct values of the
// argument distinct[n-1], as its only argument.
const direct = 0

type primitive struct {
	kind     primitiveKind
	feed     int
	argument int
	// class is that of the partials.
	class types.Class
}

// A result says from which primitives an aggregate follows; -1 is none.
type result struct {
	fn                 plan.AggregateFunc
	of                 types.Type
	value, rows, nulls int
}

func newSpec(site *flow.Site, op *plan.Aggregate) *spec {
	s := &spec{keys: site.Classes(op.Keys), carried: site.Classes(op.Carried)}
	for _, a := range op.Aggregates {
		s.results = append(s.results, s.result(a, site.Columns.Type(a.ID)))
	}
	return s
}

func (s *spec) result(a plan.Aggregation, of types.Type) result {
	r := result{fn: a.Func, of: of, value: -1, rows: -1, nulls: -1}
	arg := a.Filtered()
	if arg == nil {
		r.rows = s.primitive(primitive{kind: countRows, class: types.IntegerClass})
		return r
	}
	p := primitive{argument: s.argument(arg), class: arg.Type().Class()}
	if a.Distinct && a.Func != plan.Min && a.Func != plan.Max {
		p.feed, p.argument = 1+intern(&s.distinct, p.argument), 0
	}
	switch a.Func {
	case plan.Min:
		p.kind = least
	case plan.Max:
		p.kind = greatest
	default:
		if p.kind = sum; p.class == types.IntegerClass {
			p.class = types.DecimalClass
		}
	}
	if a.Func != plan.Count {
		r.value = s.primitive(p)
	}
	if a.Func == plan.Count || a.Func == plan.Avg {
		r.rows = s.primitive(primitive{kind: countRows, feed: p.feed, class: types.IntegerClass})
		r.nulls = s.primitive(primitive{kind: countNulls, feed: p.feed, argument: p.argument, class: types.IntegerClass})
	}
	return r
}

func (s *spec) argument(e plan.Expr) int {
	if column, ok := e.(*plan.Column); ok {
		for i, known := range s.arguments {
			if known, ok := known.(*plan.Column); ok && known.ID == column.ID {
				return i
			}
		}
	}
	return intern(&s.arguments, e)
}

func (s *spec) primitive(p primitive) int { return intern(&s.primitives, p) }

// intern returns the index of item in a list, to which it is added if need be.
func intern[T comparable](list *[]T, item T) int {
	if i := slices.Index(*list, item); i >= 0 {
		return i
	}
	*list = append(*list, item)
	return len(*list) - 1
}

// leading returns the number of keys and carried columns.
func (s *spec) leading() int { return len(s.keys) + len(s.carried) }

func (s *spec) partialClasses() []types.Class {
	classes := slices.Concat(s.keys, s.carried)
	for _, p := range s.primitives {
		classes = append(classes, p.class)
	}
	return classes
}
