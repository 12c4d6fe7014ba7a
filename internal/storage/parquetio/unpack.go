package parquetio

import (
	"encoding/binary"

	"github.com/parquet-go/bitpack"

	"github.com/terrace/terrace/internal/kernel"
)

// This file decodes Parquet's packed integers. Each function fills its
// destination exactly or reports failure, and needs padding after its source.

// padding is the capacity that follows a page's bytes, for reading whole words.
const padding = 2 * bitpack.PaddingInt64

// cut splits off the first n bytes, if there are that many.
func cut(b []byte, n int) (front, rest []byte, ok bool) {
	if n < 0 || n > len(b) {
		return nil, nil, false
	}
	return b[:n], b[n:], true
}

// cutCounted splits off some bytes that follow their count.
func cutCounted(b []byte) (front, rest []byte, ok bool) {
	if len(b) < 4 {
		return nil, nil, false
	}
	return cut(b[4:], int(binary.LittleEndian.Uint32(b)))
}

func fill[T any](dst []T, value T) {
	const head = 16
	for i := range min(head, len(dst)) {
		dst[i] = value
	}
	for done := head; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

// decodeRuns decodes the hybrid of repeated and bit-packed runs.
func decodeRuns[T int8 | int32](dst []T, src []byte, width uint, unpack func(dst []T, src []byte, width uint)) bool {
	if width == 0 {
		clear(dst)
		return true
	}
	for len(dst) > 0 {
		header, size := binary.Uvarint(src)
		if size <= 0 || header>>32 != 0 {
			return false
		}
		src = src[size:]
		count := int(header >> 1)
		if header&1 == 1 {
			// The last run may lack the bytes that would pad it.
			count = min(8*count, len(dst))
			packed, rest, ok := cut(src, bitpack.ByteCount(uint(count)*width))
			if src = rest; !ok {
				return false
			}
			unpack(dst[:count], packed, width)
		} else {
			stored, rest, ok := cut(src, bitpack.ByteCount(width))
			if src = rest; !ok {
				return false
			}
			value := uint64(binary.LittleEndian.Uint32(stored[:4])) & (1<<(8*len(stored)) - 1)
			if value>>width != 0 {
				return false
			}
			count = min(count, len(dst))
			fill(dst[:count], T(value))
		}
		dst = dst[count:]
	}
	return true
}

// unpackSmall unpacks values of at most seven bits.
func unpackSmall(dst []int8, src []byte, width uint) {
	mask := uint64(1)<<width - 1
	src = src[:cap(src)]
	for ; len(dst) > 0; src = src[width:] {
		word, eight := binary.LittleEndian.Uint64(src), dst[:min(8, len(dst))]
		for i := range eight {
			eight[i], word = int8(word&mask), word>>(width&63)
		}
		dst = dst[len(eight):]
	}
}

// decodeCodes decodes positions in a dictionary that has so many entries.
func decodeCodes(dst []int32, src []byte, entries int) bool {
	if len(src) == 0 || src[0] > 32 || !decodeRuns(dst, src[1:], uint(src[0]), bitpack.Unpack[int32]) {
		return false
	}
	lo, hi := kernel.MinMax(dst)
	return lo >= 0 && int(hi) < entries
}

// varints reads numbers off some bytes, and remembers a failure.
type varints struct {
	rest   []byte
	failed bool
}

func (v *varints) unsigned() uint64 {
	n, size := binary.Uvarint(v.rest)
	v.rest, v.failed = v.rest[max(size, 0):], v.failed || size <= 0
	return n
}

func (v *varints) signed() int64 {
	n := v.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

func (v *varints) bytes(n int) []byte {
	front, rest, ok := cut(v.rest, n)
	v.rest, v.failed = rest, v.failed || !ok
	return front
}

// decodeDeltas decodes DELTA_BINARY_PACKED into dst, which is not empty, and returns
// what follows. Sums wrap, so 32-bit values are right in their low half.
func decodeDeltas(dst []int64, src []byte) (rest []byte, ok bool) {
	const maxBlock = 1 << 24
	in := varints{rest: src}
	block, miniblocks, count, last := in.unsigned(), in.unsigned(), in.unsigned(), in.signed()
	if count != uint64(len(dst)) || block == 0 || block > maxBlock || miniblocks == 0 || miniblocks > block || block%(8*miniblocks) != 0 {
		return nil, false
	}
	size := int(block / miniblocks)
	for dst[0], dst = last, dst[1:]; len(dst) > 0 && !in.failed; {
		least, widths := in.signed(), in.bytes(int(miniblocks))
		for ; len(widths) > 0 && len(dst) > 0; widths = widths[1:] {
			width, values := uint(widths[0]), dst[:min(size, len(dst))]
			switch packed := in.bytes(size / 8 * int(width)); {
			case in.failed || width > 64:
				return nil, false
			case width == 0:
				clear(values)
			default:
				bitpack.Unpack(values, packed, width)
			}
			for i, delta := range values {
				last += delta + least
				values[i] = last
			}
			dst = dst[len(values):]
		}
	}
	return in.rest, !in.failed
}
