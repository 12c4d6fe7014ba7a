package bind

import (
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// storedExpr is the state of binding an expression that the catalog keeps as
// text. Its literals are not the statement's, so they become constants.
type storedExpr struct {
	// moments holds the text, in UTC, of each literal that is a date or a time.
	moments map[*parse.Const]string
}

func (s *storedExpr) note(c *parse.Const, value types.Value, t types.Type) {
	if t.Kind == types.Date || t.Kind == types.Timestamp || t.Kind == types.TimestampTZ {
		s.moments[c] = string(types.AppendText(nil, value, t, nil))
	}
}

// defaultOf returns the value of a column that a statement leaves out.
func (b *binder) defaultOf(column *catalog.Column) plan.Expr {
	if column.Default == "" {
		return &plan.Const{Of: column.Type}
	}
	syntax, err := parse.Expression(column.Default)
	if err != nil {
		panic(pgerr.Internal("reading the default of column %s: %w", column.Name, err))
	}
	e, _ := b.bindDefault(column, syntax)
	return e
}

func (b *binder) bindDefault(column *catalog.Column, syntax parse.Expr) (plan.Expr, *storedExpr) {
	stored, s, steps := &storedExpr{moments: map[*parse.Const]string{}}, b.open(nil), len(b.steps)
	b.stored = stored
	e := within(s, "DEFAULT expressions", func() plan.Expr {
		return b.assign(b.expr(s, syntax), column, "default expression", nowhere)
	})
	if b.stored = nil; len(b.steps) > steps {
		b.checkSteps()
	}
	return e, stored
}

// defaultText checks a new column's default, and returns the text to keep. Its
// dates and times are spelled out, so that no later time zone or clock moves them.
func (b *binder) defaultText(column *catalog.Column, def parse.ColumnDef) string {
	if def.Default == nil {
		return ""
	}
	_, stored := b.bindDefault(column, def.Default)
	text := def.DefaultText
	lastFirst := func(x, y *parse.Const) int { return y.Offset() - x.Offset() }
	for _, c := range slices.SortedFunc(maps.Keys(stored.moments), lastFirst) {
		text = text[:c.Pos-def.DefaultPos] + "'" + stored.moments[c] + "'" + text[c.End-def.DefaultPos:]
	}
	return text
}
