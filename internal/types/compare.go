package types

import (
	"cmp"
	"strings"
)

// CompareFloats orders floats as PostgreSQL does: NaN is last and equals
// itself, and the two zeros are equal.
func CompareFloats(a, b float64) int {
	// cmp.Compare puts NaN first, so compare the negations in reverse.
	return cmp.Compare(-b, -a)
}

// Compare orders two values of one class, neither of them NULL.
func Compare(a, b Value) int {
	switch a.class {
	case FloatClass:
		return CompareFloats(a.Float(), b.Float())
	case DecimalClass:
		return a.Decimal().Cmp(b.Decimal())
	case TextClass:
		return strings.Compare(a.text, b.text)
	case IntervalClass:
		return a.Span().Cmp(b.Span())
	default:
		return cmp.Compare(a.hi, b.hi)
	}
}
