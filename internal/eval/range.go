package eval

import (
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Range is the interval that comparisons with constants leave to one operand.
type Range struct {
	// Column is the operand's position in the input, in a Filter's ranges.
	Column int
	Interval

	operand  node
	limits   []rangeLimit
	lists    []*list
	resolved once
}

type rangeLimit struct {
	op    plan.CompareOp
	value *Constant
}

func (r *Range) add(op plan.CompareOp, value plan.Expr) {
	r.limits = append(r.limits, rangeLimit{op: op, value: NewConstant(value)})
}

func (r *Range) resolve(env *Env) error {
	if r.resolved.done(env) {
		return nil
	}
	r.Interval = Interval{}
	for _, l := range r.limits {
		value, err := l.value.Value(env)
		if err != nil {
			return err
		}
		r.Narrow(l.op, value)
	}
	for _, l := range r.lists {
		if err := l.resolve(env); err != nil {
			return err
		}
		var least, most types.Value
		if n := len(l.values); n > 0 {
			least, most = l.values[0], l.values[n-1]
		}
		r.Narrow(plan.Ge, least)
		r.Narrow(plan.Le, most)
		r.list = l
	}
	r.resolved.mark(env)
	return nil
}

func (r *Range) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	v, err := r.operand.eval(env, in)
	if err != nil {
		return err
	}
	if err := r.resolve(env); err != nil {
		return err
	}
	if r.IsEmpty() {
		setAside(mask, mask, unknown)
		return nil
	}
	setAside(v.Nulls(), mask, unknown)
	r.Keep(mask, v)
	return nil
}
