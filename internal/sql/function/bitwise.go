package function

import (
	"strconv"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func bitwiseFunctions() (all []*Function) {
	for _, kind := range integerKinds {
		shape, bits := intShape(kind), 8*int64(types.Of(kind).Size())
		// As on the machines that PostgreSQL runs on, a shift counts modulo the bits of a register.
		countMask, unused := max(bits, 32)-1, 64-bits
		all = append(all,
			wordwise("&", kind, kind, func(dst, a, b []int64) {
				for i := range dst {
					dst[i] = a[i] & b[i]
				}
			}),
			wordwise("|", kind, kind, func(dst, a, b []int64) {
				for i := range dst {
					dst[i] = a[i] | b[i]
				}
			}),
			wordwise("#", kind, kind, func(dst, a, b []int64) {
				for i := range dst {
					dst[i] = a[i] ^ b[i]
				}
			}),
			wordwise("<<", kind, types.Int4, func(dst, a, b []int64) {
				for i := range dst {
					dst[i] = a[i] << (b[i] & countMask) << unused >> unused
				}
			}),
			wordwise(">>", kind, types.Int4, func(dst, a, b []int64) {
				for i := range dst {
					dst[i] = a[i] >> (b[i] & countMask)
				}
			}),
			total("~", shape, shape, func(n int64) int64 { return ^n }),
		)
		if kind != types.Int2 {
			all = append(all, inBase("to_bin", kind, 2), inBase("to_oct", kind, 8), inBase("to_hex", kind, 16))
		}
	}
	return all
}

// wordwise defines an operator by its loop over whole vectors.
func wordwise(symbol string, left, right types.Kind, loop func(dst, a, b []int64)) *Function {
	return define(symbol, left, kinds(left, right), func([]types.Type, types.Type) Kernel {
		var a, b []int64
		return func(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			loop(vector.Make[int64](out, rows), args[0].Int64s(&a), args[1].Int64s(&b))
			return nil
		}
	}).infallible()
}

// inBase defines a function that writes an integer's two's complement.
func inBase(name string, kind types.Kind, base int) *Function {
	unused := 64 - 8*types.Of(kind).Size()
	return unary(name, intShape(kind), text, func(c *call, n int64) (string, error) {
		c.buf = strconv.AppendUint(c.buf[:0], uint64(n)<<unused>>unused, base)
		return vector.Borrow(c.buf), nil
	}).infallible()
}
