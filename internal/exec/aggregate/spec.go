// Package aggregate owns grouping and the running of aggregate functions.
//
// Most aggregates are made of primitives: counts, sums, extremes and the like.
// A primitive exports partial results as an ordinary column, and merges such a
// column, so lanes, partitions and streaming all combine their groups as batches.
// The others need all of a group's rows at once, and Gather is their operator.
package aggregate

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/function"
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

// direct is the feed of all input rows. Feed n has the distinct values of the
// argument distinct[n-1], as its only argument.
const direct = 0

// none stands for an argument or a primitive that is not there.
const none = -1

// operands are the places of a primitive's arguments in its feed.
type operands [2]int

// A primitive is a running value. One that counts, counts rows if it has no
// argument, and else NULLs, which are mostly absent.
type primitive struct {
	kind   function.Running
	merges bool
	feed   int
	args   operands
	// class is that of the partials.
	class types.Class
	// keyed is the type of the argument, if it has a key function.
	keyed types.Type
}

// take makes a column of some type the primitive's argument i.
func (p *primitive) take(i, column int, of types.Type) {
	if p.args[i], p.class = column, of.Class(); of.HasKey() {
		p.keyed = of
	}
}

// A result says from which primitives an aggregate follows.
type result struct {
	fn    *function.Function
	of    types.Type
	parts []part
}

// A part is the primitive value, less the primitive nulls.
type part struct{ value, nulls int }

func newSpec(site *flow.Site, op *plan.Aggregate) *spec {
	s := &spec{keys: site.Classes(op.Keys), carried: site.Classes(op.Carried)}
	for _, a := range op.Aggregates {
		p := primitive{args: operands{none, none}}
		for i, arg := range a.Filtered() {
			p.take(i, internExpr(&s.arguments, arg), arg.Type())
		}
		if a.Distinct {
			p.feed, p.args[0] = 1+intern(&s.distinct, p.args[0]), 0
		}
		s.addResult(a.Fn, site.Columns.Type(a.ID), p)
	}
	return s
}

// addResult adds an aggregate of the input that p describes.
func (s *spec) addResult(fn *function.Function, of types.Type, p primitive) {
	r, parts := result{fn: fn, of: of}, fn.Aggregate.Parts
	if parts == nil {
		parts = []*function.Function{fn}
	}
	for _, each := range parts {
		r.parts = append(r.parts, s.part(each.Aggregate, p))
	}
	s.results = append(s.results, r)
}

func (s *spec) part(a *function.Aggregate, p primitive) part {
	switch p.kind, p.merges = a.Running, a.Merges; p.kind {
	case function.Counting:
		p.class = types.IntegerClass
		if p.args[0] != none {
			rows := primitive{kind: p.kind, feed: p.feed, args: operands{none, none}, class: p.class}
			return part{value: s.primitive(rows), nulls: s.primitive(p)}
		}
	case function.Summing, function.SummingSquares:
		if p.class == types.IntegerClass {
			p.class = types.DecimalClass
		}
	case function.Spreading, function.Cospreading, function.Sketching:
		p.class = types.TextClass
	}
	return part{value: s.primitive(p), nulls: none}
}

// internExpr is intern for expressions, of which two references to a column are one.
func internExpr(list *[]plan.Expr, e plan.Expr) int {
	if column, ok := e.(*plan.Column); ok {
		for i, known := range *list {
			if known, ok := known.(*plan.Column); ok && known.ID == column.ID {
				return i
			}
		}
	}
	return intern(list, e)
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

func (s *spec) inputClasses() []types.Class {
	classes := slices.Concat(s.keys, s.carried)
	for _, e := range s.arguments {
		classes = append(classes, e.Type().Class())
	}
	return classes
}

func (s *spec) partialClasses() []types.Class {
	classes := slices.Concat(s.keys, s.carried)
	for _, p := range s.primitives {
		classes = append(classes, p.class)
	}
	return classes
}
