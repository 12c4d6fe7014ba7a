package function

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// binding holds the types that a call gives to the polymorphic kinds. Each is
// Unknown until an argument settles it.
type binding struct{ element, compatible types.Type }

// bind returns what the arguments make of f's polymorphic kinds, and whether
// they agree.
func (f *Function) bind(args []types.Type) (b binding, ok bool) {
	var compatible []types.Type
	for i, arg := range args {
		kind := f.argKind(i)
		if !kind.IsPolymorphic() || arg.Kind == types.Unknown {
			continue
		}
		if kind == types.AnyArray || kind == types.AnyCompatibleArray {
			arg = arg.Elem()
		}
		switch {
		case kind == types.AnyCompatible || kind == types.AnyCompatibleArray:
			compatible = append(compatible, arg)
		case b.element.Kind == types.Unknown:
			b.element = arg
		case b.element.Plain() != arg.Plain():
			return b, false
		case b.element != arg:
			b.element = arg.Plain()
		}
	}
	if len(compatible) > 0 {
		var err error
		if b.compatible, err = CommonType(f.Name, compatible); err != nil {
			return b, false
		}
	}
	return b, f.admits(b)
}

// admits reports whether each kind that f names stands for a type under b.
func (f *Function) admits(b binding) bool {
	names := func(kind types.Kind) bool { return f.Result == kind || slices.Contains(f.Args, kind) }
	switch {
	case names(types.AnyEnum) && b.element.Kind != types.Enum:
		return false
	case b.element.Kind.IsArray() && (names(types.AnyNonArray) || names(types.AnyArray)):
		return false
	}
	return !b.compatible.Kind.IsArray() || !names(types.AnyCompatibleArray)
}

// typeOf returns the type that a kind of a signature stands for.
func (b binding) typeOf(kind types.Kind) types.Type {
	switch compatible := cmp.Or(b.compatible, types.Of(types.Text)); kind {
	case types.AnyElement, types.AnyNonArray, types.AnyEnum:
		return b.element
	case types.AnyArray:
		return b.element.Array()
	case types.AnyCompatible:
		return compatible
	case types.AnyCompatibleArray:
		return compatible.Array()
	}
	return types.Of(kind)
}

// checkSettled fails if only untyped arguments stand for anyelement or anyarray.
func (f *Function) checkSettled(args []types.Type) error {
	needsElement := func(kind types.Kind) bool {
		return kind == types.AnyElement || kind == types.AnyArray || kind == types.AnyNonArray
	}
	if b, _ := f.bind(args); b.element.Kind == types.Unknown && slices.ContainsFunc(f.Args, needsElement) {
		return pgerr.New(pgerr.DatatypeMismatch, "could not determine polymorphic type because input has type unknown")
	}
	return nil
}

// ArgTypes returns the types to which a call must convert its arguments.
func (f *Function) ArgTypes(given []types.Type) []types.Type {
	b, _ := f.bind(given)
	wanted := slices.Clone(given)
	for i, arg := range given {
		t := b.typeOf(f.argKind(i)).Plain()
		switch {
		case t.Kind == types.Unknown && arg.Kind == types.Unknown:
			wanted[i] = types.Of(types.Text)
		case t.Kind != types.Unknown && t != arg.Plain():
			wanted[i] = t
		}
	}
	f.alignChars(wanted)
	return wanted
}

// ResultType returns the type of a call with arguments of the given types. Only
// a function that picks one of its arguments keeps their modifier, and a char
// keeps its own, which is what pads it.
func (f *Function) ResultType(args []types.Type) types.Type {
	if f.Variadic && slices.Equal(f.Args, kinds(f.Result)) {
		if common, err := CommonType(f.Name, args); err == nil {
			return common
		}
	}
	b, _ := f.bind(args)
	t := b.typeOf(f.Result)
	if t.Kind == types.Char || t.Kind == types.Char.Array() {
		return t
	}
	return t.Plain()
}
