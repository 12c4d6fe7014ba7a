package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// pruner drops whatever computes only columns that nothing reads.
type pruner struct {
	*Factory
	// readers holds, by the ID of a With, those that remain of its readers.
	readers map[int][]*Rel
	// filled holds the slots that are read and that a Let must fill.
	filled map[int]bool
}

func (f *Factory) pruneAll(root *Rel, needed plan.ColumnSet) (*Rel, []Prelude) {
	p := &pruner{Factory: f, readers: map[int][]*Rel{}, filled: map[int]bool{}}
	root = p.prune(root, needed)
	var live []Prelude
	for _, prelude := range slices.Backward(f.preludes) {
		switch op := prelude.Op.(type) {
		case *plan.Let:
			if !p.filled[op.Slot] {
				continue
			}
		case *plan.With:
			if len(p.readers[op.ID]) == 0 {
				continue
			}
			prelude.Op = p.narrowWith(op)
		}
		live = append(live, Prelude{Op: prelude.Op, Input: p.prune(prelude.Input, plan.Reads(prelude.Op))})
	}
	slices.Reverse(live)
	return root, live
}

// narrowWith keeps the columns that any reader needs, in the readers too.
func (p *pruner) narrowWith(op *plan.With) *plan.With {
	readers := p.readers[op.ID]
	read := make([]bool, len(op.Columns))
	for _, reader := range readers {
		for i, id := range reader.Op.(*plan.Shared).Columns {
			read[i] = read[i] || reader.Columns.Has(id)
		}
	}
	for _, reader := range readers {
		shared := reader.Op.(*plan.Shared)
		shared.Columns = where(read, shared.Columns)
	}
	return &plan.With{ID: op.ID, Name: op.Name, Columns: where(read, op.Columns)}
}

// where returns the elements at whose positions mask is true.
func where[T any](mask []bool, list []T) []T {
	var result []T
	for i, element := range list {
		if mask[i] {
			result = append(result, element)
		}
	}
	return result
}

func (p *pruner) prune(rel *Rel, needed plan.ColumnSet) *Rel {
	p.CheckCancel()
	needed = needed.Intersect(rel.Columns)
	if shared, ok := rel.Op.(*plan.Shared); ok {
		return p.pruneShared(*shared, needed)
	}
	if anti := p.asAntiJoin(rel, needed); anti != nil {
		return p.prune(anti, needed)
	}
	op := p.narrow(rel, needed)
	if op == nil {
		return p.prune(rel.Inputs[0], needed)
	}
	for _, e := range plan.Expressions(op) {
		plan.Contains(e, p.noteSlot)
	}
	needed = needed.Union(plan.Reads(op))
	inputs := mapped(rel.Inputs, func(input *Rel) *Rel { return p.prune(input, needed) })
	if op == rel.Op && slices.Equal(inputs, rel.Inputs) {
		return rel
	}
	return p.node(op, inputs...)
}

// asAntiJoin returns nil unless rel keeps of a left join only the rows without a
// match, and nothing else reads the right input.
func (p *pruner) asAntiJoin(rel *Rel, needed plan.ColumnSet) *Rel {
	filter, ok := rel.Op.(*plan.Filter)
	if !ok || !p.uses(dropJoins) {
		return nil
	}
	below := rel.Inputs[0]
	join, ok := below.Op.(*plan.Join)
	if !ok || join.Kind != plan.LeftJoin {
		return nil
	}
	right := below.Inputs[1]
	matched := right.NotNull.Union(props.RejectsNull(join.On...)).Intersect(right.Columns)
	rest := kept(filter.Conditions, func(c plan.Expr) bool {
		test, ok := c.(*plan.IsNull)
		if !ok {
			return true
		}
		column, ok := test.Input.(*plan.Column)
		return !ok || !matched.Has(column.ID)
	})
	if len(rest) == len(filter.Conditions) || needed.Union(plan.ColumnsOf(rest...)).Intersects(right.Columns) {
		return nil
	}
	anti := p.node(&plan.Join{Kind: plan.AntiJoin, On: join.On}, below.Inputs...)
	if len(rest) == 0 {
		return anti
	}
	return p.node(&plan.Filter{Conditions: rest}, anti)
}

func (p *pruner) noteSlot(e plan.Expr) bool {
	if p.isLet(e) {
		p.filled[e.(*plan.Param).Slot] = true
	}
	return false
}

func (p *pruner) pruneShared(op plan.Shared, needed plan.ColumnSet) *Rel {
	source, mask := p.preludes[op.ID], mapped(op.Columns, needed.Has)
	from := source.Op.(*plan.With).Columns
	reader := &Rel{Op: &op, Logical: props.Share(source.Input.Logical, where(mask, from), where(mask, op.Columns))}
	p.readers[op.ID] = append(p.readers[op.ID], reader)
	return reader
}

// narrow returns a relation's operator without its unread columns, or nil if
// its first input will do in its place.
func (p *pruner) narrow(rel *Rel, needed plan.ColumnSet) plan.Operator {
	switch op := rel.Op.(type) {
	case *plan.Project:
		computed := kept(op.Computed, func(a plan.Assignment) bool { return needed.Has(a.ID) })
		if len(computed) == 0 {
			return nil
		}
		if len(computed) < len(op.Computed) {
			return &plan.Project{Computed: computed}
		}
	case *plan.Aggregate:
		return p.narrowAggregate(op, rel.Inputs[0], needed)
	case *plan.Window:
		return narrowWindow(op, needed)
	case *plan.UnionAll:
		mask := mapped(op.Columns, needed.Has)
		return &plan.UnionAll{
			Columns: where(mask, op.Columns),
			Sources: mapped(op.Sources, func(ids []plan.ColumnID) []plan.ColumnID { return where(mask, ids) }),
		}
	case *plan.Join:
		right := rel.Inputs[1]
		if !p.uses(dropJoins) {
			break
		}
		if op.Kind == plan.MarkJoin && !needed.Has(op.Mark) ||
			op.Kind == plan.LeftJoin && !needed.Intersects(right.Columns) && right.MatchesOne(op.On) {
			return nil
		}
	}
	return rel.Op
}

// narrowAggregate also stops comparing the keys that other keys determine,
// those that are dearer than an integer first.
func (p *pruner) narrowAggregate(op *plan.Aggregate, input *Rel, needed plan.ColumnSet) *plan.Aggregate {
	keys := plan.SetOf(op.Keys...)
	for _, integers := range []bool{false, true} {
		for _, id := range slices.Backward(op.Keys) {
			if (p.columns.Type(id).Class() == types.IntegerClass) != integers {
				continue
			}
			p.CheckCancel()
			if rest := keys.Minus(plan.SetOf(id)); !rest.Empty() && p.uses(carryKeys) && input.Closure(rest).Has(id) {
				keys = rest
			}
		}
	}
	return &plan.Aggregate{
		Keys:       kept(op.Keys, keys.Has),
		Carried:    kept(op.Keys, needed.Minus(keys).Has),
		Aggregates: kept(op.Aggregates, func(a plan.Aggregation) bool { return needed.Has(a.ID) }),
	}
}
