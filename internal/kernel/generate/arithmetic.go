package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func arithmeticFamily() {
	binary("add", folding(VPADDQ))
	binary("sub", folding(VPSUBQ))
	binary("mul", multiply)
	binary("mulHalves", folding(VPMULDQ))
	for i, w := range widths {
		mulAdd("mulAdd", w, multiply)
		mulAdd("mulAddHalves", w, folding(VPMULUDQ))
		for _, to := range widths[i+1:] {
			widen(w, to)
		}
	}
	for _, w := range widths[:3] {
		offsets(w)
	}
	mulAddBytes()
}

// extend returns the instruction that loads values and extends their signs.
func extend(from, to width) func(...Op) {
	switch {
	case from.bits() == to.bits():
		return move
	case to.bits() == 64:
		return from.toQuads
	case to.bits() == 16:
		return VPMOVSXBW
	case from.bits() == 8:
		return VPMOVSXBD
	default:
		return VPMOVSXWD
	}
}

// multiply makes a 64-bit product of the three 32-bit ones that reach it.
func multiply(v, acc VecVirtual) {
	a, b := YMM(), YMM()
	VPSRLQ(U8(32), acc, a)
	VPSRLQ(U8(32), v, b)
	VPMULUDQ(v, a, a)
	VPMULUDQ(acc, b, b)
	VPADDQ(b, a, a)
	VPSLLQ(U8(32), a, a)
	VPMULUDQ(v, acc, acc)
	VPADDQ(a, acc, acc)
}

// transform stores what compute returns for each vector of rows.
func transform(out stream, compute func(row int) VecVirtual, inputs ...stream) {
	lanes := vectorBytes * 8 / out.rowBits
	unrolled := min(4, wordRows/lanes)
	loop(unrolled*lanes, func() {
		for i := range unrolled {
			VMOVDQU(compute(i*lanes), out.at(i*lanes))
		}
	}, append(inputs, out)...)
	finish()
}

func binary(name string, operate fold) {
	function(name, "func(dst, a, b *int64, words int)")
	a, b := values("a", int64s), values("b", int64s)
	transform(values("dst", int64s), func(row int) VecVirtual {
		v := a.load(row)
		operate(b.load(row), v)
		return v
	}, a, b)
}

func mulAdd(name string, w width, times fold) {
	function(fmt.Sprint(name, w.bits()), "func(acc *uint64, values *byte, words int, base int64, stride uint64)")
	acc, in := values("acc", int64s), values("values", w)
	base, stride := splat(int64s, param("base")), splat(int64s, param("stride"))
	transform(acc, func(row int) VecVirtual {
		v := YMM()
		w.toQuads(in.at(row), v)
		VPSUBQ(base, v, v)
		times(stride, v)
		VPADDQ(acc.at(row), v, v)
		return v
	}, in)
}

func widen(from, to width) {
	function(fmt.Sprint("widen", from.bits(), "To", to.bits()), "func(dst, src *byte, words int)")
	in := values("src", from)
	transform(values("dst", to), func(row int) VecVirtual {
		v := YMM()
		extend(from, to)(in.at(row), v)
		return v
	}, in)
}

func offsets(from width) {
	function(fmt.Sprint("offsets", from.bits()), "func(dst *uint32, values *byte, words int, base int64)")
	in, base := values("values", from), splat(int32s, param("base"))
	transform(values("dst", int32s), func(row int) VecVirtual {
		v := YMM()
		extend(from, int32s)(in.at(row), v)
		VPSUBD(base, v, v)
		return v
	}, in)
}

// mulAddBytes multiplies two bytes at once, which works as no product passes one.
func mulAddBytes() {
	function("mulAddBytes", "func(acc, values *byte, words int, base, stride int64)")
	acc, in := values("acc", int8s), values("values", int8s)
	base, stride := splat(int8s, param("base")), splat(int16s, param("stride"))
	transform(acc, func(row int) VecVirtual {
		v := in.load(row)
		VPSUBB(base, v, v)
		VPMULLW(stride, v, v)
		VPADDB(acc.at(row), v, v)
		return v
	}, in)
}
