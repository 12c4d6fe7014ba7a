package bind

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// defaultOf returns the value of a column that a statement leaves out.
func (b *binder) defaultOf(table *catalog.Table, column *catalog.Column) plan.Expr {
	switch {
	case column.IsIdentity():
		args := []plan.Expr{bigint(int64(table.ID)), bigint(int64(column.ID)), bigint(column.Identity.Increment)}
		return b.coerce(b.invoke(function.NextIdentity, args, one.Of), column.Type)
	case column.Default == "":
		return null(column.Type)
	}
	return b.bindDefault(&storedExpr{kept: true}, column, keptSyntax(column.Default))
}

func (b *binder) bindDefault(stored *storedExpr, column *catalog.Column, syntax parse.Expr) plan.Expr {
	return b.bindStored(stored, "DEFAULT expression", "DEFAULT expressions", func(s *scope) plan.Expr {
		return b.assign(b.expr(s, syntax), column, "default expression", nowhere)
	})
}

// setDefault checks a column's default, which may be nil, and keeps its text.
func (b *binder) setDefault(column *catalog.Column, source *parse.Source) {
	if column.Default = ""; source == nil {
		return
	}
	if _, isNull := source.Expr.(*parse.Null); !isNull {
		stored := &storedExpr{}
		b.bindDefault(stored, column, source.Expr)
		column.Default = stored.text(source)
	}
}

// retypeDefault prepares a column's default for a change of type. A string
// stays a value of the old type.
func (b *binder) retypeDefault(column *catalog.Column, to types.Type) {
	if column.Default == "" {
		return
	}
	from := b.bindStored(&storedExpr{kept: true}, "", "", func(s *scope) plan.Expr { return b.expr(s, keptSyntax(column.Default)) }).Type()
	if from.Kind == types.Unknown {
		from = column.Type.Plain()
		column.Default += "::" + from.Kind.Name()
	}
	if _, ok := function.Cast(from, to, function.Assignment); !ok {
		panic(pgerr.New(pgerr.DatatypeMismatch, `default for column "%s" cannot be cast automatically to type %s`, column.Name, to.Kind))
	}
}
