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
func (b *binder) defaultOf(column *catalog.Column) plan.Expr {
	switch {
	case column.IsIdentity():
		args := []plan.Expr{oidText(column.Identity.Sequence)}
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
	if column.Default, column.Needs = "", nil; source == nil {
		return
	}
	if _, isNull := source.Expr.(*parse.Null); !isNull {
		stored := &storedExpr{}
		b.bindDefault(stored, column, source.Expr)
		column.Default, column.Needs = stored.text(source), stored.needs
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
		column.Default += "::" + keptType(from)
		if o := (catalog.Object{Enum: catalog.EnumOf(from)}); o.Enum != 0 {
			column.Needs = []catalog.Object{o}
		}
	}
	if _, ok := function.Cast(from, to, function.Assignment); !ok {
		panic(pgerr.New(pgerr.DatatypeMismatch, `default for column "%s" cannot be cast automatically to type %s`, column.Name, to.Plain()))
	}
}

// keptType is how a stored expression names a type without its modifier.
func keptType(t types.Type) string {
	switch {
	case t.Kind.IsArray():
		return keptType(t.Elem()) + "[]"
	case t.Enum != nil:
		return keptName(catalog.Object{Enum: catalog.EnumOf(t)})
	}
	return t.Kind.Name()
}
