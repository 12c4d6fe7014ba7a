package eval

import (
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// choice is a CASE or a COALESCE: each row takes its value from one branch.
// The branches' results are appended to one another, then put in row order.
type choice struct {
	class       types.Class
	branches    []branch
	parts, out  vector.Vector
	places      vector.Selection
	open, taken vector.Mask
	room        room
}

// A branch takes the open rows that pass its condition, or all if it has none.
type branch struct {
	when   test
	value  node
	subset subset
	// leavesNulls reopens the rows for which the value is NULL.
	leavesNulls bool
}

func (c compiler) branch(value plan.Expr) branch {
	return branch{value: c.node(value), subset: c.subset(value)}
}

func (c compiler) choice(e *plan.Case) *choice {
	n := &choice{class: e.Of.Class(), room: room{all: c.scratch}}
	for _, arm := range e.Arms {
		b := c.branch(arm.Then)
		b.when = c.test(arm.When)
		n.branches = append(n.branches, b)
	}
	n.branches = append(n.branches, c.branch(e.Else))
	return n
}

func (c compiler) coalesce(e *plan.Coalesce) *choice {
	n := &choice{class: e.Of.Class(), room: room{all: c.scratch}}
	for i, arg := range e.Args {
		b := c.branch(arg)
		b.leavesNulls = i < len(e.Args)-1
		n.branches = append(n.branches, b)
	}
	return n
}

func (c *choice) eval(env *Env, in *vector.Batch) (*vector.Vector, error) {
	c.room.reserve(env, in.Rows)
	c.parts.Init(c.class, env.Arena)
	places, open := c.places.Make(in.Rows), c.open.Fill(in.Rows)
	for i := 0; open.Any(); i++ {
		b := &c.branches[i]
		taken := c.taken.Copy(open)
		if b.when != nil {
			if err := b.when.test(env, in, taken, nil); err != nil {
				return nil, err
			}
			if !taken.Any() {
				continue
			}
		}
		batch, rows := b.subset.of(env, in, taken)
		value, err := b.value.eval(env, batch)
		if err != nil {
			return nil, err
		}
		open.AndNot(taken)
		if b.leavesNulls {
			for j := range value.Nulls().All() {
				open.Set(int(rows[j]))
			}
		}
		if batch == in && !open.Any() {
			return value, nil
		}
		c.collect(value, rows, places)
	}
	c.out.Init(c.class, env.Arena)
	c.out.Gather(&c.parts, places)
	return &c.out, nil
}

// collect appends a branch's result to the parts, and notes where its rows went.
func (c *choice) collect(value *vector.Vector, rows, places []uint32) {
	place, step := uint32(c.parts.Len()), uint32(1)
	if value.IsConstant() {
		c.parts.AppendRow(value, 0)
		step = 0
	} else {
		c.parts.Append(value)
	}
	for _, row := range rows {
		places[row] = place
		place += step
	}
}
