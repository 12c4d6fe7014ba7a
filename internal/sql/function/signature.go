package function

import (
	"strings"
	"sync"

	"github.com/terrace/terrace/internal/types"
)

// signatures pairs each function that a worker can run with its signature.
var signatures = sync.OnceValues(func() (of map[*Function]string, named map[string]*Function) {
	of, named = map[*Function]string{}, map[string]*Function{}
	add := func(f *Function, name string, args ...types.Kind) {
		if f.AsksSession {
			return
		}
		names := make([]string, len(args))
		for i, kind := range args {
			names[i] = kind.Name()
		}
		signature := name + "(" + strings.Join(names, ",") + ")"
		of[f], named[signature] = signature, f
	}
	addQuantified := func(op *Function) {
		for _, f := range []*Function{Quantified(op, false), Quantified(op, true)} {
			add(f, f.Name, f.Args...)
		}
	}
	for _, overloads := range registry {
		for _, f := range overloads {
			if add(f, f.Name, f.Args...); f.Syntax == OperatorSyntax && f.Result == types.Bool {
				addQuantified(f)
			}
		}
	}
	for _, f := range comparisons {
		addQuantified(f)
	}
	every := types.Kinds()
	for _, from := range every {
		for _, to := range every {
			if castContext(from, to) == never {
				continue
			}
			variants := castsBetween(from, to)
			for _, f := range []*Function{variants.plain, variants.assigned, variants.explicit} {
				add(f, "::"+f.Name, from)
			}
		}
	}
	eachAggregate(func(role string, f *Function) { add(f, role+" "+f.Name, f.Args...) })
	for _, f := range []*Function{
		DateAtOrBefore, DateAtOrAfter, enumKey, bytesKey, ArrayOf, ArrayOfArrays, ArrayElement, ArraySlice, SetArrayElement, SetArraySlice,
	} {
		add(f, f.Name, f.Args...)
	}
	for _, f := range append(derivingFunctions(), JSONAssign) {
		add(f, f.Name, f.Args...)
	}
	_, unordered := zonedTrunc()
	add(unordered, "unordered_"+unordered.Name, unordered.Args...)
	return of, named
})

// Signature returns the name that f has in every release, such as "+(int4,int4)".
// A function that asks the session has none.
func (f *Function) Signature() (string, bool) {
	of, _ := signatures()
	signature, ok := of[f]
	return signature, ok
}

// WithSignature returns the function that has a signature, or nil.
func WithSignature(signature string) *Function {
	_, named := signatures()
	return named[signature]
}
