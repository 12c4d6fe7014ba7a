package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// fieldsOf returns the fields of the row from which e selects.
func (b *binder) fieldsOf(s *scope, e *parse.Field) []field {
	value := b.tableCall(s, e.Arg)
	if call := setCall(value); call != nil {
		fields := b.setFields(s, e.Arg.(*parse.Call), call)
		if len(fields) > 1 {
			return fields
		}
		value = fields[0].expr
	}
	if e.Star {
		panic(errorAt(e, pgerr.WrongObjectType, "type %s is not composite", value.Type().Kind))
	}
	panic(errorAt(e, pgerr.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type", e.Name, value.Type().Kind))
}

func (b *binder) selectField(s *scope, e *parse.Field) plan.Expr {
	if e.Star {
		panic(errorAt(e, pgerr.FeatureNotSupported, `row expansion via "*" is not supported here`))
	}
	fields := b.fieldsOf(s, e)
	i := slices.IndexFunc(fields, func(f field) bool { return f.name == e.Name })
	if i < 0 {
		panic(errorAt(e, pgerr.UndefinedColumn, `could not identify column "%s" in record data type`, e.Name))
	}
	return fields[i].expr
}
