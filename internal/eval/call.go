package eval

import (
	"slices"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// column is the position of a column in the input.
type column int

func (c column) eval(_ *Env, in *vector.Batch) (*vector.Vector, error) { return in.Columns[c], nil }

// call runs a function's kernel, and deals with NULLs for a strict one.
type call struct {
	fn       *function.Function
	kernel   function.Kernel
	class    types.Class
	where    string
	operands []node
	args     []*vector.Vector
	out      vector.Vector
	nulls    vector.Mask
	known    *knownRows
	// hopeful says that a function that can fail is first tried on the values under NULLs too.
	hopeful bool
	// secret says that its errors must not quote its arguments.
	secret bool
	room   room
}

// knownRows is room for a call on only the rows that have no NULL.
type knownRows struct {
	args      *vector.Batch
	out       vector.Vector
	mask      vector.Mask
	rows, all vector.Selection
}

func (c compiler) call(e *plan.Call) *call {
	n := &call{fn: e.Fn, class: e.Of.Class(), where: e.Where, args: make([]*vector.Vector, len(e.Args))}
	n.room.all, n.secret = c.scratch, e.Secret && varies(e)
	// What lies under a NULL may be a value that a guard has kept out, so it must cost little.
	isCheap := n.class != types.TextClass && (n.class != types.DecimalClass || slices.Contains([]string{"+", "-", "*", "/"}, e.Fn.Name))
	n.hopeful = e.Fn.Volatility != function.Volatile && !e.Fn.AsksSession && isCheap &&
		!slices.ContainsFunc(e.Args, func(arg plan.Expr) bool { return arg.Type().Class() == types.TextClass && varies(arg) })
	argTypes := make([]types.Type, len(e.Args))
	for i, arg := range e.Args {
		n.operands = append(n.operands, c.node(arg))
		argTypes[i] = arg.Type()
	}
	n.kernel = e.Fn.New(argTypes, e.Of)
	return n
}

func (c *call) eval(env *Env, in *vector.Batch) (*vector.Vector, error) {
	c.room.reserve(env, in.Rows)
	var nulls vector.Bitmap
	for i, operand := range c.operands {
		arg, err := operand.eval(env, in)
		if err != nil {
			return nil, err
		}
		c.args[i] = arg
		if arg.Nulls() != nil && !c.fn.SeesNulls {
			if nulls == nil {
				nulls = c.nulls.Zero(in.Rows)
			}
			nulls.Or(arg.Nulls())
		}
	}
	env.CheckCancel()
	c.out.Init(c.class, env.Arena)
	if err := Conceal(c.secret, func() error { return c.run(env, in.Rows, nulls) }); err != nil {
		return nil, c.failure(err)
	}
	c.out.AddNulls(nulls)
	return &c.out, nil
}

// failure returns the kernel's error as the client may see it.
func (c *call) failure(err error) error {
	if c.where != "" {
		return pgerr.From(err).WithWhere("%s", c.where)
	}
	return err
}

func (c *call) run(env *Env, rows int, nulls vector.Bitmap) error {
	if !c.fn.CanFail || !nulls.Any() {
		return c.kernel(&env.Env, rows, c.args, &c.out)
	}
	if c.hopeful && 2*kernel.Count(nulls) <= rows {
		if c.hopeful = c.kernel(&env.Env, rows, c.args, &c.out) == nil; c.hopeful {
			return nil
		}
		c.out.Init(c.class, env.Arena)
	}
	return c.skipNulls(env, rows, nulls)
}

// skipNulls computes the rows that are not in nulls; the others repeat one of them.
func (c *call) skipNulls(env *Env, rows int, nulls vector.Bitmap) error {
	args := vector.Batch{Rows: rows, Columns: c.args}
	if c.known == nil {
		c.known = &knownRows{args: vector.NewBatch(args.Classes(), nil)}
	}
	k := c.known
	mask := k.mask.Fill(rows)
	mask.AndNot(nulls)
	known := k.rows.Of(mask)
	if len(known) == 0 {
		c.out.Fill(types.Value{}, rows)
		return nil
	}
	k.args.Gather(&args, known)
	k.out.Init(c.class, env.Arena)
	if err := c.kernel(&env.Env, len(known), k.args.Columns, &k.out); err != nil {
		return err
	}
	places := k.all.Make(rows)
	clear(places)
	for i, row := range known {
		places[row] = uint32(i)
	}
	c.out.Gather(&k.out, places)
	return nil
}
