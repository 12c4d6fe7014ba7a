package function

import (
	"cmp"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// CommonType returns the type that the branches of a construct such as CASE or
// UNION are converted to. It has a modifier only if all of them have the same.
func CommonType(construct string, branches []types.Type) (types.Type, error) {
	common, same := types.Unknown, true
	for _, t := range branches {
		same = same && t == branches[0]
		switch {
		case t.Kind == types.Unknown:
		case common == types.Unknown:
			common = t.Kind
		case categoryOf(t.Kind) != categoryOf(common):
			return types.Type{}, pgerr.New(pgerr.DatatypeMismatch, "%s types %s and %s cannot be matched", construct, common, t.Kind)
		case !isPreferred(common) && converts(common, t.Kind) && !converts(t.Kind, common):
			common = t.Kind
		}
	}
	if same && common != types.Unknown {
		return branches[0], nil
	}
	return types.Of(cmp.Or(common, types.Text)), nil
}

// ComparisonTypes returns the types, of one class, to which the operands of a
// comparison are converted. The operator's symbol is only for the error.
func ComparisonTypes(op string, left, right types.Type) (types.Type, types.Type, error) {
	l, r := cmp.Or(left.Kind, comparedAs(right.Kind)), cmp.Or(right.Kind, comparedAs(left.Kind))
	as := func(given types.Type, kind types.Kind) types.Type {
		if given.Kind == kind {
			return given
		}
		return types.Of(kind)
	}
	isFloat := func(kind types.Kind) bool { return types.Of(kind).Class() == types.FloatClass }
	switch {
	case categoryOf(l) != categoryOf(r):
		return left, right, noSuchOverload(op, []types.Type{left, right})
	case l == r, l.IsInteger() && r.IsInteger(), isFloat(l) && isFloat(r):
	case l == types.Text || r == types.Text:
		// Every string is already held as the text that it would convert to.
	case categoryOf(l) == stringCategory:
		l, r = types.Char, types.Char
	case isFloat(l):
		r = types.Float8
	case isFloat(r):
		l = types.Float8
	case converts(l, r):
		l = r
	default:
		r = l
	}
	return as(left, l), as(right, r), nil
}

// comparedAs returns the kind that an unknown operand takes from the other one.
func comparedAs(other types.Kind) types.Kind {
	if other == types.Unknown || other == types.Varchar {
		return types.Text
	}
	return other
}
