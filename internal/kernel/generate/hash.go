package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func hashFamily() {
	hash("hash", false)
	hash("hashMore", true)
}

func hash(name string, more bool) {
	const rounds = 5
	function(name, "func(dst, keys *uint64, words int, seed, factor1, factor2 uint64)")
	out, keys := values("dst", int64s), values("keys", int64s)
	seed := splat(int64s, param("seed"))
	factors := []VecVirtual{splat(int64s, param("factor1")), splat(int64s, param("factor2"))}
	transform(out, func(row int) VecVirtual {
		h, product := keys.load(row), YMM()
		if more {
			VPADDQ(out.at(row), h, h)
		}
		VPXOR(seed, h, h)
		for round := range rounds {
			if round > 0 {
				VPSHUFD(U8(0b10_11_00_01), h, h)
			}
			VPMULUDQ(factors[round%2], h, product)
			VPXOR(product, h, h)
		}
		return h
	}, keys)
}
