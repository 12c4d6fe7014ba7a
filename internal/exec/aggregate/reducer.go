package aggregate

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Reducer computes one aggregate that is no fold, for groups that its caller
// numbers from zero. It takes and gives a block at a time.
type Reducer struct {
	spec     spec
	values   running
	finisher *finisher
}

// NewReducer returns a reducer without groups. If fn takes no argument and is
// given one, it counts the rows in which that is not NULL.
func NewReducer(fn *function.Function, args []types.Type, result types.Type, arena *memory.Arena) *Reducer {
	r, p := new(Reducer), primitive{args: operands{none, none}}
	for i, arg := range args {
		p.take(i, i, arg)
	}
	r.spec.addResult(fn, result, p)
	r.values.init(r.spec.primitives, arena)
	r.finisher = newFinisher(&r.spec)
	r.Reset()
	return r
}

// Classes returns those of the columns of a batch of partials.
func (r *Reducer) Classes() []types.Class { return r.spec.partialClasses() }

// Reset forgets all groups, and gives their memory back.
func (r *Reducer) Reset() { r.values.reset() }

// Grow makes room for so many groups, of which the new ones have no rows.
func (r *Reducer) Grow(total int) { r.values.skip(total) }

// Add takes rows, and skips those with a NULL.
func (r *Reducer) Add(g *group.Groups, args []*vector.Vector) error {
	r.Grow(g.Total)
	return r.values.add(direct, g, args)
}

// Merge takes what Export has given.
func (r *Reducer) Merge(g *group.Groups, partials *vector.Batch) error {
	r.Grow(g.Total)
	return r.values.merge(g, partials.Columns)
}

// Export makes partials those of the groups from from up to to. They may be
// views, valid until the reducer next changes.
func (r *Reducer) Export(partials *vector.Batch, from, to int) error {
	partials.Rows = to - from
	return r.values.export(partials.Columns, from, to)
}

// Finish returns the aggregate of each row of partials, valid until the next
// call and as long as those are.
func (r *Reducer) Finish(env *function.Env, partials *vector.Batch) (*vector.Vector, error) {
	out, err := r.finisher.finish(env, partials)
	if err != nil {
		return nil, err
	}
	return out.Columns[0], nil
}

// fold returns the reducer as a fold of at most a block of ranges, which follow
// one another from row zero.
func (r *Reducer) fold() function.Fold {
	partials := vector.NewBatch(r.Classes(), nil)
	var g group.Groups
	var block []*vector.Vector
	return func(env *function.Env, in *function.Sets, out *vector.Vector) error {
		for _, arg := range in.Args[len(block):] {
			block = append(block, vector.New(arg.Class(), nil))
		}
		r.Reset()
		r.Grow(len(in.Ranges))
		id, rows := 0, in.Ranges[len(in.Ranges)-1].To
		for from := 0; from < rows; from += vector.BlockRows {
			to := min(from+vector.BlockRows, rows)
			g.Reset(to - from)
			g.Total = len(in.Ranges)
			for at := from; at < to; at = from + g.Runs[len(g.Runs)-1].To {
				for in.Ranges[id].To <= at {
					id++
				}
				g.Runs = append(g.Runs, group.Run{ID: uint32(id), From: at - from, To: min(in.Ranges[id].To, to) - from})
			}
			for i, arg := range in.Args {
				block[i].Slice(arg, from, to)
			}
			if err := r.Add(&g, block); err != nil {
				return err
			}
		}
		if err := r.Export(partials, 0, len(in.Ranges)); err != nil {
			return err
		}
		results, err := r.Finish(env, partials)
		if err == nil {
			out.Alias(results)
		}
		return err
	}
}
