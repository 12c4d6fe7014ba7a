package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// fewRows is how many positions are written for any sparse word, needed or
// not, so that no branch depends on their number.
const fewRows = 4

// positions expands a dense word a byte at a time, through a table of the
// positions of each byte's bits.
func positions() {
	function("positions", "func(dst *uint32, mask *uint64, words int, table *[256][8]uint8) int")
	mask, table := maskStream(), param("table")
	n, first := GP64(), GP64()
	out := Mem{Base: param("dst"), Index: n, Scale: 4}
	XORL(n.As32(), n.As32())
	XORL(first.As32(), first.As32())
	eight := constant(int32s, 8)
	loop(wordRows, func() {
		live, count, part := GP64(), GP64(), GP64()
		MOVQ(mask.at(0), live)
		POPCNTQ(live, count)
		CMPQ(count, U8(fewRows))
		JA(LabelRef("dense"))
		for i := range fewRows {
			TZCNTQ(live, part)
			ADDL(first.As32(), part.As32())
			MOVL(part.As32(), out.Offset(4*i))
			BLSRQ(live, live)
		}
		ADDQ(count, n)
		JMP(LabelRef("done"))

		Label("dense")
		offset := splat(int32s, first)
		for i := range 8 {
			v := YMM()
			MOVBLZX(mask.at(8*i), part.As32())
			VPMOVZXBD(Mem{Base: table, Index: part, Scale: 8}, v)
			VPADDD(offset, v, v)
			VMOVDQU(v, out)
			VPADDD(eight, offset, offset)
			POPCNTQ(part, part)
			ADDQ(part, n)
		}
		Label("done")
		ADDQ(U8(wordRows), first)
	}, mask)
	Store(n, ReturnIndex(0))
	finish()
}

func maskFamily() {
	positions()
	count()
}

// count exists because the compiler asks before each word whether the processor can do this.
func count() {
	function("count", "func(mask *uint64, quads int) int")
	mask, quads, n := param("mask"), param("quads"), GP64()
	XORL(n.As32(), n.As32())
	Label("loop")
	for i := range 4 {
		ones := GP64()
		POPCNTQ(Mem{Base: mask, Disp: 8 * i}, ones)
		ADDQ(ones, n)
	}
	ADDQ(U8(32), mask)
	DECQ(quads)
	JNZ(LabelRef("loop"))
	Store(n, ReturnIndex(0))
	RET()
}
