package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// fold merges v into acc, lane by lane.
type fold func(v, acc VecVirtual)

func reduceFamily() {
	for _, w := range widths {
		sum(w)
		addByTag(w)
	}
	setByTag()
	occurrences()
	minMax(int8s, folding(VPMINSB), folding(VPMAXSB))
	minMax(int16s, folding(VPMINSW), folding(VPMAXSW))
	minMax(int32s, folding(VPMINSD), folding(VPMAXSD))
	minMax(int64s, func(v, acc VecVirtual) { takeIfGreater(acc, v, v, acc) },
		func(v, acc VecVirtual) { takeIfGreater(v, acc, v, acc) })
}

func folding(instruction func(...Op)) fold {
	return func(v, acc VecVirtual) { instruction(v, acc, acc) }
}

// takeIfGreater copies the 64-bit lanes of v to acc where a is greater than b.
func takeIfGreater(a, b, v, acc VecVirtual) {
	greater := YMM()
	VPCMPGTQ(b, a, greater)
	VBLENDVPD(greater, v, acc, acc)
}

// foldAll merges every lane of the accumulators, and returns the result in the
// low bits of a register.
func foldAll(w width, merge fold, accs []VecVirtual) Register {
	acc, v := accs[0], YMM()
	for _, other := range accs[1:] {
		merge(other, acc)
	}
	VPERMQ(U8(0b01_00_11_10), acc, v)
	merge(v, acc)
	for shift := 8; shift >= w.bytes; shift /= 2 {
		VPSRLDQ(U8(shift), acc, v)
		merge(v, acc)
	}
	r := GP64()
	VMOVQ(acc.AsX(), r)
	return r
}

func sum(w width) {
	function(fmt.Sprint("sum", w.bits()), "func(values *byte, words int) int64")
	in := values("values", w)
	accs := []VecVirtual{YMM(), YMM(), YMM(), YMM()}
	for _, acc := range accs {
		VPXOR(acc, acc, acc)
	}
	loop(32, func() {
		for i := range 8 {
			v := YMM()
			w.toQuads(in.at(4*i), v)
			VPADDQ(v, accs[i%4], accs[i%4])
		}
	}, in)
	Store(foldAll(int64s, folding(VPADDQ), accs), ReturnIndex(0))
	finish()
}

func minMax(w width, least, greatest fold) {
	function(fmt.Sprint("minMax", w.bits()), "func(values *byte, words int) (lo, hi int64)")
	in := values("values", w)
	var lows, highs []VecVirtual
	for range min(4, wordRows/w.lanes()) {
		lows, highs = append(lows, in.load(0)), append(highs, in.load(0))
	}
	loop(len(lows)*w.lanes(), func() {
		for i := range lows {
			v := in.load(i * w.lanes())
			least(v, lows[i])
			greatest(v, highs[i])
		}
	}, in)
	Store(foldAll(w, least, lows), Return("lo"))
	Store(foldAll(w, greatest, highs), Return("hi"))
	finish()
}

func occurrences() {
	function("occurrences", "func(values *byte, words int, value int64) int")
	in, wanted, n := values("values", int8s), splat(int8s, param("value")), GP64()
	XORL(n.As32(), n.As32())
	loop(wordRows, func() {
		for row := 0; row < wordRows; row += vectorBytes {
			equal, hits := YMM(), GP64()
			VPCMPEQB(in.at(row), wanted, equal)
			VPMOVMSKB(equal, hits.As32())
			POPCNTL(hits.As32(), hits.As32())
			ADDQ(hits, n)
		}
	}, in)
	Store(n, ReturnIndex(0))
	finish()
}

// addByTag has no vector instruction, but unlike the portable loop it asks for memory ahead.
func addByTag(w width) {
	function(fmt.Sprint("addByTag", w.bits()), "func(sums *[256][4]int64, tags, values *byte, words int)")
	sums, tags, in := param("sums"), values("tags", int8s), values("values", w)
	const step = 16
	loop(step, func() {
		for row := range step {
			at, value := GP64(), GP64()
			MOVBQZX(tags.at(row), at)
			SHLQ(U8(5), at)
			map[int]func(Op, Op){1: MOVBQSX, 2: MOVWQSX, 4: MOVLQSX, 8: MOVQ}[w.bytes](in.at(row), value)
			ADDQ(value, Mem{Base: sums, Index: at, Scale: 1, Disp: row % 4 * 8})
		}
	}, tags, in)
	RET()
}

// setByTag asks for each bit's word early, and so reads a word of rows past its own.
// It stops at a bit that the set lacks, and then reports false.
func setByTag() {
	function("setByTag", "func(set *uint64, setWords int, starts *[256]uint32, tags *byte, offsets *uint32, words int) bool")
	set, setWords, starts := param("set"), param("setWords"), param("starts")
	tags, offsets := values("tags", int8s), stream{param("offsets"), 32, false}
	bitOf := func(row int) GPVirtual {
		bit := GP64()
		MOVBLZX(tags.at(row), bit.As32())
		MOVL(Mem{Base: starts, Index: bit, Scale: 4}, bit.As32())
		ADDL(offsets.at(row), bit.As32())
		return bit
	}
	six, done := GP64(), GP8()
	MOVQ(U32(6), six)
	XORB(done, done)
	const step = 8
	loop(step, func() {
		for row := range step {
			later := bitOf(row + wordRows)
			SHRQ(U8(6), later)
			PREFETCHT0(Mem{Base: set, Index: later, Scale: 8})
			bit, at, word := bitOf(row), GP64(), GP64()
			SHRXQ(six, bit, at)
			CMPQ(at, setWords)
			JAE(LabelRef("end"))
			MOVQ(Mem{Base: set, Index: at, Scale: 8}, word)
			BTSQ(bit, word)
			MOVQ(word, Mem{Base: set, Index: at, Scale: 8})
		}
	}, tags, offsets)
	INCB(done)
	Label("end")
	Store(done, ReturnIndex(0))
	RET()
}
