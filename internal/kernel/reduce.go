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

// TagSums has four sums for each byte. With one, most rows would wait for the row
// before to update it; so each of four rows in turn adds to its own.
type TagSums [256][4]int64

// Take returns the sum of the values with a tag, and forgets it.
func (s *TagSums) Take(tag int8) int64 {
	four := s[uint8(tag)]
	s[uint8(tag)] = [4]int64{}
	return four[0] + four[1] + four[2] + four[3]
}

// AddByTag adds each value to the sum of its row's tag, wrapping on overflow.
func AddByTag[T Integer](sums *TagSums, tags []int8, values []T) {
	values = values[:len(tags)]
	for row := fastAddByTag((*[256][4]int64)(sums), tags, values); row < len(tags); row++ {
		sums[uint8(tags[row])][row&3] += int64(values[row])
	}
}

// SetByTag sets a bit for each row: that at its offset from the start of its tag.
func SetByTag(set []uint64, starts *[256]uint32, tags []int8, offsets []uint32) {
	offsets = offsets[:len(tags)]
	for row := fastSetByTag(set, starts, tags, offsets); row < len(tags); row++ {
		at := starts[uint8(tags[row])] + offsets[row]
		set[at/wordRows] |= 1 << (at % wordRows)
	}
}

// Occurrences returns how many of the values are the given one.
func Occurrences(values []int8, value int8) int {
	n, done := fastOccurrences(values, value)
	for _, v := range values[done:] {
		n += int(bit(v == value))
	}
	return n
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
