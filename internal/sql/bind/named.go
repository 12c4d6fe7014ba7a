package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
)

// positional returns a call with its named arguments in their places.
func positional(call *parse.Call) *parse.Call {
	first := slices.IndexFunc(call.Args, func(e parse.Expr) bool {
		_, ok := e.(*parse.Named)
		return ok
	})
	if first < 0 {
		return call
	}
	names, zeros := function.Parameters(call.Name)
	mismatch := errorAt(call, pgerr.UndefinedFunction, "function %s does not take these named arguments", call.Name)
	placed := *call
	placed.Args = slices.Clone(call.Args[:first])
	for _, e := range call.Args[first:] {
		named, ok := e.(*parse.Named)
		if !ok {
			panic(errorAt(start(e), pgerr.SyntaxError, "positional argument cannot follow named argument"))
		}
		i := slices.Index(names, named.Name)
		if i < first {
			panic(mismatch)
		}
		for len(placed.Args) <= i {
			placed.Args = append(placed.Args, nil)
		}
		if placed.Args[i] != nil {
			panic(errorAt(named, pgerr.SyntaxError, `argument name "%s" used more than once`, named.Name))
		}
		placed.Args[i] = named.Value
	}
	for i, arg := range placed.Args {
		if arg == nil && !zeros {
			panic(mismatch)
		} else if arg == nil {
			placed.Args[i] = &parse.Const{Literal: parse.Literal{Pos: call.Pos, Text: "0", Class: parse.Int4}, Index: -1}
		}
	}
	return &placed
}
