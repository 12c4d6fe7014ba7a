package kernel

// What a comparison's result is XORed with before it is ANDed into a mask.
const (
	asIs    = uint64(0)
	negated = ^uint64(0)
)

// Between keeps the rows whose value is from lo to hi, both included.
func Between[T Integer](mask []uint64, values []T, lo, hi T) {
	if lo > hi {
		clear(mask[:words(len(values))])
		return
	}
	span := uint64(hi) - uint64(lo)
	for w := fastBetween(mask, values, lo, hi); w < words(len(values)); w++ {
		if mask[w] == 0 {
			continue
		}
		var hits uint64
		rows := word(values, w)
		for i := len(rows) - 1; i >= 0; i-- {
			hits = hits*2 + bit(uint64(rows[i])-uint64(lo) <= span)
		}
		mask[w] &= hits
	}
}

// Less keeps the rows where a is less than b.
func Less[T Integer](mask []uint64, a, b []T) { less(mask, a, b[:len(a)], asIs) }

// LessOrEqual keeps the rows where a is at most b.
func LessOrEqual[T Integer](mask []uint64, a, b []T) { less(mask, b[:len(a)], a, negated) }

// Equal keeps the rows where a is b.
func Equal[T Integer](mask []uint64, a, b []T) { equal(mask, a, b[:len(a)], asIs) }

// NotEqual keeps the rows where a is not b.
func NotEqual[T Integer](mask []uint64, a, b []T) { equal(mask, a, b[:len(a)], negated) }

func less[T Integer](mask []uint64, a, b []T, flip uint64) {
	for w := fastLess(mask, a, b, flip); w < words(len(a)); w++ {
		var hits uint64
		left := word(a, w)
		right := word(b, w)[:len(left)]
		for i := len(left) - 1; i >= 0; i-- {
			hits = hits*2 + bit(left[i] < right[i])
		}
		mask[w] &= hits ^ flip
	}
}

func equal[T Integer](mask []uint64, a, b []T, flip uint64) {
	for w := fastEqual(mask, a, b, flip); w < words(len(a)); w++ {
		var hits uint64
		left := word(a, w)
		right := word(b, w)[:len(left)]
		for i := len(left) - 1; i >= 0; i-- {
			hits = hits*2 + bit(left[i] == right[i])
		}
		mask[w] &= hits ^ flip
	}
}
