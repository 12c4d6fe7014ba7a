// Package exec owns the running of physical plans. It compiles a plan into
// pipelines of the operators in its subpackages, and has the simple ones itself.
// It may assume that the plan is valid and its snapshot pinned.
package exec

import (
	"runtime/debug"
	"time"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// Scheduler is the pool on which large work runs.
type Scheduler = flow.Scheduler

// NewScheduler starts a pool with a goroutine for each core.
func NewScheduler(cores int) *Scheduler { return flow.NewScheduler(cores) }

// Inline is the scheduler for a plan that may block, which would hold up the pool.
var Inline = flow.Inline

// Run is what one execution works with.
type Run struct {
	// Env must have been renewed for the execution.
	Env       *eval.Env
	Snapshot  *storage.Snapshot
	Arena     *memory.Arena
	Scheduler *Scheduler
	// Database and Tenant say whose share of the cores the execution takes.
	Database, Tenant uint64
	// Spill is where rows go that do not fit. Without it they are an error.
	Spill *spill.Dir
	// System is needed by a plan that has a SystemScan.
	System System
	// The rest is needed by a plan that has an Exchange.
	Workers Workers
	Limits  Limits
	// Untrimmed has chunks shipped with all their rows.
	Untrimmed bool
}

// Limits describes the budgets that a run's arena is within, for a worker to keep too.
type Limits struct {
	Role uint64
	// Each is zero for no limit.
	DatabaseBytes, RoleBytes int64
}

// Program is a compiled plan. It runs one execution at a time, and keeps its
// pipelines and their small buffers for the next.
type Program struct {
	resources
	query   *plan.Query
	analyze bool
	// err is set if building the pipelines has failed.
	err       error
	run       Run
	nested    []*nested
	sites     map[*plan.Node]*flow.Site
	exchanges []*exchange
	cursor    *flow.Cursor
}

// Compile returns the program of a physical plan. With analyze, each node is measured.
// The first execution builds the pipelines, so that it can be cancelled meanwhile.
func Compile(q *plan.Query, analyze bool) *Program { return &Program{query: q, analyze: analyze} }

func (p *Program) build() (err error) {
	defer pgerr.Recover(&err)
	if p.arenas, p.nested, p.exchanges = nil, nil, nil; p.analyze {
		p.sites = map[*plan.Node]*flow.Site{}
	}
	c := newCompiler(p, p.query.Columns)
	columns := make([]plan.ColumnID, len(p.query.Result))
	for i, column := range p.query.Result {
		columns[i] = column.ID
	}
	p.cursor = flow.NewCursor(c.plain, c.stream(p.query.Root).Pick(columns))
	return nil
}

// Start begins an execution, on the goroutine that will read it.
func (p *Program) Start(run Run) {
	debug.SetPanicOnFault(true)
	run.Env.Arena = run.Arena
	if p.run = run; p.cursor == nil {
		if p.err = p.build(); p.err != nil {
			return
		}
	}
	p.acquire(run.Env, &p.run)
	p.cursor.Rewind()
}

// Next returns the next batch of the result, or nil at its end. The batch is
// valid until the next call. After an error only Stop may be called.
func (p *Program) Next() (batch *vector.Batch, err error) {
	if p.err != nil {
		return nil, p.err
	}
	defer pgerr.Recover(&err)
	return p.cursor.Next()
}

// Stop ends the execution, finished or not, and frees its memory.
func (p *Program) Stop() {
	for _, e := range p.exchanges {
		e.stop()
	}
	for _, x := range p.nested {
		x.stop()
	}
	p.release()
	p.run = Run{}
}

// Actuals returns what each node of an analyzed program has done.
func (p *Program) Actuals() map[*plan.Node]*plan.Actual {
	actuals := make(map[*plan.Node]*plan.Actual, len(p.sites))
	for node, site := range p.sites {
		m := site.Meter
		actuals[node] = &plan.Actual{
			Rows: m.Rows.Load(), Time: time.Duration(m.Nanos.Load()), PeakMemory: site.Arena.Peak(),
			Segments: m.Segments.Load(), SegmentsSkipped: m.SegmentsSkipped.Load(),
			Blocks: m.Blocks.Load(), BlocksSkipped: m.BlocksSkipped.Load(),
		}
	}
	for _, e := range p.exchanges {
		e.addActuals(actuals)
	}
	return actuals
}
