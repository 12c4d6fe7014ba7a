package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// fieldsOf returns the fields of the row from which e selects.
func (b *binder) fieldsOf(s *scope, e *parse.Field) []field {
	at, record := start(e.Arg), b.operandBy(s, e.Arg, b.tableCall)
	if call := setCall(record.expr); call != nil {
		fields := b.setFields(s, e.Arg.(*parse.Call), call)
		if len(fields) > 1 {
			return fields
		}
		record.expr, record.size, record.fresh = fields[0].expr, 1, false
	}
	switch t := record.expr.Type(); {
	case t.Kind == types.Record:
	case e.Star:
		panic(pgerr.New(pgerr.WrongObjectType, "type %s is not composite", t.Plain()))
	default:
		panic(errorAt(at, pgerr.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type", e.Name, t.Plain()))
	}
	var fields []field
	for i, f := range b.shapeOf(record.expr) {
		if e.Star || f.name == e.Name {
			value := b.invoke(function.RecordField, []plan.Expr{record.use(), bigint(int64(i))}, f.expr.Type())
			fields = append(fields, field{name: f.name, expr: value, at: at})
		}
	}
	if fields == nil && e.Star {
		panic(pgerr.New(pgerr.WrongObjectType, "record type has not been registered"))
	}
	return fields
}

func (b *binder) selectField(s *scope, e *parse.Field) plan.Expr {
	if e.Star {
		panic(errorAt(start(e.Arg), pgerr.FeatureNotSupported, `row expansion via "*" is not supported here`))
	}
	fields := b.fieldsOf(s, e)
	i := slices.IndexFunc(fields, func(f field) bool { return f.name == e.Name })
	if i < 0 {
		panic(errorAt(start(e.Arg), pgerr.UndefinedColumn, `could not identify column "%s" in record data type`, e.Name))
	}
	return fields[i].expr
}
