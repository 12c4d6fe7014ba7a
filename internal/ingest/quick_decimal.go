package ingest

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// quickDecimals fills v if every value is plain, needs no rounding and fits 64 bits at one scale.
func (vs *values) quickDecimals(v *vector.Vector, t types.Type) bool {
	if precision, scale, fixed := t.PrecisionScale(); fixed {
		return vs.fillScaled(v, min(precision, int64Digits), 0, scale)
	}
	// Each value keeps its own scale, which is usually that of the first.
	if _, scale := plainNumber(vs.data, vs.at(0)); vs.fillScaled(v, int64Digits, scale, scale) {
		return true
	}
	shortest, longest := vs.fractions()
	ok := vs.fillScaled(v, int64Digits, shortest, longest)
	if ok && shortest < longest {
		vs.showFractions(v.MakeDisplay())
	}
	return ok
}

// fillScaled fills v with coefficients of so many digits at a scale, if every value
// has from shortest up to that many digits after its point.
func (vs *values) fillScaled(v *vector.Vector, digits, shortest, scale int) bool {
	if scale < 0 || scale > digits {
		return false
	}
	defer v.SetScale(int32(scale))
	quick := func(elements []int64, row int) int { return vs.quickShort(elements, row, scale, types.Pow10[digits]-1) }
	_, err := fill(vs, v, quick, func(f field) (int64, error) {
		coefficient, fraction := plainNumber(vs.data, f)
		if fraction < shortest || fraction > scale || max(coefficient, -coefficient) >= types.Pow10[digits-scale+fraction] {
			return 0, errUnusual
		}
		return coefficient * types.Pow10[scale-fraction], nil
	})
	return err == nil
}

// fractions returns the least and the most digits that plain values have after their point.
func (vs *values) fractions() (shortest, longest int) {
	shortest = int64Digits
	for row := range vs.rows {
		if _, fraction := plainNumber(vs.data, vs.at(row)); fraction >= 0 {
			shortest, longest = min(shortest, fraction), max(longest, fraction)
		}
	}
	return shortest, longest
}

// showFractions gives each row its own scale. A NULL has that of the row whose value it repeats.
func (vs *values) showFractions(display []uint8) {
	var shown uint8
	for row := range display {
		if _, fraction := plainNumber(vs.data, vs.at(row)); fraction >= 0 {
			shown = uint8(fraction)
		}
		display[row] = shown
	}
}
