package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// textFamily works on one text of n bytes, which fill at least one vector.
func textFamily() {
	findEnds()
	continuations()
	flipLetters()
}

// overText runs body at the offset of each vector of a text. The last one ends with
// the text, so it repeats some bytes: as many as the register that body is then given.
func overText(text Register, body func(at, repeated Register)) {
	at, last := GP64(), param("n")
	XORQ(at, at)
	SUBQ(U8(vectorBytes), last)
	Label("loop")
	// The texts of a column lie one after another.
	PREFETCHT0(Mem{Base: text, Index: at, Scale: 1, Disp: aheadBytes})
	body(at, nil)
	ADDQ(U8(vectorBytes), at)
	CMPQ(at, last)
	JL(LabelRef("loop"))
	SUBQ(last, at)
	body(last, at)
}

func byteAt(text, at Register) Mem { return Mem{Base: text, Index: at, Scale: 1} }

func signs(v VecVirtual) GPVirtual {
	bits := GP64()
	VPMOVMSKB(v, bits.As32())
	return bits
}

// findEnds returns the first of n places that has one byte in heads and another in tails, or -1.
func findEnds() {
	function("findEnds", "func(heads, tails *byte, n int, head, tail uint64) int")
	heads, tails, place, hits := param("heads"), param("tails"), GP64(), GP64()
	head, tail := splat(int8s, param("head")), splat(int8s, param("tail"))
	overText(heads, func(at, _ Register) {
		a, b := YMM(), YMM()
		VPCMPEQB(byteAt(heads, at), head, a)
		VPCMPEQB(byteAt(tails, at), tail, b)
		VPAND(a, b, a)
		MOVQ(at, place)
		TZCNTQ(signs(a), hits)
		JCC(LabelRef("found"))
	})
	MOVQ(I32(-1), place)
	XORQ(hits, hits)
	Label("found")
	ADDQ(hits, place)
	Store(place, ReturnIndex(0))
	finish()
}

// continuations counts the bytes that continue a character.
func continuations() {
	function("continuations", "func(text *byte, n int) int")
	text, count, lead := param("text"), GP64(), constant(int8s, 0xc0)
	XORQ(count, count)
	overText(text, func(at, repeated Register) {
		v := YMM()
		VPCMPGTB(byteAt(text, at), lead, v)
		bits := signs(v)
		if repeated != nil {
			SHRXQ(repeated, bits, bits)
		}
		POPCNTQ(bits, bits)
		ADDQ(bits, count)
	})
	Store(count, ReturnIndex(0))
	finish()
}

// flipLetters changes the case of the 26 bytes from first on. It returns zero if all are ASCII.
func flipLetters() {
	function("flipLetters", "func(dst, text *byte, n int, first uint64) uint64")
	dst, text, bias, all := param("dst"), param("text"), YMM(), YMM()
	// The bias moves the first letter to the least signed byte.
	VPSUBB(splat(int8s, param("first")), constant(int8s, 0x80), bias)
	limit, caseBit := constant(int8s, 0x80+26), constant(int8s, 0x20)
	VMOVDQU(Mem{Base: text}, all)
	overText(text, func(at, _ Register) {
		v, flips := YMM(), YMM()
		VMOVDQU(byteAt(text, at), v)
		VPOR(v, all, all)
		VPADDB(v, bias, flips)
		VPCMPGTB(flips, limit, flips)
		VPAND(flips, caseBit, flips)
		VPXOR(flips, v, v)
		VMOVDQU(v, byteAt(dst, at))
	})
	Store(signs(all), ReturnIndex(0))
	finish()
}
