package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A word with fewer live rows than this is quicker to test row by row than to
// gather for.
const sparseRows = 16

func memberFamily() {
	memberBytes()
	for _, w := range []width{int16s, int32s} {
		memberSmall(w)
		memberLarge(w)
	}
}

// memberBytes looks each value, taken as unsigned, up in a set of 256 bits.
func memberBytes() {
	function("member8", "func(mask *uint64, values *byte, words int, set *[4]uint64, flip uint64)")
	in, set := values("values", int8s), Mem{Base: param("set")}
	lowHalf, highHalf := YMM(), YMM()
	VBROADCASTI128(set, lowHalf)
	VBROADCASTI128(set.Offset(16), highHalf)
	nibble, powers := constant(int8s, 15), constant(int64s, 0x8040201008040201)
	filter(int8s, func(row int) VecVirtual {
		v, at, low, high := in.load(row), YMM(), YMM(), YMM()
		VPSRLW(U8(3), v, at)
		VPAND(nibble, at, at)
		VPSHUFB(at, lowHalf, low)
		VPSHUFB(at, highHalf, high)
		VPBLENDVB(v, high, low, low)
		VPAND(nibble, v, v)
		VPSHUFB(v, powers, v)
		VPAND(v, low, low)
		VPCMPEQB(v, low, low)
		return low
	}, in)
}

// memberSmall keeps a set of 256 bits in a register.
func memberSmall(w width) {
	function(fmt.Sprint("memberSmall", w.bits()), "func(mask *uint64, values *byte, words int, set *[4]uint64, base, last int64, flip uint64)")
	in, set := values("values", w), YMM()
	VMOVDQU(Mem{Base: param("set")}, set)
	filter(int32s, lookUp(w, in, func(at, _ VecVirtual) VecVirtual {
		VPERMD(set, at, at)
		return at
	}), in)
}

func memberLarge(w width) {
	function(fmt.Sprint("memberLarge", w.bits()), "func(mask *uint64, values *byte, words int, set *uint64, base, last int64)")
	mask, in := maskStream(), values("values", w)
	set, base, last := param("set"), param("base"), param("last")
	passes := lookUp(w, in, func(at, inside VecVirtual) VecVirtual {
		found, wanted := YMM(), YMM()
		VPXOR(found, found, found)
		VMOVDQA(inside, wanted)
		VPGATHERDD(wanted, Mem{Base: set, Index: at, Scale: 4}, found)
		return found
	})
	loop(wordRows, func() {
		live, count := GP64(), GP64()
		MOVQ(mask.at(0), live)
		POPCNTQ(live, count)
		JZ(LabelRef("next"))
		CMPQ(count, U8(sparseRows))
		JB(LabelRef("sparse"))
		ANDQ(testWord(int32s, passes), mask.at(0))
		JMP(LabelRef("next"))
		Label("sparse")
		MOVQ(lookUpLive(w, in, live, set, base, last), mask.at(0))
	}, mask, in)
	finish()
}

// lookUp tests eight rows. Given the positions of 32-bit words of the set, and
// which of them exist, fetch returns those words.
func lookUp(w width, in stream, fetch func(at, inside VecVirtual) VecVirtual) test {
	base, last := splat(int32s, param("base")), splat(int32s, param("last"))
	lowBits := constant(int32s, 31)
	return func(row int) VecVirtual {
		v, inside, at := YMM(), YMM(), YMM()
		extend(w, int32s)(in.at(row), v)
		VPSUBD(base, v, v)
		VPMINUD(last, v, inside)
		VPCMPEQD(v, inside, inside)
		VPSRLD(U8(5), v, at)
		found := fetch(at, inside)
		VPANDN(lowBits, v, v)
		VPSLLVD(v, found, found)
		VPAND(inside, found, found)
		VPSRAD(U8(31), found, found)
		return found
	}
}

// lookUpLive tests only the rows in live, which is not zero.
func lookUpLive(w width, in stream, live GPVirtual, set, base, last Register) GPVirtual {
	hits, row, v, at, found := GP64(), GP64(), GP64(), GP64(), GP64()
	XORL(hits.As32(), hits.As32())
	Label("row")
	TZCNTQ(live, row)
	value := in.at(0).Idx(row, uint8(w.bytes))
	if w.bits() == 16 {
		MOVWQSX(value, v)
	} else {
		MOVLQSX(value, v)
	}
	SUBQ(base, v)
	CMPQ(v, last)
	MOVQ(v, at)
	CMOVQHI(last, at)
	SETLS(found.As8())
	SHRQ(U8(6), at)
	SHRXQ(v, Mem{Base: set, Index: at, Scale: 8}, at)
	MOVBLZX(found.As8(), found.As32())
	ANDL(found.As32(), at.As32())
	SHLXQ(row, at, at)
	ORQ(at, hits)
	BLSRQ(live, live)
	JNZ(LabelRef("row"))
	return hits
}
