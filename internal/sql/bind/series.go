package bind

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

const seriesName = "generate_series"

// withoutSeries runs bind where a set-returning function cannot stand.
func withoutSeries[T any](s *scope, where string, bind func() T) T {
	old := s.level.noSeries
	s.level.noSeries = "set-returning functions are not allowed " + where
	result := bind()
	s.level.noSeries = old
	return result
}

// series binds generate_series, but for its column.
func (b *binder) series(s *scope, call *parse.Call) *plan.Series {
	args := b.exprs(s, call.Args)
	value, step, err := function.ResolveSeries(typesOf(args))
	check(call, err)
	if len(args) == 2 {
		args = append(args, one)
	}
	return &plan.Series{Start: b.coerce(args[0], value), Stop: b.coerce(args[1], value), Step: b.coerce(args[2], step)}
}

// seriesValue binds generate_series in a select list.
func (b *binder) seriesValue(s *scope, call *parse.Call) plan.Expr {
	l := s.level
	if l.noSeries != "" {
		panic(errorAt(call, pgerr.FeatureNotSupported, "%s", l.noSeries))
	}
	op := b.series(s, call)
	if old := l.series; old != nil {
		if !b.same(op.Start, old.Start) || !b.same(op.Stop, old.Stop) || !b.same(op.Step, old.Step) {
			panic(unsupported(call, "more than one set-returning function in a select list"))
		}
		return b.columns.Ref(old.Column)
	}
	column := b.newField("", seriesName, types.Of(op.Start.Type().Kind), call)
	op.Column, l.series = column.id(), op
	b.steps[op.Column] = &step{series: op, at: call}
	return column.expr
}

// functionTable binds a function in FROM. Any but a series yields one row.
func (b *binder) functionTable(s *scope, call *parse.Call, name string) relation {
	return within(s, "functions in FROM", func() relation {
		if call.Name != seriesName || !isBuiltin(call) {
			p := projection{binder: b}
			column := p.compute(field{name: name, expr: b.settle(b.expr(s, call)), at: call})
			return relation{node: p.over(unit()), fields: []field{column}}
		}
		checkPlainCall(call)
		op := b.series(s, call)
		column := b.newField(name, name, types.Of(op.Start.Type().Kind), call)
		op.Column = column.id()
		b.steps[op.Column] = &step{series: op, at: call}
		return relation{node: b.supplyColumn(unit(), op.Column), fields: []field{column}}
	})
}
