package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// functionTable binds functions in FROM, and returns them with the item's name.
func (b *binder) functionTable(s *scope, item *parse.FunctionTable) (relation, string) {
	calls := unnestEach(item.Calls)
	op, r := new(plan.Expand), relation{}
	var table string
	for _, call := range calls {
		e := within(s, "functions in FROM", func() plan.Expr { return b.tableCall(s, call.Call) })
		name, _ := b.label(call.Call)
		table = cmp.Or(table, item.Alias.Name, name)
		if len(calls) == 1 {
			name = table
		}
		set := setCall(e)
		if set == nil {
			set = &plan.Call{Fn: function.Once, Args: []plan.Expr{b.settle(e)}}
		}
		c := b.newSet(set, b.tableColumns(set, call.Definitions, call.Call), table, name, call.Call)
		op.Calls, r.fields = append(op.Calls, c.SetCall), append(r.fields, c.fields...)
	}
	if item.Ordinality {
		r.fields = append(r.fields, b.newField(table, "ordinality", types.Of(types.Int8), calls[0].Call))
		op.Ordinal = r.fields[len(r.fields)-1].id()
	}
	if len(r.fields) > maxFields {
		panic(pgerr.New(pgerr.TooManyColumns, "functions in FROM can return at most %d columns", maxFields))
	}
	if call := op.Calls[0]; len(r.fields) == 1 && call.Fn == function.Once {
		p := projection{b: b, computed: []plan.Assignment{{ID: call.Columns[0], Expr: call.Args[0]}}}
		r.node = p.over(unit())
	} else {
		r.node = b.expandOver(op, unit())
	}
	return r, table
}

// unnestEach spells out an unnest of several arrays as one for each.
func unnestEach(calls []parse.TableCall) (each []parse.TableCall) {
	for _, c := range calls {
		call, ok := c.Call.(*parse.Call)
		if !ok || call.Name != "unnest" || !isBuiltin(call) || len(call.Args) < 2 || c.Definitions != nil {
			each = append(each, c)
			continue
		}
		for i := range call.Args {
			single := *call
			single.Args = call.Args[i : i+1]
			each = append(each, parse.TableCall{Call: &single})
		}
	}
	return each
}

// tableCall is expr, but leaves the call of a set-returning function as it is.
func (b *binder) tableCall(s *scope, e parse.Expr) plan.Expr {
	if call, ok := e.(*parse.Call); ok {
		return b.call(s, call)
	}
	return b.expr(s, e)
}

func (b *binder) tableColumns(call *plan.Call, definitions []parse.FieldDefinition, at place) (columns []function.Column) {
	switch defined := call.Fn.Set.Defined; {
	case defined && definitions == nil:
		panic(errorAt(at, pgerr.SyntaxError, `a column definition list is required for functions returning "record"`))
	case !defined:
		if columns = call.Fn.Columns(typesOf(call.Args)); definitions == nil {
			return columns
		} else if len(columns) > 1 {
			panic(errorAt(definitions[0], pgerr.SyntaxError, "a column definition list is redundant for a function with OUT parameters"))
		}
		panic(errorAt(definitions[0], pgerr.SyntaxError, `a column definition list is only allowed for functions returning "record"`))
	}
	for _, d := range definitions {
		if slices.ContainsFunc(columns, func(c function.Column) bool { return c.Name == d.Name }) {
			panic(pgerr.New(pgerr.DuplicateColumn, `column name "%s" specified more than once`, d.Name))
		}
		columns = append(columns, function.Column{Name: d.Name, Type: b.typeOf(d.Type)})
	}
	return columns
}
