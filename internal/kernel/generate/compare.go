package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func compareFamily() {
	for _, w := range widths {
		above(w)
		pairs("greater", w, w.greater)
		pairs("equal", w, w.equal)
	}
}

// above tests value+bias > limit, which with wrapping is a test of any range.
func above(w width) {
	function(fmt.Sprint("above", w.bits()), "func(mask *uint64, values *byte, words int, bias, limit int64, flip uint64)")
	in := values("values", w)
	bias, limit := splat(w, param("bias")), splat(w, param("limit"))
	filter(w, func(row int) VecVirtual {
		v := YMM()
		w.add(in.at(row), bias, v)
		w.greater(limit, v, v)
		return v
	}, in)
}

func pairs(name string, w width, compare func(...Op)) {
	function(fmt.Sprint(name, w.bits()), "func(mask *uint64, a, b *byte, words int, flip uint64)")
	a, b := values("a", w), values("b", w)
	filter(w, func(row int) VecVirtual {
		v := a.load(row)
		compare(b.at(row), v, v)
		return v
	}, a, b)
}

// test returns a vector whose lanes are all ones for the rows that pass.
type test func(row int) VecVirtual

// filter ANDs the outcome of a test, XORed with flip, into the mask.
func filter(w width, passes test, inputs ...stream) {
	mask, flip := maskStream(), param("flip")
	loop(wordRows, func() {
		CMPQ(mask.at(0), U8(0))
		JE(LabelRef("next"))
		hits := testWord(w, passes)
		XORQ(flip, hits)
		ANDQ(hits, mask.at(0))
	}, append(inputs, mask)...)
	finish()
}

// testWord returns a bit for each row of a word.
func testWord(w width, passes test) GPVirtual {
	low, high := GP64(), GP64()
	VPMOVMSKB(testRows(w, passes, 0, vectorBytes), low.As32())
	VPMOVMSKB(testRows(w, passes, vectorBytes, vectorBytes), high.As32())
	SHLQ(U8(32), high)
	ORQ(high, low)
	return low
}

// testRows packs the outcomes of n rows into the n lanes of one vector.
func testRows(w width, passes test, row, n int) VecVirtual {
	if n == w.lanes() {
		return passes(row)
	}
	low := testRows(w, passes, row, n/2)
	high := testRows(w, passes, row+n/2, n/2)
	VPACKSSWB(high, low, low)
	VPERMQ(U8(0b11_01_10_00), low, low)
	return low
}
