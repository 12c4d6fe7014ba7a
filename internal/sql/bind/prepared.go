package bind

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// Parameters returns the types that PREPARE declares, which have no modifiers.
func (e *Env) Parameters(s *parse.Prepare) (parameters []types.Type, err error) {
	defer pgerr.Recover(&err)
	b := e.binder()
	for _, name := range s.Types {
		parameters = append(parameters, b.typeOf(name).Plain())
	}
	return parameters, nil
}

// Arguments binds those of EXECUTE to the types of the parameters. They read no column.
func (e *Env) Arguments(s *parse.Execute, parameters []types.Type) (arguments []plan.Expr, err error) {
	defer pgerr.Recover(&err)
	if len(s.Arguments) != len(parameters) {
		return nil, pgerr.New(pgerr.SyntaxError, `wrong number of parameters for prepared statement "%s"`, s.Name).
			WithDetail("Expected %d parameters but got %d.", len(parameters), len(s.Arguments))
	}
	b := e.binder()
	top := b.open(nil)
	for i, syntax := range s.Arguments {
		var given plan.Expr
		b.withoutSubqueries("EXECUTE parameter", func() {
			given = within(top, "EXECUTE parameters", func() plan.Expr { return b.expr(top, syntax) })
		})
		argument := b.convert(given, parameters[i], function.Assignment)
		if argument == nil {
			return nil, pgerr.New(pgerr.DatatypeMismatch, "parameter $%d of type %s cannot be coerced to the expected type %s", i+1, given.Type(), parameters[i]).
				WithHint("You will need to rewrite or cast the expression.")
		}
		arguments = append(arguments, argument)
	}
	return arguments, nil
}
