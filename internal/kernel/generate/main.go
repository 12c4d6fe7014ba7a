// Command generate writes the vector twins of the kernels, one file a family. It
// is a module of its own so that the product does not depend on avo.
//
// Each function takes a count of whole words, of 64 rows each, that is at
// least one. A number in a function's name is the width of its values in bits.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	wordRows    = 64
	vectorBytes = 32
	lineBytes   = 64
	// aheadBytes is how far a loop asks for memory in advance. The processor does not
	// do so across pages, or past the block into the next.
	aheadBytes = 2048
)

var families = map[string]func(){
	"compare":    compareFamily,
	"member":     memberFamily,
	"mask":       maskFamily,
	"compress":   compressFamily,
	"reduce":     reduceFamily,
	"arithmetic": arithmeticFamily,
	"hash":       hashFamily,
	"find":       find,
	"precise":    preciseFamily,
	"text":       textFamily,
}

func main() {
	name := flag.String("family", "", "the kernels to write")
	flag.Parse()
	family, ok := families[*name]
	if !ok {
		log.Fatalf("no family %q", *name)
	}
	ConstraintExpr("!purego")
	family()
	Generate()
}

// width has the instructions for integers of one size.
type width struct {
	bytes               int
	broadcast, toQuads  func(...Op)
	add, greater, equal func(...Op)
}

func (w width) bits() int  { return w.bytes * 8 }
func (w width) lanes() int { return vectorBytes / w.bytes }

func move(ops ...Op) { VMOVDQU(ops[0], ops[1]) }

var (
	int8s  = width{1, VPBROADCASTB, VPMOVSXBQ, VPADDB, VPCMPGTB, VPCMPEQB}
	int16s = width{2, VPBROADCASTW, VPMOVSXWQ, VPADDW, VPCMPGTW, VPCMPEQW}
	int32s = width{4, VPBROADCASTD, VPMOVSXDQ, VPADDD, VPCMPGTD, VPCMPEQD}
	int64s = width{8, VPBROADCASTQ, move, VPADDQ, VPCMPGTQ, VPCMPEQQ}
	widths = []width{int8s, int16s, int32s, int64s}
)

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func param(name string) Register { return Load(Param(name), GP64()) }

func finish() {
	VZEROUPPER()
	RET()
}

// splat returns a vector with the low bits of a register in every lane.
func splat(w width, from Register) VecVirtual {
	v := YMM()
	VMOVQ(from, v.AsX())
	w.broadcast(v.AsX(), v)
	return v
}

func constant(w width, value uint64) VecVirtual {
	r := GP64()
	MOVQ(U64(value), r)
	return splat(w, r)
}

// stream is a pointer that moves through a slice.
type stream struct {
	pointer Register
	rowBits int
	// stored says that the slice may be of a table, and far from the core.
	stored bool
}

func values(name string, w width) stream {
	return stream{param(name), w.bits(), name != "dst" && name != "acc"}
}

func maskStream() stream { return stream{param("mask"), 1, false} }

func (s stream) at(row int) Mem { return Mem{Base: s.pointer, Disp: row * s.rowBits / 8} }

func (s stream) load(row int) VecVirtual {
	v := YMM()
	VMOVDQU(s.at(row), v)
	return v
}

// loop runs body for each step of rows, which divides a word, and then moves
// the streams on. The body may jump to the label "next".
func loop(step int, body func(), streams ...stream) {
	steps := param("words")
	if step < wordRows {
		IMUL3Q(U8(wordRows/step), steps, steps)
	}
	Label("loop")
	body()
	Label("next")
	for _, s := range streams {
		for at := 0; s.stored && at < step*s.rowBits/8; at += lineBytes {
			PREFETCHT0(Mem{Base: s.pointer, Disp: at + aheadBytes})
		}
		ADDQ(U32(step*s.rowBits/8), s.pointer)
	}
	DECQ(steps)
	JNZ(LabelRef("loop"))
}
