package eval

import (
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Constant is an expression that reads no column. It is computed when first
// needed, and once for an execution.
type Constant struct {
	expr     plan.Expr
	computed node
	value    types.Value
	valued   once
	repeated *repetition
}

// A repetition is a constant as a vector, as long as the longest batch so far.
type repetition struct {
	filled      once
	value       types.Value
	full, front vector.Vector
}

// once notes the execution for which something was last done.
type once struct{ after uint64 }

func (o *once) done(env *Env) bool { return o.after == env.Epoch+1 }

func (o *once) mark(env *Env) { o.after = env.Epoch + 1 }

// oneRow is the input of an expression that reads no column.
var oneRow = &vector.Batch{Rows: 1}

// NewConstant compiles an expression that reads no column.
func NewConstant(e plan.Expr) *Constant { return &Constant{expr: e} }

// Value returns the constant's value.
func (c *Constant) Value(env *Env) (types.Value, error) {
	switch e := c.expr.(type) {
	case *plan.Const:
		return e.Value, nil
	case *plan.Param:
		return env.Slots[e.Slot], env.Failed[e.Slot]
	}
	if !c.valued.done(env) {
		if c.computed == nil {
			c.computed = compiler{folding: true, scratch: new(scratch)}.node(c.expr)
		}
		v, err := c.computed.eval(env, oneRow)
		if err != nil {
			return types.Value{}, err
		}
		c.value = v.Value(0)
		c.valued.mark(env)
	}
	return c.value, nil
}

func (c *Constant) eval(env *Env, in *vector.Batch) (*vector.Vector, error) {
	if c.repeated == nil {
		c.repeated = new(repetition)
	}
	r := c.repeated
	if !r.filled.done(env) || r.full.Len() < in.Rows {
		value, err := c.Value(env)
		if err != nil {
			return nil, err
		}
		// Integers take so little room that they outlast an execution's arena.
		if r.full.Len() < in.Rows || !r.full.Layout().IsInt() || value != r.value {
			class := c.expr.Type().Class()
			rows := max(in.Rows, min(2*r.full.Len(), 2*in.Rows, vector.BlockRows))
			r.full.Init(class, env.Arena)
			r.full.Fill(value, rows)
			r.front.Init(class, nil)
		}
		if r.filled.mark(env); r.full.Layout().IsInt() {
			r.value = value
		}
	}
	r.front.Slice(&r.full, 0, in.Rows)
	return &r.front, nil
}
