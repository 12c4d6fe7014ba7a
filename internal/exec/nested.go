package exec

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
)

// resources is what some operators share for one execution.
type resources struct {
	execution flow.Execution
	spill     spill.File
	arenas    []*memory.Arena
}

func (r *resources) acquire(env *eval.Env, run *Run) {
	r.execution = flow.Execution{Env: env, Scheduler: run.Scheduler, Spill: &r.spill}
	r.execution.Owner = flow.Owner{Database: run.Database, Tenant: run.Tenant}
	r.spill.Dir = run.Spill
	for _, arena := range r.arenas {
		arena.Within(run.Arena)
		arena.Context = &env.Context
	}
}

func (r *resources) release() {
	for _, arena := range r.arenas {
		arena.Release()
		arena.Context = nil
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

// start begins another execution.
func (x *nested) start() {
	x.release()
	x.env = *x.outer.Env
	x.env.Renew()
	x.env.Failed, x.env.Arena = x.outer.Env.Failed, x.arenas[0]
	x.acquire(&x.env, &x.program.run)
	x.Rewind()
}

func (x *nested) stop() {
	x.release()
	x.env = eval.Env{}
}
