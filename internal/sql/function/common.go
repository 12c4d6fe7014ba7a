package function

import (
	"cmp"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// CommonType returns the type that the branches of a construct such as CASE or
// UNION are converted to. It has a modifier only if all of them have the same.
func CommonType(construct string, branches []types.Type) (types.Type, error) {
	var common types.Type
	same := true
	for _, t := range branches {
		same = same && t == branches[0]
		switch t = t.Plain(); {
		case t.Kind == types.Unknown:
		case common.Kind == types.Unknown:
			common = t
		case categoryOf(t.Kind) != categoryOf(common.Kind):
			return types.Type{}, pgerr.New(pgerr.DatatypeMismatch, "%s types %s and %s cannot be matched", construct, common, t)
		case t.Enum == common.Enum && converts(t.Kind, common.Kind):
		case t.Enum != common.Enum || !converts(common.Kind, t.Kind):
			return types.Type{}, pgerr.New(pgerr.CannotCoerce, "%s could not convert type %s to %s", construct, t, common)
		default:
			common = t
		}
	}
	if same && common.Kind != types.Unknown {
		return branches[0], nil
	}
	return cmp.Or(common, types.Of(types.Text)), nil
}

// ComparisonTypes returns the types, of one class, to which the operands of a
// comparison are converted. The operator's symbol is only for the error.
func ComparisonTypes(op string, left, right types.Type) (types.Type, types.Type, error) {
	l, r := cmp.Or(left.Kind, comparedAs(right.Kind)), cmp.Or(right.Kind, comparedAs(left.Kind))
	as := func(given types.Type, kind types.Kind) types.Type {
		switch {
		case given.Kind == kind && !given.HoldsPadding():
			return given
		case kind.Elem() == types.Char:
			return types.Type{Kind: kind, Mod: types.Unpadded.Mod}
		}
		return types.Type{Kind: kind, Enum: cmp.Or(left.Enum, right.Enum)}
	}
	isFloat := func(kind types.Kind) bool { return types.Of(kind).Class() == types.FloatClass }
	switch {
	case !l.Comparable(), left.Kind == right.Kind && left.Enum != right.Enum, l.IsArray() && l.Elem() != r.Elem():
		return left, right, noSuchOverload(op, []types.Type{left, right})
	case l.IsReg() && converts(r, types.OID), r.IsReg() && converts(l, types.OID):
		l, r = types.OID, types.OID
	case l == r, l.IsInteger() && r.IsInteger(), isFloat(l) && isFloat(r):
	case l == types.Char && r == types.Varchar || l == types.Varchar && r == types.Char:
		l, r = types.Char, types.Char
	case l.IsString() && r.IsString():
		// Without its padding, every string is already held as the text that it would convert to.
	case !converts(l, r) && !converts(r, l):
		return left, right, noSuchOverload(op, []types.Type{left, right})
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
	if other.IsOID() {
		return types.OID
	}
	return other
}
