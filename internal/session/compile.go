package session

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/optimize"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/system"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/types"
)

// A plan's size is estimated from its fingerprint, literals and columns.
const (
	planBytes      = 4 << 10
	planTokenBytes = 32
	planItemBytes  = 256
	// pooledCalls is the most calls of functions in a plan that keeps idle programs,
	// in which each holds a buffer.
	pooledCalls = 200
)

// compiled is what the plan cache holds. Once there, only idle changes.
type compiled struct {
	slots      *plan.Slots
	parameters []types.Type
	// query yields the result, or is the source of write.
	query *plan.Query
	write *plan.Write
	// columns describes the result, which a write has only with RETURNING.
	columns []Column
	notices []*pgerr.Error
	reads   []*catalog.Table
	// These are as in bind.Env.
	needsWriter, waits bool
	// counted says that the statement names a table to read, and quotas holds those that have one.
	counted bool
	quotas  []quota.Table
	// sizes holds the tables as the optimizer saw them.
	sizes []tableSize
	bytes int
	// idle holds *programs, if pooled is set.
	pooled bool
	idle   sync.Pool
}

// programs is the state that one execution of a plan needs.
type programs struct {
	rows  *exec.Program
	write *write.Program
	// sound says that the last execution ran to its end. Others are not reused.
	sound bool
}

func (c *compiled) newPrograms(analyze bool) *programs {
	p := &programs{rows: exec.Compile(c.query, analyze)}
	if c.write != nil {
		p.write = write.Compile(c.write)
	}
	return p
}

func (c *compiled) takePrograms() *programs {
	if p, ok := c.idle.Get().(*programs); ok {
		return p
	}
	return c.newPrograms(false)
}

// A stage says how far an entry of the plan cache has been compiled.
type stage byte

const (
	// bound is enough to describe a statement. Its key has the declared types
	// of the parameters, where that of optimized has the inferred ones.
	bound stage = iota
	optimized
)

// cacheKey returns all that a statement's plan depends on, but for its guards,
// or nil if the cache is not to be used. It is valid until the next call.
func (e *execution) cacheKey(st *Statement, stage stage) []byte {
	s := e.session
	if !e.settings.Current.PlanCache || s.txn.data != nil && s.txn.data.Altered() {
		return nil
	}
	key := binary.AppendUvarint(s.key[:0], s.database.ID)
	key = append(key, byte(stage))
	key = binary.AppendUvarint(key, e.snapshot.Catalog().Version)
	key = append(key, e.standing.key...)
	key = binary.AppendUvarint(key, uint64(len(st.Parameters)))
	for _, t := range st.Parameters {
		key = binary.AppendVarint(binary.AppendUvarint(key, uint64(t.OID())), int64(t.Mod))
	}
	key = append(append(key, s.temporary.schema...), 0)
	s.key = append(append(key, e.settings.Current.Binding...), st.fingerprint...)
	return s.key
}

// cached returns the statement's entry in the plan cache, or nil.
func (e *execution) cached(st *Statement, stage stage) *compiled {
	if key := e.cacheKey(st, stage); key != nil {
		if c := e.session.engine.plans.find(key, st.literals); c != nil && !outgrown(c.sizes, e.snapshot) {
			return c
		}
	}
	return nil
}

func (e *execution) cache(st *Statement, stage stage, c *compiled) {
	c.slots.Seal()
	c.pooled = countCalls(c.query.Root, pooledCalls) <= pooledCalls
	c.bytes = planBytes + st.end - st.start + planTokenBytes*len(st.fingerprint) + planItemBytes*(len(st.literals)+c.query.Columns.Len())
	if key := e.cacheKey(st, stage); key != nil {
		e.session.engine.plans.add(key, st.literals, c)
	}
}

// binder returns the surroundings in which a statement is bound to a catalog.
func (e *execution) binder(st *Statement, database *catalog.Database) *bind.Env {
	return &bind.Env{
		Context: e.env.Context, Database: e.Database(), Catalog: database, SearchPath: e.searchPath(), Temporary: e.temporary, Zone: e.env.Zone,
		Slots: plan.NewSlots(st.literals), Params: database.Current(st.Parameters), NoParams: true,
		Roles: e.standing.roles, Role: e.standing.roles.Current, ViewsOff: e.standing.state.System.ViewsOff, System: system.Lookup,
		NoPolicies: !e.settings.Current.RowSecurity,
	}
}

// bind returns the logical plan of a query, a write or a COPY TO within st. Latest
// is as in bind.Env.
func (e *execution) bind(st *Statement, latest *catalog.Database, syntax parse.Statement, arguments []types.Value) (c *compiled, err error) {
	env := e.binder(st, e.snapshot.Catalog())
	env.Latest = latest
	_, isCopy := syntax.(*parse.Copy)
	env.Samples, env.NoParams = arguments, isCopy || !st.prepared
	c = &compiled{slots: env.Slots}
	switch syntax := syntax.(type) {
	case *parse.Query:
		c.query, err = env.Query(syntax)
	case *parse.Copy:
		c.query, err = env.CopyTo(syntax)
	case parse.Write:
		c.write, err = env.Write(syntax)
	}
	if err != nil {
		return nil, err
	}
	c.needsWriter, c.waits = env.NeedsWriter, env.Waits
	if c.parameters, c.notices = env.Params, env.Notices; c.write == nil {
		c.columns = c.query.Result
		return c, nil
	}
	c.query = c.write.Source
	for _, returned := range c.write.Returning {
		c.columns = append(c.columns, Column{Name: returned.Name, Type: returned.Expr.Type()})
	}
	return c, nil
}

func (p *Portal) compile(syntax parse.Statement, withMemo bool) (c *compiled, memo []string, err error) {
	if c, err = p.bind(p.Statement, nil, syntax, p.arguments); err == nil {
		memo, err = p.optimize(c, withMemo)
	}
	return c, memo, err
}

// optimize makes a bound plan physical, and fills its slots.
func (p *Portal) optimize(c *compiled, withMemo bool) (memo []string, err error) {
	for _, table := range appendReads(nil, c.query.Root) {
		if c.counted = true; table.MaxQPS != 0 {
			c.quotas = append(c.quotas, quota.Table{ID: uint32(table.ID), Name: table.Name, Rate: quota.Rate(table.MaxQPS)})
		}
	}
	stats := &statistics{snapshot: p.snapshot}
	options := optimize.Options{Stats: stats, Env: &p.env.Env, Memo: withMemo, Shuffle: p.settings.Current.OptimizerSeed}
	if workers := p.session.engine.workers; workers != nil {
		options.Placement = workers.Placement()
	}
	result, err := optimize.Query(p.env.Context, c.query, options)
	if err := cmp.Or(context.Cause(p.env.Context), stats.err, err); err != nil {
		return nil, err
	}
	c.query, c.sizes, c.notices = result.Query, stats.sizes, append(c.notices, result.Notices...)
	if c.reads = appendReads(nil, c.query.Root); c.write != nil {
		c.write.Source = c.query
	}
	return result.Memo, p.fill(c)
}

// appendReads adds the tables that a plan scans, in its subqueries too.
func appendReads(tables []*catalog.Table, node *plan.Node) []*catalog.Table {
	if scan, ok := node.Op.(*plan.Scan); ok && !slices.ContainsFunc(tables, hasID(scan.Table.ID)) {
		tables = append(tables, scan.Table)
	}
	for _, e := range plan.Expressions(node.Op) {
		plan.Contains(e, func(e plan.Expr) bool {
			if subquery, ok := e.(*plan.Subquery); ok {
				tables = appendReads(tables, subquery.Input)
			}
			return false
		})
	}
	for _, input := range node.Inputs {
		tables = appendReads(tables, input)
	}
	return tables
}

// countCalls counts the calls of functions in a plan, up to a little past a limit.
func countCalls(node *plan.Node, limit int) (calls int) {
	if _, constant := node.Op.(*plan.Values); constant {
		return 0
	}
	for _, e := range plan.Expressions(node.Op) {
		plan.Contains(e, func(e plan.Expr) bool {
			if _, ok := e.(*plan.Call); ok {
				calls++
			}
			return calls > limit
		})
	}
	for _, input := range node.Inputs {
		calls += countCalls(input, limit-calls)
	}
	return calls
}

func hasID(id catalog.TableID) func(*catalog.Table) bool {
	return func(table *catalog.Table) bool { return table.ID == id }
}

func (p *Portal) fill(c *compiled) (err error) {
	p.env.Slots, err = c.slots.Fill(p.env.Slots[:0], p.Statement.literals, p.arguments, p.env.Zone, p.env.Now)
	return err
}
