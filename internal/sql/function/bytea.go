package function

import (
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"math/bits"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func byteaFunctions() []*Function {
	bigint, size := intShape(types.Int8), func(s string) int64 { return int64(len(s)) }
	checksum := func(name string, polynomial uint32) *Function {
		return total(name, bytea, bigint, func(s string) int64 {
			return int64(crc32.Checksum(vector.BytesOf(s), crc32.MakeTable(polynomial)))
		})
	}
	return append(encodingFunctions(),
		binary("||", bytea, bytea, bytea, func(c *call, a, b string) (string, error) { return c.join(a, b) }),
		total("length", bytea, integer, size),
		total("octet_length", bytea, integer, size),
		total("bit_length", bytea, integer, func(s string) int64 { return 8 * size(s) }),
		total("bit_count", bytea, bigint, func(s string) (n int64) {
			for _, b := range []byte(s) {
				n += int64(bits.OnesCount8(b))
			}
			return n
		}),
		total2("position", bytea, bytea, integer, func(s, part string) int64 { return int64(strings.Index(s, part) + 1) }),
		total2("substring", bytea, integer, bytea, func(s string, start int64) string { return s[offsetIn(s, start):] }),
		ternary("substring", bytea, integer, integer, bytea, func(_ *call, s string, start, count int64) (string, error) {
			if count < 0 {
				return "", errNegativeBytes
			}
			return s[offsetIn(s, start):offsetIn(s, start+count)], nil
		}),
		rowwise("overlay", kinds(types.Bytea, types.Bytea, types.Int4), bytea, overlayBytes),
		rowwise("overlay", kinds(types.Bytea, types.Bytea, types.Int4, types.Int4), bytea, overlayBytes),
		trimmingBytes("btrim", true, true), trimmingBytes("ltrim", true, false), trimmingBytes("rtrim", false, true),
		unary("reverse", bytea, bytea, func(c *call, s string) (string, error) {
			c.buf = append(c.buf[:0], s...)
			slices.Reverse(c.buf)
			return vector.Borrow(c.buf), nil
		}).infallible(),
		gettingBits("get_byte", integer, 8), gettingBits("get_bit", bigint, 1),
		settingBits("set_byte", integer, 8), settingBits("set_bit", bigint, 1),
		unary("md5", bytea, text, md5Hex).infallible(),
		digest("sha224", sha256.New224), digest("sha256", sha256.New), digest("sha384", sha512.New384), digest("sha512", sha512.New),
		checksum("crc32", crc32.IEEE), checksum("crc32c", crc32.Castagnoli),
	)
}

var errNegativeBytes error = pgerr.New(pgerr.SubstringError, "negative substring length not allowed")

// offsetIn returns the offset in s that is nearest to a position, which counts from one.
func offsetIn(s string, position int64) int { return int(min(max(position-1, 0), int64(len(s)))) }

func overlayBytes(c *call) (string, error) {
	s, insert, start := c.args[0].Text(c.row), c.args[1].Text(c.row), c.args[2].Int(c.row)
	count := int64(len(insert))
	if len(c.args) > 3 {
		count = c.args[3].Int(c.row)
	}
	if start < 1 {
		return "", errNegativeBytes
	}
	return c.join(s[:offsetIn(s, start)], insert, s[offsetIn(s, start+count):])
}

func trimmingBytes(name string, left, right bool) *Function {
	return total2(name, bytea, bytea, bytea, func(s, set string) string {
		for left && s != "" && strings.IndexByte(set, s[0]) >= 0 {
			s = s[1:]
		}
		for right && s != "" && strings.IndexByte(set, s[len(s)-1]) >= 0 {
			s = s[:len(s)-1]
		}
		return s
	})
}

// bitField finds the nth field of s, whose fields have width bits each.
func bitField(s string, n, width int64) (index int64, shift, mask byte, err error) {
	if fields := int64(len(s)) * 8 / width; n < 0 || n >= fields {
		err = pgerr.New(pgerr.ArraySubscriptError, "index %d out of valid range, 0..%d", n, fields-1)
	}
	return n * width / 8, byte(n * width % 8), byte(1<<width - 1), err
}

func gettingBits(name string, position shape[int64], width int64) *Function {
	return partial2(name, bytea, position, integer, func(s string, n int64) (int64, error) {
		i, shift, mask, err := bitField(s, n, width)
		if err != nil {
			return 0, err
		}
		return int64(s[i] >> shift & mask), nil
	})
}

func settingBits(name string, position shape[int64], width int64) *Function {
	return ternary(name, bytea, position, integer, bytea, func(c *call, s string, n, value int64) (string, error) {
		i, shift, mask, err := bitField(s, n, width)
		if err != nil {
			return "", err
		}
		if width == 1 && value&^1 != 0 {
			return "", pgerr.New(pgerr.InvalidParameterValue, "new bit must be 0 or 1")
		}
		c.buf = append(c.buf[:0], s...)
		c.buf[i] = s[i]&^(mask<<shift) | byte(value)<<shift
		return vector.Borrow(c.buf), nil
	})
}

func md5Hex(c *call, s string) (string, error) {
	sum := md5.Sum(vector.BytesOf(s))
	c.buf = hex.AppendEncode(c.buf[:0], sum[:])
	return vector.Borrow(c.buf), nil
}

func digest(name string, newHash func() hash.Hash) *Function {
	return define(name, types.Bytea, kinds(types.Bytea), func(args []types.Type, result types.Type) Kernel {
		h := newHash()
		return unary(name, bytea, bytea, func(c *call, s string) (string, error) {
			h.Reset()
			h.Write(vector.BytesOf(s))
			c.buf = h.Sum(c.buf[:0])
			return vector.Borrow(c.buf), nil
		}).New(args, result)
	}).infallible()
}

// byteaCasts convert between integers and their big-endian bytes.
func byteaCasts() (all []declaredCast) {
	for _, kind := range integerKinds {
		t := types.Of(kind)
		all = append(all,
			declaredCast{Explicit, unary("", intShape(kind), bytea, func(c *call, i int64) (string, error) {
				c.buf = types.AppendBinary(c.buf[:0], types.IntValue(i), t)
				return vector.Borrow(c.buf), nil
			}).infallible()},
			declaredCast{Explicit, unary("", bytea, intShape(kind), func(c *call, s string) (int64, error) {
				missing := int(t.Size()) - len(s)
				if missing < 0 {
					return 0, outOfRange(kind)
				}
				c.buf = append(append(c.buf[:0], make([]byte, missing)...), s...)
				v, err := types.ParseBinary(c.buf, t)
				return v.Int(), err
			})},
		)
	}
	return all
}
