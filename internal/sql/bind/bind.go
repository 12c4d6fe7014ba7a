// Package bind owns the meaning of a statement: it resolves names and types
// against a catalog, as PostgreSQL does, checks privileges, expands views and
// policies, and turns a syntax tree into a logical plan. It is the only reader of
// query syntax, and may assume that the parser has limited a tree's depth.
//
// A plan serves every statement with the same fingerprint, so a literal's text
// is read only through plan.Slots, which records a guard.
package bind

import (
	"context"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

// Env is what the meaning of one statement depends on.
type Env struct {
	// Context, if set, stops binding once it is done.
	Context  context.Context
	Database string
	Catalog  *catalog.Database
	// Latest, if set, is a newer catalog, whose privileges and guards must hold too.
	Latest *catalog.Database
	// SearchPath lists schemas, which need not exist.
	SearchPath []string
	// Temporary names the schema of the session's temporary tables, if it has one.
	Temporary string
	Zone      *time.Location
	// Role is the current one of Roles. If it is nil, nothing is forbidden or hidden.
	Role  *tenant.Role
	Roles *tenant.Roles
	// ViewsOff makes any use of a view an error.
	ViewsOff bool
	// NoPolicies makes it an error to use a table whose policies bind the role.
	NoPolicies bool
	// System, if set, returns the server's own relation with a name, or nil.
	System func(schema, name string) *catalog.Table
	// Slots starts with the texts of the statement's literals.
	Slots *plan.Slots
	// Params holds the parameters' types. Binding infers those that are Unknown,
	// and extends the list to the highest parameter used.
	Params []types.Type
	// NoParams makes any parameter an error, as in the simple protocol.
	NoParams bool
	// Samples may hold the parameters' values, for estimates.
	Samples []types.Value
	// NeedsWriter says that the statement uses a sequence or takes an advisory lock, and
	// Waits that it calls a function that may block.
	NeedsWriter, Waits bool
	// Notices gathers what the client is to be told, such as that a step is skipped.
	Notices []*pgerr.Error
}

// binder binds one statement. It reports an error by panicking with a
// *pgerr.Error, which each method of Env recovers.
type binder struct {
	*Env
	columns *plan.Columns
	// frame is the text being bound, and texts holds those parsed so far.
	frame      *frame
	texts      map[*catalog.Definition]*keptText
	expansions int
	accesses   []*access
	trace      *trace
	// newest is the column that was defined last.
	newest plan.ColumnID
	params map[int]*plan.Param
	// stored is set for an expression of a table's definition.
	stored *storedExpr
	// noSubqueries names the clause being bound, if that allows none.
	noSubqueries string
	// mergeAction is set for the RETURNING list of a MERGE.
	mergeAction func(at place) plan.Expr
	// items holds the FROM items so far, for hints.
	items []namedItem
	hints []plan.Hint
	// refs holds the column references made by the queries now being bound.
	refs []reference
	// captures holds what each subquery, by its plan, reads of the query around it.
	captures map[*plan.Node][]reference
	// labels holds the name of each scalar subquery's column.
	labels map[*parse.Subquery]string
	// aggregates gives the query that computes each aggregate's column.
	aggregates map[plan.ColumnID]*level
	// shapes holds the fields of the columns that are records.
	shapes map[plan.ColumnID][]field
	steps  map[plan.ColumnID]*step
	ctes   []*cte
	// recursion is the innermost entry of a WITH that is being bound, and fences
	// names the constructs around, through which an entry may not read itself.
	recursion *recursion
	fences    []string
	// locking is the clause that locks the FROM item being bound, and locks holds
	// the tables that any has.
	locking *parse.Locking
	locks   []plan.Lock
	tally   tally
	// repeated counts the expressions that stand in the plan more than once.
	repeated int
	// width counts the columns that have been made or expanded from a star.
	width int
}

// tally counts what has been bound; two of them tell what lies between.
type tally struct{ exprs, subqueries, volatiles int }

func (e *Env) binder() *binder {
	return &binder{
		Env:        e,
		columns:    new(plan.Columns),
		frame:      &frame{role: e.Role, zone: e.Zone},
		texts:      map[*catalog.Definition]*keptText{},
		params:     map[int]*plan.Param{},
		captures:   map[*plan.Node][]reference{},
		labels:     map[*parse.Subquery]string{},
		aggregates: map[plan.ColumnID]*level{},
		shapes:     map[plan.ColumnID][]field{},
		steps:      map[plan.ColumnID]*step{},
	}
}

// Query binds a query.
func (e *Env) Query(q *parse.Query) (_ *plan.Query, err error) {
	defer pgerr.Recover(&err)
	b := e.binder()
	return b.finish(b.settled(b.query(nil, q))), nil
}

// finish completes the statement whose rows are those of a settled relation.
func (b *binder) finish(r relation) *plan.Query {
	b.checkSteps()
	for i, t := range b.Params {
		if t.Kind == types.Unknown {
			panic(pgerr.New(pgerr.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1))
		}
	}
	b.checkPrivileges()
	q := &plan.Query{Root: b.placeCTEs(r.node), Columns: b.columns, Slots: b.Slots, Hints: b.hints, Locks: b.locks}
	origins := b.origins()
	for _, f := range r.fields {
		q.Result = append(q.Result, plan.ResultColumn{Name: f.name, ID: f.id(), Type: f.expr.Type(), Origin: origins[f.id()]})
	}
	return q
}

// place is a node of the syntax tree.
type place interface{ Offset() int }

// nowhere is the place of what has none in the statement's text.
const nowhere parse.Pos = -1

func errorAt(at place, code pgerr.Code, format string, args ...any) *pgerr.Error {
	return pgerr.New(code, format, args...).At(at.Offset())
}

func unsupported(at place, feature string) *pgerr.Error {
	return pgerr.Unsupported(feature).At(at.Offset())
}

// check raises another package's error at a place.
func check(at place, err error) {
	if err != nil {
		panic(pgerr.From(err).At(at.Offset()))
	}
}

// amendError, deferred, changes a copy of the error that is being raised.
func amendError(change func(*pgerr.Error)) {
	if r := recover(); r != nil {
		if err, ok := r.(*pgerr.Error); ok {
			amended := *err
			change(&amended)
			r = &amended
		}
		panic(r)
	}
}

func withoutPlace(err *pgerr.Error) { err.Position = 0 }

// start returns where an expression begins.
func start(e parse.Expr) place {
	var first parse.Expr
	switch e := e.(type) {
	case *parse.Operator:
		first = e.Left
	case *parse.Logical:
		first = e.Args[0]
	case *parse.Not:
		first = e.Arg
	case *parse.Is:
		first = e.Arg
	case *parse.Distinct:
		first = e.Left
	case *parse.Between:
		first = e.Arg
	case *parse.In:
		first = e.Arg
	case *parse.Quantified:
		first = e.Arg
	case *parse.QuantifiedArray:
		first = e.Arg
	case *parse.Cast:
		first = e.Arg
	}
	if first == nil {
		return e
	}
	return parse.Pos(min(e.Offset(), start(first).Offset()))
}
