package eval

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// either is a CASE that gives a column or a constant where its one condition holds, and
// else a constant, as the arguments of conditional aggregates do. It moves no row.
type either struct {
	class       types.Class
	when        test
	then        node
	otherwise   *Constant
	out         vector.Vector
	taken, rest vector.Mask
	room        room
}

func isEither(e *plan.Case) bool {
	return len(e.Arms) == 1 && plan.IsConstant(e.Else) && isFree(e.Arms[0].Then)
}

// isFree reports whether e does nothing for a row.
func isFree(e plan.Expr) bool {
	if call, ok := e.(*plan.Call); ok && call.Fn.Relabel {
		return isFree(call.Args[0])
	}
	_, isColumn := e.(*plan.Column)
	return isColumn || plan.IsConstant(e)
}

func (c compiler) either(e *plan.Case) *either {
	return &either{
		class: e.Of.Class(), when: c.test(e.Arms[0].When), then: c.node(e.Arms[0].Then),
		otherwise: NewConstant(e.Else), room: room{all: c.scratch},
	}
}

func (e *either) eval(env *Env, in *vector.Batch) (*vector.Vector, error) {
	e.room.reserve(env, in.Rows)
	taken := e.taken.Fill(in.Rows)
	if err := e.when.test(env, in, taken, nil); err != nil {
		return nil, err
	}
	if !taken.Any() {
		return e.otherwise.eval(env, in)
	}
	v, err := e.then.eval(env, in)
	if err != nil || kernel.Count(taken) == in.Rows {
		return v, err
	}
	otherwise, err := e.otherwise.Value(env)
	if err != nil {
		return nil, err
	}
	rest := e.rest.Fill(in.Rows)
	rest.AndNot(taken)
	if e.out.Init(e.class, env.Arena); otherwise.IsNull() {
		e.out.Alias(v)
		e.out.AddNulls(rest)
	} else {
		e.out.Append(v)
		e.out.Replace(rest, otherwise)
	}
	return &e.out, nil
}
