package system

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Asker is what a function.Session must be for this package's functions.
type Asker interface{ Source() *Source }

// An answer computes a function for one row.
type answer func(*Source, arguments) types.Value

type arguments []types.Value

// oid returns the first one.
func (a arguments) oid() oid { return oid(a[0].Int()) }

// flag returns a boolean that may have been left out.
func (a arguments) flag(i int) bool { return i < len(a) && a[i].Bool() }

// inquiry adds a function that reads the catalog, with all its overloads. In a
// signature such as "f(oid|text [bool) text", a bar parts the types that an argument
// may have, and one after a bracket may be left out.
func inquiry(signature string, f answer) (overloads []*function.Function) {
	name, rest, _ := strings.Cut(signature, "(")
	list, result, _ := strings.Cut(rest, ") ")
	var complete [][]types.Kind
	partial := [][]types.Kind{nil}
	for arg := range strings.FieldsSeq(list) {
		arg, optional := strings.CutPrefix(arg, "[")
		if optional {
			complete = append(complete, partial...)
		}
		var longer [][]types.Kind
		for _, args := range partial {
			for typeName := range strings.SplitSeq(arg, "|") {
				longer = append(longer, append(slices.Clone(args), builtinType(typeName).Kind))
			}
		}
		partial = longer
	}
	for _, args := range append(complete, partial...) {
		overloads = append(overloads, newInquiry(name, args, builtinType(result).Kind, f))
	}
	function.Register(overloads...)
	return overloads
}

func newInquiry(name string, args []types.Kind, result types.Kind, f answer) *function.Function {
	return &function.Function{
		Name: name, Args: args, Result: result, Volatility: function.Stable, AsksSession: true, CanFail: true,
		New: func([]types.Type, types.Type) function.Kernel { return f.kernel },
	}
}

func (f answer) kernel(env *function.Env, rows int, args []*vector.Vector, out *vector.Vector) (err error) {
	defer pgerr.Recover(&err)
	s, values := env.Session.(Asker).Source(), make(arguments, len(args))
	out.Reset()
	for row := range rows {
		env.CheckCancel()
		for i, arg := range args {
			values[i] = arg.Value(row)
		}
		out.AppendValue(f(s, values))
	}
	return nil
}

// constant is the answer that is always the same.
func constant(v types.Value) answer { return func(*Source, arguments) types.Value { return v } }

func builtinType(name string) types.Type { return must(types.Lookup(name)) }
