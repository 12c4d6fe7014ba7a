package system

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

// tolerance is the relative error allowed where a system has rounded a quotient.
const tolerance = 1e-9

// Answer is the rows of a result, as text. NULL is written `\N`.
type Answer [][]string

const null = `\N`

// Sort puts the rows in an order that depends only on their first values.
func (a Answer) Sort() {
	slices.SortFunc(a, func(x, y []string) int { return strings.Compare(x[0], y[0]) })
}

// Differs describes the first difference between two answers, or returns nil.
func (a Answer) Differs(b Answer) error {
	if len(a) != len(b) {
		return fmt.Errorf("%d rows against %d", len(a), len(b))
	}
	for i := range a {
		if !slices.EqualFunc(a[i], b[i], sameValue) {
			return fmt.Errorf("row %d is %q against %q", i+1, a[i], b[i])
		}
	}
	return nil
}

func sameValue(a, b string) bool {
	if trimTime(a) == trimTime(b) {
		return true
	}
	x, xOK := new(big.Rat).SetString(a)
	y, yOK := new(big.Rat).SetString(b)
	if !xOK || !yOK {
		return false
	}
	if !isRounded(a) && !isRounded(b) {
		return x.Cmp(y) == 0
	}
	xf, _ := x.Float64()
	yf, _ := y.Float64()
	return math.Abs(xf-yf) <= tolerance*math.Abs(yf)
}

// isRounded reports whether a number has more decimal places than any sum or
// product of the workloads' columns. Those must be equal to the last digit.
func isRounded(number string) bool {
	const exactPlaces = 6
	_, fraction, _ := strings.Cut(number, ".")
	return len(fraction) > exactPlaces
}

// trimTime makes a date, its midnight and that midnight in UTC the same text.
func trimTime(s string) string {
	return strings.TrimSuffix(strings.TrimSuffix(s, "+00"), " 00:00:00")
}
