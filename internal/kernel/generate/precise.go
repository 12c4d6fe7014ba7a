package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// preciseFamily writes the twins of package precise. Each works to one part in 2^64,
// and gives NaN where that leaves the rounding open, or outside its range.
func preciseFamily() {
	elementary("logs", func(x, _ func() quad) (result, sure quad) {
		result, sure = logarithm(x()).rounded()
		return result, sure.and(hasLogarithm(x()))
	})
	elementary("log10s", func(x, _ func() quad) (result, sure quad) {
		const hi = 0x1.bcb7b1526e50ep-2
		natural := logarithm(x()).normal()
		result, sure = natural.times(number(hi)).plusSmall(natural.hi.times(number(math.Log10E - hi))).rounded()
		return result, sure.and(hasLogarithm(x()))
	})
	elementary("exps", func(x, _ func() quad) (result, sure quad) { return exponential(pair{x(), number(0)}, 700) })
	elementary("pows", func(x, y func() quad) (result, sure quad) {
		// The error of the logarithm grows with the product.
		result, sure = exponential(logarithm(x()).normal().times(y()), 32)
		return result, sure.and(hasLogarithm(x()))
	})
	elementary("sines", func(x, _ func() quad) (result, sure quad) { return sine(x, 0) })
	elementary("cosines", func(x, _ func() quad) (result, sure quad) { return sine(x, circleSteps/4) })
	elementary("arcSines", func(x, _ func() quad) (result, sure quad) {
		result, sure = direction(pair{x().abs(), number(0)}, otherLeg(x())).rounded()
		return result.xor(x().sign()), sure.and(isModerate(x()))
	})
	elementary("arcCosines", func(x, _ func() quad) (result, sure quad) {
		result, sure = mirrored(direction(otherLeg(x()), pair{x().abs(), number(0)}), x(), 2).rounded()
		return result, sure.and(isModerate(x()))
	})
	elementary("arcTangents", func(y, x func() quad) (result, sure quad) {
		result, sure = mirrored(direction(pair{y().abs(), number(0)}, pair{x().abs(), number(0)}), x(), 2).rounded()
		return result.xor(y().sign()), sure.and(isModerate(x())).and(isModerate(y()))
	})
}

// The lengths of that package's tables.
const logEntries, logSteps, powerSteps, circleSteps, slopeEntries, slopeSteps = 512, 256, 128, 256, 128, 64

// elementary writes a function of one or two arguments, each of which body loads when it needs to.
func elementary(name string, body func(a, b func() quad) (result, sure quad)) {
	function(name, "func(dst, a, b *float64, quads int)")
	dst, a, b, left := values("dst", int64s), values("a", int64s), values("b", int64s), param("quads")
	Label("loop")
	result, sure := body(func() quad { return quad{a.load(0)} }, func() quad { return quad{b.load(0)} })
	VMOVUPD(sure.choose(result, number(math.NaN())).VecVirtual, dst.at(0))
	for _, s := range []stream{dst, a, b} {
		ADDQ(U8(vectorBytes), s.pointer)
	}
	DECQ(left)
	JNZ(LabelRef("loop"))
	finish()
}

func table(name string) Register {
	address := GP64()
	LEAQ(NewDataAddr(Symbol{Name: "·" + name}, 0), address)
	return address
}

func hasLogarithm(x quad) quad { return x.within(0x1p-1022, math.Inf(1)) }

// isModerate holds where no product of a few such numbers overflows or underflows.
func isModerate(x quad) quad { return x.abs().within(0x1p-200, 0x1p200) }

func logarithm(x quad) pair {
	// The exponent is so chosen that the fraction is around one. The high part of ln 2 has room for it.
	const one, ln2 = 1023 << 52, 0x1.62e42fefa38p-1
	exponent := x.with(VPADDQ, pattern(one-math.Float64bits(math.Sqrt2/2))).shifted(VPSRLQ, 52)
	fraction := x.with(VPSUBQ, exponent.shifted(VPSLLQ, 52)).with(VPADDQ, pattern(one))
	twos := exponent.with(VORPD, number(0x1p52)).minus(number(0x1p52 + 1023))
	steps, index := fraction.nearest(logSteps)
	known := pair{twos.times(number(ln2)), twos.times(number(math.Ln2 - ln2))}.plusLesser(index.lookUp(table("stepLogs"), logEntries))

	step := steps.times(number(1.0 / logSteps))
	rest, inverse := fraction.minus(step), number(1).over(step)
	r := rest.times(inverse)
	rLow := rest.minusProduct(r, step).times(inverse)
	half := exactProduct(r, r.times(number(-0.5)))
	tail := r.times(half.hi).times(r.polynomial(-2.0/3, 2.0/4, -2.0/5, 2.0/6, -2.0/7, 2.0/8))
	return known.plusLesser(pair{r, rLow.minusProduct(rLow, r).plus(tail)}.plusLesser(half))
}

func exponential(x pair, limit float64) (result, sure quad) {
	const step = 0x1.62e42fefa39efp-8
	inRange := x.hi.abs().below(number(limit))
	steps, index := x.hi.nearest(1 / step)
	r := exactSum(x.hi.minusProduct(steps, number(step)), x.lo.minusProduct(steps, number(math.Ln2/powerSteps-step)))
	tail := r.lo.plusProduct(r.hi.times(r.hi), r.hi.polynomial(1.0/2, 1.0/6, 1.0/24, 1.0/120, 1.0/720))
	known := index.lookUp(table("stepPowers"), powerSteps)
	result, sure = known.plusLesser(known.times(r.hi)).plusSmall(known.hi.times(tail)).rounded()
	return result.with(VPADDQ, index.shifted(VPSRLQ, 7).shifted(VPSLLQ, 52)), sure.and(inRange)
}

// sine is that of an angle some steps past x.
func sine(x func() quad, ahead uint64) (result, sure quad) {
	const high, middle = 0x1.921fb54442d18p-6, 0x1.1a62633145c07p-60
	steps, index := x().nearest(1 / high)
	part := exactProduct(steps, number(-middle))
	r := exactSum(x().minusProduct(steps, number(high)), part.hi).plusSmall(part.lo.minusProduct(steps, number(2*math.Pi/circleSteps-high-middle)))
	square := r.hi.times(r.hi)
	sinTail := r.lo.plusProduct(r.hi.times(square), square.polynomial(-1.0/6, 1.0/120, -1.0/5040))
	cosTail := square.times(square.polynomial(-1.0/2, 1.0/24, -1.0/720, 1.0/40320)).minusProduct(r.hi, r.lo)
	at := func(ahead uint64) pair {
		return index.with(VPADDQ, pattern(ahead)).lookUp(table("stepSines"), circleSteps)
	}
	sin, cos := at(ahead), at(ahead+circleSteps/4)
	sum := sin.plusLesser(cos.times(r.hi))
	result, sure = pair{sum.hi, sum.lo.plusProduct(cos.hi, sinTail).plusProduct(sin.hi, cosTail)}.rounded()
	return result, sure.and(x().abs().within(0x1p-200, 0x1p20))
}

// otherLeg returns that of a right triangle whose hypotenuse is one.
func otherLeg(x quad) pair {
	square := pair{number(1), number(0)}.plusLesser(exactProduct(x, x).neg())
	square = exactSum(square.hi, square.lo)
	root := quad{YMM()}
	VSQRTPD(square.hi.VecVirtual, root.VecVirtual)
	return pair{root, square.hi.minusProduct(root, root).plus(square.lo).over(root.plus(root))}
}

// direction returns the angle of a point in the first quadrant. It turns the point
// back by an angle of known slope, which leaves one with a short series.
func direction(y, x pair) pair {
	steep := x.hi.below(y.hi)
	y, x = steep.choosePair(x, y), steep.choosePair(y, x)
	steps, index := y.hi.over(x.hi).nearest(slopeSteps)
	slope := steps.times(number(1.0 / slopeSteps))
	fall := x.times(slope).neg()
	rise := exactSum(y.hi, fall.hi).plusSmall(y.lo.plus(fall.lo))
	run := x.plusLesser(y.times(slope))
	rise = exactSum(rise.hi, rise.lo)
	inverse := number(1).over(run.hi)
	r := rise.hi.times(inverse)
	rLow := rise.hi.minusProduct(r, run.hi).plus(rise.lo).minusProduct(r, run.lo).times(inverse)
	square := r.times(r)
	rest := pair{r, rLow.minusProduct(rLow, square).plusProduct(r.times(square), square.polynomial(-1.0/3, 1.0/5, -1.0/7, 1.0/9))}
	return mirrored(index.lookUp(table("stepAngles"), slopeEntries).plusLesser(rest), steep, 1)
}

// mirrored takes an angle from some right angles, where a sign is set.
func mirrored(angle pair, where quad, rightAngles float64) pair {
	const hi = 0x1.921fb54442d18p0
	return where.choosePair(pair{number(rightAngles * hi), number(rightAngles * (math.Pi/2 - hi))}.plusLesser(angle.neg()), angle)
}
