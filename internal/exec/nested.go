package exec

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// resources is what some operators share for one execution.
type resources struct {
	execution flow.Execution
	spill     spill.File
	arenas    []*memory.Arena
}

func (r *resources) acquire(env *eval.Env, run *Run, scheduler *Scheduler) {
	r.execution = flow.Execution{Env: env, Scheduler: scheduler, Spill: &r.spill}
	r.execution.Owner = flow.Owner{Database: run.Database, Tenant: run.Tenant}
	r.spill.Dir = run.Spill
	for _, arena := range r.arenas {
		arena.Within(run.Arena)
	}
}

func (r *resources) release() {
	for _, arena := range r.arenas {
		arena.Release()
	}
	r.spill.Close()
	r.execution = flow.Execution{}
}

// nested is a part of a plan that is executed many times within one execution of
// the whole. Its batches, with their dictionaries, last only until it starts again.
type nested struct {
	resources
	*flow.Cursor
	program *Program
	outer   *flow.Execution
	env     eval.Env
	slots   []types.Value
}

// nest compiles a node to be executed by itself, and to yield the given columns.
func (c *compiler) nest(n *plan.Node, columns []plan.ColumnID) *nested {
	x := &nested{program: c.program, outer: c.plain.Execution}
	inner := *c
	inner.use(&x.resources, c.plain.Columns)
	x.Cursor = flow.NewCursor(inner.plain, inner.stream(n).Pick(columns))
	c.program.nested = append(c.program.nested, x)
	return x
}

// start begins another execution, which has more slots after the statement's own.
func (x *nested) start(scheduler *Scheduler, more ...types.Value) {
	x.release()
	x.env = *x.outer.Env
	x.slots = append(append(x.slots[:0], x.env.Slots...), more...)
	x.env.Renew()
	x.env.Slots, x.env.Failed, x.env.Arena = x.slots, x.outer.Env.Failed, x.arenas[0]
	x.acquire(&x.env, &x.program.run, scheduler)
	x.Rewind()
}

func (x *nested) stop() {
	x.release()
	x.env = eval.Env{}
	clear(x.slots)
}
