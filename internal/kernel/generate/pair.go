package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// quad is four floats. Each operation returns a new one.
type quad struct{ VecVirtual }

var patterns = map[uint64]Mem{}

func pattern(bits uint64) quad {
	if _, ok := patterns[bits]; !ok {
		patterns[bits] = ConstData(fmt.Sprintf("x%016x", bits), U64(bits))
	}
	q := YMM()
	VBROADCASTSD(patterns[bits], q)
	return quad{q}
}

func number(f float64) quad { return pattern(math.Float64bits(f)) }

func (a quad) with(instruction func(...Op), b quad) quad {
	q := YMM()
	instruction(b.VecVirtual, a.VecVirtual, q)
	return quad{q}
}

func (a quad) plus(b quad) quad  { return a.with(VADDPD, b) }
func (a quad) minus(b quad) quad { return a.with(VSUBPD, b) }
func (a quad) times(b quad) quad { return a.with(VMULPD, b) }
func (a quad) over(b quad) quad  { return a.with(VDIVPD, b) }
func (a quad) and(b quad) quad   { return a.with(VANDPD, b) }
func (a quad) xor(b quad) quad   { return a.with(VXORPD, b) }
func (a quad) abs() quad         { return a.and(pattern(1<<63 - 1)) }
func (a quad) sign() quad        { return a.and(pattern(1 << 63)) }

func (a quad) shifted(instruction func(...Op), bits uint8) quad {
	q := YMM()
	instruction(U8(bits), a.VecVirtual, q)
	return quad{q}
}

// The comparisons give all ones where they hold, which is never for a NaN.
func (a quad) equals(b quad) quad { return a.compared(0x00, b) }
func (a quad) below(b quad) quad  { return a.compared(0x11, b) }

func (a quad) compared(predicate uint8, b quad) quad {
	return a.with(func(ops ...Op) { VCMPPD(U8(predicate), ops[0], ops[1], ops[2]) }, b)
}

func (a quad) within(lo, hi float64) quad { return number(lo).below(a).and(a.below(number(hi))) }

// choose takes yes where the sign of a is set.
func (a quad) choose(yes, no quad) quad {
	return no.with(func(ops ...Op) { VBLENDVPD(a.VecVirtual, ops[0], ops[1], ops[2]) }, yes)
}

func (a quad) fused(instruction func(...Op), b, c quad) quad {
	q := YMM()
	VMOVAPD(a.VecVirtual, q)
	instruction(b.VecVirtual, c.VecVirtual, q)
	return quad{q}
}

// These round once.
func (a quad) plusProduct(b, c quad) quad  { return a.fused(VFMADD231PD, b, c) }
func (a quad) minusProduct(b, c quad) quad { return a.fused(VFNMADD231PD, b, c) }

// polynomial takes the lowest coefficient first.
func (a quad) polynomial(coefficients ...float64) quad {
	if len(coefficients) == 1 {
		return number(coefficients[0])
	}
	higher := a.polynomial(coefficients[1:]...)
	return number(coefficients[0]).plusProduct(a, higher)
}

// nearest returns the integer nearest to a times a factor: as a float, and in the low bits of a word.
func (a quad) nearest(factor float64) (whole, bits quad) {
	const shifter = 0x1.8p52
	bits = number(shifter).plusProduct(a, number(factor))
	return bits.minus(number(shifter)), bits
}

// pair is four numbers, each the sum of two floats.
type pair struct{ hi, lo quad }

func exactProduct(a, b quad) pair {
	hi := a.times(b)
	return pair{hi, hi.fused(VFMSUB231PD, a, b)}
}

func exactSum(a, b quad) pair {
	sum := a.plus(b)
	bPart := sum.minus(a)
	return pair{sum, a.minus(sum.minus(bPart)).plus(b.minus(bPart))}
}

// orderedSum is exactSum where a is zero, or has no lower exponent than b.
func orderedSum(a, b quad) pair {
	sum := a.plus(b)
	return pair{sum, b.minus(sum.minus(a))}
}

func (p pair) plusSmall(b quad) pair { return pair{p.hi, p.lo.plus(b)} }

// plusLesser adds a pair whose high part suits orderedSum.
func (p pair) plusLesser(q pair) pair { return orderedSum(p.hi, q.hi).plusSmall(p.lo.plus(q.lo)) }

func (p pair) times(b quad) pair {
	product := exactProduct(p.hi, b)
	return pair{product.hi, product.lo.plusProduct(p.lo, b)}
}

func (p pair) normal() pair { return orderedSum(p.hi, p.lo) }

func (p pair) xor(sign quad) pair { return pair{p.hi.xor(sign), p.lo.xor(sign)} }

func (p pair) neg() pair { return p.xor(pattern(1 << 63)) }

func (a quad) choosePair(yes, no pair) pair {
	return pair{a.choose(yes.hi, no.hi), a.choose(yes.lo, no.lo)}
}

// lookUp reads a table of pairs, whose length is a power of two, at the low bits of a.
func (a quad) lookUp(table Register, length uint64) pair {
	spilled := AllocLocal(vectorBytes)
	VMOVDQU(a.and(pattern(length-1)).shifted(VPSLLQ, 4).VecVirtual, spilled)
	entry := func(lane int) Mem {
		offset := GP64()
		MOVQ(spilled.Offset(8*lane), offset)
		return Mem{Base: table, Index: offset, Scale: 1}
	}
	halves := [2]quad{{YMM()}, {YMM()}}
	for lane, half := range halves {
		VBROADCASTF128(entry(lane), half.VecVirtual)
		VINSERTF128(U8(1), entry(lane+2), half.VecVirtual, half.VecVirtual)
	}
	return pair{halves[0].with(VUNPCKLPD, halves[1]), halves[0].with(VUNPCKHPD, halves[1])}
}

// rounded returns the nearest float, and whether an error of one part in 2^62 would not change that.
func (p pair) rounded() (result, sure quad) {
	const margin = 0x1p-62
	result = p.hi.plus(p.lo.plusProduct(p.hi, number(margin)))
	return result, result.equals(p.hi.plus(p.lo.minusProduct(p.hi, number(margin))))
}
