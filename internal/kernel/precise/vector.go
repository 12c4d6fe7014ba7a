package precise

import "math"

// Twin is a function in vector instructions, for several times the speed. A function of
// one argument is given it twice.
type Twin func(dst, a, b *float64, quads int)

// Try sets each of dst to what the twin's function gives for a and b, or to NaN.
// That is left for unusual arguments, for about one in 200 of the others, and for all on
// a processor that lacks the instructions.
func (t Twin) Try(dst, a, b []float64) {
	done := 0
	if t != nil && len(dst) >= 4 {
		done = len(dst) &^ 3
		t(&dst[0], &a[:done][0], &b[:done][0], done/4)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = math.NaN()
	}
}

// Twins has the twin of each function that has one.
type Twins struct{ Log, Log10, Exp, Pow, Sin, Cos, Asin, Acos, Atan2 Twin }

// Fast holds the twins that this processor can run.
var Fast = supportedTwins()

// stepPowers holds the powers of two from zero up to one, in equal steps.
//
//nolint:unused // The twins read it.
var stepPowers = func() (table [128]pair) {
	for i := range table {
		table[i] = ln2.mul(pair{hi: float64(i) / float64(len(table))}).expm1().add(pair{hi: 1})
	}
	return table
}()

// stepAngles holds the angles of the slopes from zero to one, in equal steps.
//
//nolint:unused // The twins read it.
var stepAngles = func() (table [128]pair) {
	const steps = 64
	for i := range steps + 1 {
		table[i] = direction(pair{hi: float64(i)}, pair{hi: steps})
	}
	return table
}()
