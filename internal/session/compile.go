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
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/optimize"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// A plan's size is estimated from its fingerprint, literals and columns.
const (
	planBytes      = 4 << 10
	planTokenBytes = 32
	planItemBytes  = 256
)

// compiled is what the plan cache holds. Once there, only idle changes.
type compiled struct {
	slots      *plan.Slots
	parameters []types.Type
	// query yields the result, or the rows to insert.
	query  *plan.Query
	insert *plan.Insert
	// sizes holds the tables as the optimizer saw them.
	sizes []tableSize
	bytes int
	// idle holds *programs.
	idle sync.Pool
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
	if c.insert != nil {
		p.write = write.Compile(c.insert.Table, c.insert.OnConflict)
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
	if !e.settings.Current.PlanCache || s.txn.writes != nil && s.txn.writes.Altered() {
		return nil
	}
	key := binary.AppendUvarint(s.key[:0], s.database.ID)
	key = append(key, byte(stage))
	key = binary.AppendUvarint(key, e.snapshot.Catalog().Version)
	key = binary.AppendUvarint(key, s.role.ID)
	key = binary.AppendUvarint(key, uint64(len(st.Parameters)))
	for _, t := range st.Parameters {
		key = binary.AppendVarint(append(key, byte(t.Kind)), int64(t.Mod))
	}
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
	c.bytes = planBytes + st.end - st.start + planTokenBytes*len(st.fingerprint) + planItemBytes*(len(st.literals)+len(c.query.Result))
	if key := e.cacheKey(st, stage); key != nil {
		e.session.engine.plans.add(key, st.literals, c)
	}
}

// binder returns the surroundings in which a statement is bound to a catalog.
func (e *execution) binder(st *Statement, database *catalog.Database) *bind.Env {
	return &bind.Env{
		Database: e.Database(), Catalog: database, SearchPath: e.searchPath(), Zone: e.env.Zone,
		Slots: plan.NewSlots(st.literals), Params: slices.Clone(st.Parameters), NoParams: true,
	}
}

// bind returns the logical plan of a query, an INSERT or a COPY TO within st.
func (e *execution) bind(st *Statement, syntax parse.Statement, arguments []types.Value) (c *compiled, err error) {
	env := e.binder(st, e.snapshot.Catalog())
	_, isCopy := syntax.(*parse.Copy)
	env.Samples, env.NoParams = arguments, isCopy || !st.prepared
	c = &compiled{slots: env.Slots}
	switch syntax := syntax.(type) {
	case *parse.Query:
		c.query, err = env.Query(syntax)
	case *parse.Copy:
		c.query, err = env.CopyTo(syntax)
	case *parse.Insert:
		if c.insert, err = env.Insert(syntax); err == nil {
			c.query = c.insert.Source
		}
	}
	c.parameters = env.Params
	return c, err
}

// compile is bind followed by the optimizer. It also fills the slots.
func (p *Portal) compile(syntax parse.Statement, withMemo bool) (c *compiled, memo []string, err error) {
	if err := p.look(); err != nil {
		return nil, nil, err
	}
	if c, err = p.bind(p.Statement, syntax, p.arguments); err != nil {
		return nil, nil, err
	}
	stats := &statistics{snapshot: p.snapshot}
	result, err := optimize.Query(p.env.Context, c.query, optimize.Options{Stats: stats, Env: &p.env.Env, Memo: withMemo})
	if err := cmp.Or(context.Cause(p.env.Context), stats.err, err); err != nil {
		return nil, nil, err
	}
	if c.query, c.sizes = result.Query, stats.sizes; c.insert != nil {
		c.insert.Source = c.query
	}
	return c, result.Memo, p.fill(c)
}

func (p *Portal) fill(c *compiled) (err error) {
	p.env.Slots, err = c.slots.Fill(p.env.Slots[:0], p.Statement.literals, p.arguments, p.env.Zone)
	return err
}
