package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// find marks the bytes that equal any of four.
func find() {
	function("find", "func(mask *uint64, values *byte, words int, set *[4]byte)")
	mask, in, set := maskStream(), values("values", int8s), Mem{Base: param("set")}
	wanted := []VecVirtual{YMM(), YMM(), YMM(), YMM()}
	for i, v := range wanted {
		VPBROADCASTB(set.Offset(i), v)
	}
	loop(wordRows, func() {
		MOVQ(testWord(int8s, func(row int) VecVirtual {
			v, found, same := in.load(row), YMM(), YMM()
			VPCMPEQB(wanted[0], v, found)
			for _, other := range wanted[1:] {
				VPCMPEQB(other, v, same)
				VPOR(same, found, found)
			}
			return found
		}), mask.at(0))
	}, mask, in)
	finish()
}
