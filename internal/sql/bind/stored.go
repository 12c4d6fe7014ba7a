package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// storedExpr is the state of binding an expression of a table's definition. Its
// literals are not the statement's, so they become constants.
//
// The catalog keeps such an expression as text, in a form that nothing later can
// change the meaning of: a column is $n, where n is its id, a sequence or a type
// "#n", and a date or a time
// is spelled out in UTC.
type storedExpr struct {
	// row is nil if the expression may read no column.
	row *rangeVar
	// kept says that the text comes from the catalog.
	kept bool
	// edits holds the changes that give the text that form.
	edits edits
	// reads lists the columns that the expression names.
	reads []catalog.ColumnID
	// needs lists the sequences and types that it does.
	needs []catalog.Object
	// onString, if set, is told the type that each string takes. It says whether to read the string.
	onString func(*parse.Const, types.Type) bool
}

// bindStored runs bind for an expression that messages call by two names.
func (b *binder) bindStored(stored *storedExpr, singular, plural string, bind func(*scope) plan.Expr) (e plan.Expr) {
	s, steps, mark := b.open(nil), len(b.steps), len(b.refs)
	stored.edits = edits{}
	if stored.row != nil {
		s.ranges = []*rangeVar{stored.row}
		s.level.ranges = s.ranges
	}
	b.stored = stored
	b.withoutSubqueries(singular, func() { e = within(s, plural, func() plan.Expr { return bind(s) }) })
	b.forget(s.level, mark)
	if b.stored = nil; len(b.steps) > steps {
		b.checkSteps()
	}
	return e
}

func keptSyntax(text string) parse.Expr {
	syntax, err := parse.Expression(text)
	if err != nil {
		panic(pgerr.Internal("reading the stored expression %s: %w", text, err))
	}
	return syntax
}

func (s *storedExpr) noteLiteral(c *parse.Const, value types.Value, t types.Type) {
	if isMoment(t.Elem()) {
		s.edits[c.Pos] = edit{end: c.End, text: "'" + string(types.AppendText(nil, value, t, nil)) + "'"}
	}
}

func (s *storedExpr) noteName(start, end parse.Pos, o catalog.Object) {
	if s.edits[start] = (edit{end: end, text: keptName(o)}); !slices.Contains(s.needs, o) {
		s.needs = append(s.needs, o)
	}
}

// isImmutable reports whether e always gives one result for one row.
func isImmutable(e plan.Expr) bool {
	return !plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		// An enum's labels can be renamed.
		return ok && (call.Fn.Volatility != function.Immutable ||
			call.Fn.Syntax == function.CastSyntax && call.Args[0].Type().Enum != nil && call.Of.Enum == nil)
	})
}

func checkImmutable(e plan.Expr, message string) {
	if !isImmutable(e) {
		panic(pgerr.New(pgerr.InvalidObjectDefinition, "%s", message))
	}
}

func (b *binder) storedColumn(s *scope, ref *parse.ColumnRef) plan.Expr {
	stored := b.stored
	if stored.row == nil {
		panic(errorAt(ref, pgerr.FeatureNotSupported, "cannot use column reference in DEFAULT expression"))
	}
	e, table := b.columnRef(s, ref), stored.row.table
	id := table.Columns[columnIndex(table, ref.Name)].ID
	stored.edits[ref.Pos] = edit{end: ref.End, text: keptColumnName(id)}
	if !slices.Contains(stored.reads, id) {
		stored.reads = append(stored.reads, id)
	}
	return e
}

// keptColumn returns the column that $n stands for in the catalog's text.
func (s *storedExpr) keptColumn(p *parse.Param) plan.Expr {
	return s.row.fields[s.row.table.Position(catalog.ColumnID(p.Number))].expr
}

// text returns what the catalog keeps of an expression that has been bound.
func (s *storedExpr) text(source *parse.Source) string { return s.edits.apply(source.Text, source.Pos) }
