// Package cost owns the guesses: how many rows an operator yields, and how long
// it takes. They may steer a plan, but never decide an answer.
package cost

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

const (
	// maxRows keeps every estimate, and so every cost, finite.
	maxRows         = 1e30
	unknownDistinct = 200
	unknownRows     = 100
	unknownRounds   = 10
	// maxNarrowed is how many narrowings an input passes on, so that a deep plan is quick to estimate.
	maxNarrowed = 256
)

// Stats describes the data of tables.
type Stats interface {
	Rows(table *catalog.Table) float64
	Column(table *catalog.Table, column catalog.ColumnID) catalog.ColumnStats
}

// Estimate describes the rows of a relation.
type Estimate struct {
	Rows     float64
	narrowed []narrowing
}

// Joined returns the estimate of a join of relations that has so many rows.
func Joined(rows float64, inputs ...Estimate) Estimate {
	joined := Estimate{Rows: rows}
	for _, input := range inputs {
		joined.narrowed = append(joined.narrowed, input.narrowed[max(len(input.narrowed)-maxNarrowed, 0):]...)
	}
	return joined
}

// Within returns the estimate with at least one row, and no more than are possible.
func (e Estimate) Within(logical *props.Logical) Estimate {
	e.Rows = Clamp(min(e.Rows, logical.MaxRows))
	return e
}

// Clamp returns a number of rows that is at least one, and safe to compute with.
func Clamp(rows float64) float64 { return max(min(rows, maxRows), 1) }

// Estimator makes the estimates of one statement. It must see the operator that
// defines a column before any that reads it.
type Estimator struct {
	// Secret is set while the scans that it sees may read hidden rows. Their least
	// and greatest values are not used, as the choice of a plan would give them away.
	Secret bool

	stats       Stats
	env         *function.Env
	slots       *plan.Slots
	checkCancel func()
	// columns is indexed by ColumnID.
	columns []column
}

// NewEstimator returns an estimator that folds constants with the slots' samples.
// It calls checkCancel now and then, which may panic.
func NewEstimator(stats Stats, env *function.Env, slots *plan.Slots, checkCancel func()) *Estimator {
	return &Estimator{stats: stats, env: env, slots: slots, checkCancel: checkCancel}
}

// Derive estimates the result of a logical operator other than Shared.
func (e *Estimator) Derive(op plan.Operator, inputs ...Estimate) Estimate {
	switch op := op.(type) {
	case *plan.Scan:
		for i, id := range op.Columns {
			e.define(id, column{scan: op, secret: e.Secret, stored: op.Table.Columns[i].ID})
		}
		return Estimate{Rows: e.tableRows(op.Table)}
	case *plan.SystemScan:
		return e.unrelated(op.Columns, unknownRows)
	case *plan.Previous:
		return e.unrelated(op.Columns, unknownRows)
	case *plan.Recursive:
		return e.unrelated(op.Columns, inputs[0].Rows+unknownRounds*inputs[1].Rows)
	case *plan.Values:
		return e.unrelated(op.Columns, float64(len(op.Rows)))
	case *plan.Filter:
		return e.restrict(inputs[0], op.Conditions)
	case *plan.Project:
		return e.project(op, inputs[0])
	case *plan.Expand:
		return e.expand(op, inputs[0])
	case *plan.Aggregate:
		return e.aggregate(op, inputs[0])
	case *plan.Apply:
		return Joined(inputs[0].Rows*inputs[1].Rows, inputs[0])
	case *plan.Window:
		for _, id := range op.Columns() {
			e.define(id, column{distinct: max(inputs[0].Rows/e.distinct(op.PartitionBy, inputs[0]), 1), aggregated: true})
		}
	case *plan.Limit:
		return e.limit(op, inputs[0])
	case *plan.UnionAll:
		return e.unionAll(op, inputs)
	}
	return inputs[0]
}

// unrelated estimates rows in whose columns no value is known to repeat.
func (e *Estimator) unrelated(columns []plan.ColumnID, rows float64) Estimate {
	for _, id := range columns {
		e.define(id, column{distinct: rows})
	}
	return Estimate{Rows: rows}
}

// Share estimates a reader that has the names to for the columns from.
func (e *Estimator) Share(source Estimate, from, to []plan.ColumnID) Estimate {
	reader := Estimate{Rows: source.Rows}
	for i, id := range to {
		e.define(id, e.column(from[i]))
		// Readers are often joined with each other, and then have the same values.
		reader.narrowed = append(reader.narrowed, narrowing{id, min(e.domain(from[i], source), source.Rows)})
	}
	return reader
}

func (e *Estimator) project(op *plan.Project, input Estimate) Estimate {
	result := Joined(input.Rows, input)
	for _, a := range op.Computed {
		if c, ok := a.Expr.(*plan.Column); ok {
			e.define(a.ID, e.column(c.ID))
			result.narrowed = append(result.narrowed, narrowing{a.ID, e.domain(c.ID, input)})
		} else {
			e.define(a.ID, column{distinct: min(e.exprDomain(a.Expr, input), mostValues(a.Expr))})
		}
	}
	return result
}

// mostValues takes a computed column to put values into buckets, as date_trunc
// does, unless it only shifts them or gives them another type.
func mostValues(expr plan.Expr) float64 {
	if call, ok := expr.(*plan.Call); ok && (call.Fn.Relabel || call.Fn.Name == "+" || call.Fn.Name == "-") {
		return maxRows
	}
	return unknownDistinct
}

func (e *Estimator) aggregate(op *plan.Aggregate, input Estimate) Estimate {
	result := Estimate{Rows: 1}
	if len(op.Keys) > 0 {
		result = Joined(e.distinct(op.Keys, input), input)
	}
	for _, a := range op.Aggregates {
		e.define(a.ID, column{distinct: max(result.Rows, 1), aggregated: true})
	}
	return result
}

func (e *Estimator) limit(op *plan.Limit, input Estimate) Estimate {
	groups := 1.0
	if len(op.PartitionBy) > 0 {
		groups = e.distinct(op.PartitionBy, input)
	}
	return Joined(min(input.Rows, groups*e.count(op.Count, input.Rows)), input)
}

// Demand returns the share of its input's rows that a limit reads.
func (e *Estimator) Demand(op *plan.Limit, input Estimate) float64 {
	if len(op.PartitionBy) > 0 {
		return 1
	}
	return min(max(e.count(op.Count, input.Rows)+e.count(op.Offset, 0), 1)/input.Rows, 1)
}

// DemandWithTies is Demand for a limit that must also read all the rows that
// agree with its last one on some columns.
func (e *Estimator) DemandWithTies(op *plan.Limit, input Estimate, columns plan.ColumnSet) float64 {
	return min(e.Demand(op, input)+1/e.distinct(columns.List(), input), 1)
}

// count returns the value of a LIMIT or an OFFSET. One that is not known yet is
// taken to be a page's.
func (e *Estimator) count(expr plan.Expr, absent float64) float64 {
	const page = 100
	if expr == nil {
		return absent
	}
	if count, ok := e.sample(expr); ok {
		return max(count, 0)
	}
	return page
}

func (e *Estimator) unionAll(op *plan.UnionAll, inputs []Estimate) Estimate {
	var result Estimate
	for _, input := range inputs {
		result.Rows += input.Rows
	}
	for position, id := range op.Columns {
		var values float64
		for i, input := range inputs {
			values += min(e.domain(op.Sources[i][position], input), input.Rows)
		}
		e.define(id, column{distinct: values})
	}
	return result
}

// sample returns the position of a constant's value in the execution being planned.
func (e *Estimator) sample(expr plan.Expr) (float64, bool) {
	switch expr := expr.(type) {
	case *plan.Const:
		return position(expr.Value)
	case *plan.Param:
		return position(e.slots.Sample(expr)[expr.Slot])
	}
	if !plan.IsConstant(expr) {
		return 0, false
	}
	// A constant that fails is left to fail when, and if, it is evaluated.
	value, err := eval.Fold(expr, e.env, e.slots.Sample(expr))
	if err != nil {
		return 0, false
	}
	return position(value)
}
