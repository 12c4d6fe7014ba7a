package function

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// category groups the kinds that may have a common type. A kind that converts to
// no other is a category by itself, and arrays have that of their elements.
type category types.Kind

const (
	noCategory       = category(types.Unknown)
	numberCategory   = category(types.Float8)
	stringCategory   = category(types.Text)
	datetimeCategory = category(types.TimestampTZ)
)

func categoryOf(kind types.Kind) category {
	switch kind {
	case types.Text, types.Varchar, types.Char, types.Name:
		return stringCategory
	case types.Date, types.Timestamp, types.TimestampTZ, types.Time:
		return datetimeCategory
	case types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric:
		return numberCategory
	}
	switch {
	case kind.IsOID():
		return numberCategory
	case kind.IsPolymorphic():
		return category(types.AnyElement)
	case kind.IsArray():
		return category(types.Kind(categoryOf(kind.Elem())).Array())
	}
	return category(kind)
}

// isPreferred reports whether kind is the one that its category converts to when in doubt.
func isPreferred(kind types.Kind) bool {
	return categoryOf(kind) == category(kind) && !kind.IsArray() && !kind.IsPolymorphic()
}

// Resolve picks the overload of a function, or of an operator by its symbol,
// by PostgreSQL's rules. The caller converts each argument to its ArgType.
func Resolve(name string, args []types.Type) (*Function, error) {
	const maxArgs = 100
	overloads := registry[cmp.Or(aliases[name], name)]
	switch {
	case (name == "greatest" || name == "least") && len(args) > 0:
		common, err := CommonType(strings.ToUpper(name), args)
		if err = cmp.Or(err, checkComparable(common)); err != nil {
			return nil, err
		}
		args = []types.Type{common}
	case len(args) > maxArgs:
		return nil, pgerr.New(pgerr.TooManyArguments, "cannot pass more than %d arguments to a function", maxArgs)
	case name == "||" && len(args) == 2 && joinsAsText(args[0].Kind, args[1].Kind):
		return choose(name, overloads, []types.Type{types.Of(types.Text), types.Of(types.Text)})
	case slices.Contains(unbuilt, name):
		return nil, pgerr.Unsupported(describe(name, args, "operator ", "function "))
	case overloads == nil && len(args) == 1:
		if to, err := types.Lookup(name); err == nil {
			if f, ok := Cast(args[0], to, Explicit); ok {
				return f, nil
			}
		}
	}
	return choose(name, overloads, args)
}

// joinsAsText reports whether || takes the text forms of its operands. An untyped
// one is of the other's type, where that has a || of its own.
func joinsAsText(a, b types.Kind) bool {
	joins := func(text, other types.Kind) bool {
		return text.IsString() && !other.IsArray() && (text != types.Unknown || other != types.Bytea && other != types.JSONB)
	}
	return joins(a, b) || joins(b, a)
}

func choose(name string, overloads []*Function, args []types.Type) (*Function, error) {
	var buf [32]*Function
	candidates := buf[:0]
	for _, f := range overloads {
		fits := len(args) == len(f.Args) || f.Variadic && len(args) > len(f.Args)
		if fits && f.accepts(args) {
			candidates = append(candidates, f)
		}
	}
	if len(candidates) == 0 {
		return nil, noSuchOverload(name, args)
	}
	if f := best(candidates, args, isOperator(name)); f != nil {
		return f, f.checkSettled(args)
	}
	return nil, ambiguous(name, args)
}

// accepts reports whether each argument converts to what f takes in its place.
func (f *Function) accepts(args []types.Type) bool {
	if f.count(args, converts) < len(args) {
		return false
	}
	_, agree := f.bind(args)
	return agree
}

func converts(given, wanted types.Kind) bool {
	if wanted == types.AnyArray || wanted == types.AnyCompatibleArray {
		return given == types.Unknown || given.IsArray()
	}
	return wanted == types.Unknown || wanted.IsPolymorphic() || castContext(given, wanted) == Implicit
}

// count returns for how many arguments test holds.
func (f *Function) count(args []types.Type, test func(given, wanted types.Kind) bool) int {
	n := 0
	for i, arg := range args {
		if test(arg.Kind, f.argKind(i)) {
			n++
		}
	}
	return n
}

// keepMost keeps the candidates for which test holds of the most arguments.
func keepMost(candidates []*Function, args []types.Type, test func(given, wanted types.Kind) bool) []*Function {
	most := 0
	for _, f := range candidates {
		most = max(most, f.count(args, test))
	}
	return slices.DeleteFunc(candidates, func(f *Function) bool { return f.count(args, test) < most })
}

// best returns the one candidate that fits args best, or nil.
func best(candidates []*Function, args []types.Type, operator bool) *Function {
	known := soleKnownKind(args)
	for _, f := range candidates {
		exact := func(given, wanted types.Kind) bool {
			return given == wanted || operator && given == types.Unknown && wanted == known
		}
		if f.count(args, exact) == len(args) {
			return f
		}
	}
	candidates = keepMost(candidates, args, func(given, wanted types.Kind) bool { return given == wanted })
	candidates = keepMost(candidates, args, func(given, wanted types.Kind) bool {
		return given == wanted || isPreferred(wanted) && categoryOf(wanted) == categoryOf(given)
	})
	for i, arg := range args {
		if arg.Kind == types.Unknown {
			candidates = settleUnknown(candidates, i)
		}
	}
	if len(candidates) > 1 && known != types.Unknown {
		typed := args[slices.IndexFunc(args, func(t types.Type) bool { return t.Kind == known })]
		assumed := slices.Repeat([]types.Type{typed}, len(args))
		candidates = slices.DeleteFunc(candidates, func(f *Function) bool { return !f.accepts(assumed) })
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// soleKnownKind returns the kind of all arguments that have one, if they agree.
func soleKnownKind(args []types.Type) types.Kind {
	known := types.Unknown
	for _, arg := range args {
		if arg.Kind != types.Unknown && known != types.Unknown && arg.Kind != known {
			return types.Unknown
		}
		known = cmp.Or(known, arg.Kind)
	}
	return known
}

// settleUnknown takes argument i as a string if any candidate does, or else as
// the one category that they all take; and as its preferred kind if any does.
func settleUnknown(candidates []*Function, i int) []*Function {
	chosen := categoryOf(candidates[0].argKind(i))
	other := func(f *Function) bool { return categoryOf(f.argKind(i)) != chosen }
	if slices.ContainsFunc(candidates, func(f *Function) bool { return categoryOf(f.argKind(i)) == stringCategory }) {
		chosen = stringCategory
	} else if slices.ContainsFunc(candidates, other) {
		return candidates
	}
	candidates = slices.DeleteFunc(candidates, other)
	if !slices.ContainsFunc(candidates, func(f *Function) bool { return isPreferred(f.argKind(i)) }) {
		return candidates
	}
	return slices.DeleteFunc(candidates, func(f *Function) bool { return !isPreferred(f.argKind(i)) })
}

// describe spells a call for an error, after the lead for its syntax.
func describe(name string, args []types.Type, operatorLead, functionLead string) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Plain().String()
	}
	if isOperator(name) && len(args) > 0 {
		return operatorLead + strings.Join(slices.Insert(names, len(names)-1, name), " ")
	}
	return functionLead + name + "(" + strings.Join(names, ", ") + ")"
}

const castHint = " You might need to add explicit type casts."

func noSuchOverload(name string, args []types.Type) error {
	call := describe(name, args, "operator does not exist: ", "function ")
	switch {
	case !isOperator(name):
		return pgerr.New(pgerr.UndefinedFunction, "%s does not exist", call).
			WithHint("No function matches the given name and argument types." + castHint)
	case len(args) == 1:
		return pgerr.New(pgerr.UndefinedFunction, "%s", call).
			WithHint("No operator matches the given name and argument type. You might need to add an explicit type cast.")
	}
	return pgerr.New(pgerr.UndefinedFunction, "%s", call).
		WithHint("No operator matches the given name and argument types." + castHint)
}

func ambiguous(name string, args []types.Type) error {
	call := describe(name, args, "operator is not unique: ", "function ")
	if isOperator(name) {
		return pgerr.New(pgerr.AmbiguousFunction, "%s", call).WithHint("Could not choose a best candidate operator." + castHint)
	}
	return pgerr.New(pgerr.AmbiguousFunction, "%s is not unique", call).
		WithHint("Could not choose a best candidate function." + castHint)
}
