package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// compressFamily packs the rows of a mask together. It needs AVX-512, as AVX2
// has no such instruction.
func compressFamily() {
	for i, pack := range []func(...Op){
		func(o ...Op) { VPCOMPRESSB_Z(o[0], o[1], o[2]) },
		func(o ...Op) { VPCOMPRESSW_Z(o[0], o[1], o[2]) },
		func(o ...Op) { VPCOMPRESSD_Z(o[0], o[1], o[2]) },
		func(o ...Op) { VPCOMPRESSQ_Z(o[0], o[1], o[2]) },
	} {
		compress(widths[i], pack)
	}
}

func compress(w width, pack func(...Op)) {
	function(fmt.Sprint("compress", w.bits()), "func(dst, values *byte, mask *uint64, words int) int")
	src, mask, n := values("values", w), maskStream(), GP64()
	out := Mem{Base: param("dst"), Index: n, Scale: uint8(w.bytes)}
	XORL(n.As32(), n.As32())
	lanes := 2 * w.lanes()
	loop(wordRows, func() {
		for row := 0; row < wordRows; row += lanes {
			live, keep, v := GP64(), K(), ZMM()
			map[int]func(Op, Op){8: MOVBQZX, 16: MOVWQZX, 32: MOVLQZX, 64: MOVQ}[lanes](mask.at(row), live)
			KMOVQ(live, keep)
			VMOVDQU64(src.at(row), v)
			pack(v, keep, v)
			VMOVDQU64(v, out)
			POPCNTQ(live, live)
			ADDQ(live, n)
		}
	}, src, mask)
	Store(n, ReturnIndex(0))
	finish()
}
