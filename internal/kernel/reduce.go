package kernel

// MinMax returns the least and the greatest value, or zeros if there is none.
func MinMax[T Integer](values []T) (lo, hi T) {
	if len(values) == 0 {
		return 0, 0
	}
	lo, hi, done := fastMinMax(values)
	// Conditional moves do not exist for bytes.
	least, greatest := int64(lo), int64(hi)
	for _, v := range values[done:] {
		least, greatest = min(least, int64(v)), max(greatest, int64(v))
	}
	return T(least), T(greatest)
}

// Sum returns the sum of the values, wrapping on overflow.
func Sum[T Integer](values []T) int64 {
	sum, done := fastSum(values)
	for _, v := range values[done:] {
		sum += int64(v)
	}
	return sum
}

// SumFloats returns the sum of the values, added in an order that depends only
// on how many there are.
func SumFloats(values []float64) float64 {
	var a, b, c, d float64
	for ; len(values) >= 4; values = values[4:] {
		a += values[0]
		b += values[1]
		c += values[2]
		d += values[3]
	}
	sum := (a + b) + (c + d)
	for _, v := range values {
		sum += v
	}
	return sum
}
