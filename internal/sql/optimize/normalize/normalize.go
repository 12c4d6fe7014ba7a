// Package normalize owns the rewrites that are always worth making. Its
// constructors apply them, so that a relation it hands out has no subquery,
// lateral join, right join or SetOp, and each condition stands as low as it may.
//
// A condition that can fail is never moved ahead of one written before it, nor
// under a join that removes rows. The exception, as in PostgreSQL, is an
// equality between two sides of a join, which becomes a key. A volatile
// expression is never copied.
package normalize

import (
	"context"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// maxWork limits the size of all relations that are made for a statement, the
// discarded ones too. Rewrites can multiply what no limit on its text would stop.
const maxWork = 1 << 24

// relationWork is what a relation counts for by itself.
const relationWork = 16

// Rel is an immutable logical operator with its inputs and properties.
type Rel struct {
	Op     plan.Operator
	Inputs []*Rel
	*props.Logical
	// hasOuterJoin covers the inputs too.
	hasOuterJoin bool
}

// Prelude is a relation that is computed once, ahead of all that reads it.
type Prelude struct {
	// Op is a *plan.With or a *plan.Let.
	Op    plan.Operator
	Input *Rel
}

// Factory builds the relations of one statement. When its context ends, or it
// meets what is not supported, it panics with a *pgerr.Error.
type Factory struct {
	ctx     context.Context
	columns *plan.Columns
	slots   *plan.Slots
	off     Rules
	work    int
	// inlinings counts the projections through which conditions are being moved.
	inlinings int

	// preludes has each entry after those that it reads. A With's ID is its index.
	preludes []Prelude
	// ctes holds what stands for the binder's Withs, by their IDs.
	ctes map[int]*plan.With
	// split holds the ORs from which conditions on single inputs have been drawn.
	split map[*plan.Or]bool
	// aliases gives, for a column of the binder that only renames another, that one.
	aliases map[plan.ColumnID]plan.ColumnID

	hasBarrier bool
	// ensured holds the constants for a plan.Ensure, those of subqueries first.
	ensured   []plan.Expr
	isEnsured map[plan.Expr]bool
}

// NewFactory returns a factory that adds to the columns and slots of q, and
// does without some rules.
func NewFactory(ctx context.Context, q *plan.Query, off Rules) *Factory {
	return &Factory{
		ctx: ctx, columns: q.Columns, slots: q.Slots, off: off,
		ctes: map[int]*plan.With{}, split: map[*plan.Or]bool{},
		aliases: map[plan.ColumnID]plan.ColumnID{}, isEnsured: map[plan.Expr]bool{},
	}
}

// Normalize rewrites the binder's tree, of which only the needed columns are
// read. Each prelude comes after those that it reads.
func (f *Factory) Normalize(root *plan.Node, needed plan.ColumnSet) (*Rel, []Prelude) {
	rel := f.restoreNames(f.build(root), needed)
	if f.uses(filterShared) {
		f.filterWiths(rel)
	}
	if len(f.ensured) > 0 {
		rel = f.node(&plan.Ensure{Constants: f.ensured}, rel)
	}
	rel, preludes := f.pruneAll(rel, needed)
	if f.uses(deriveColumns) {
		rel = f.derive(rel, nil)
		for i, prelude := range preludes {
			preludes[i].Input = f.derive(prelude.Input, nil)
		}
	}
	return rel, preludes
}

// CheckCancel panics with a *pgerr.Error if the statement has been cancelled.
func (f *Factory) CheckCancel() {
	if f.ctx.Err() != nil {
		panic(pgerr.From(context.Cause(f.ctx)))
	}
}

// node makes a relation as it is given.
func (f *Factory) node(op plan.Operator, inputs ...*Rel) *Rel {
	f.CheckCancel()
	join, isJoin := op.(*plan.Join)
	rel := &Rel{Op: op, Inputs: inputs, hasOuterJoin: isJoin && (join.Kind == plan.LeftJoin || join.Kind == plan.FullJoin)}
	logical := make([]*props.Logical, len(inputs))
	for i, input := range inputs {
		logical[i], rel.hasOuterJoin = input.Logical, rel.hasOuterJoin || input.hasOuterJoin
	}
	rel.Logical = props.Derive(op, logical...)
	if f.work += relationWork + rel.Size() + plan.Weight(plan.Expressions(op)...); f.work > maxWork {
		panic(pgerr.New(pgerr.StatementTooComplex, "statement is too complex to plan").
			WithHint("Split it, or keep a long list in a table."))
	}
	return rel
}

// copyColumn defines a new column like an old one.
func (f *Factory) copyColumn(id plan.ColumnID) plan.ColumnID {
	info := f.columns.Info(id)
	return f.columns.Add(plan.ColumnInfo{Name: info.Name, Type: info.Type})
}

func (f *Factory) copyColumns(ids []plan.ColumnID) []plan.ColumnID {
	return mapped(ids, f.copyColumn)
}

func mapped[T, U any](list []T, f func(T) U) []U {
	result := make([]U, len(list))
	for i, element := range list {
		result[i] = f(element)
	}
	return result
}

// kept returns a new list of the elements for which keep holds.
func kept[T any](list []T, keep func(T) bool) []T {
	var result []T
	for _, element := range list {
		if keep(element) {
			result = append(result, element)
		}
	}
	return result
}
