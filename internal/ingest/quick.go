package ingest

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The quick decoders read the usual forms of the usual types a word at a time.
// They report no error: types has the last word on whatever they decline.

const (
	// int64Digits is the most decimal digits that always fit an int64.
	int64Digits = 18
	// zeros turns a word's digits into their values, by exclusive or.
	zeros = ones * '0'
)

func isDigit(c byte) bool { return c-'0' <= 9 }

// notDigits sets the top bit of each byte that is above 9, and perhaps of some after it.
func notDigits(w uint64) uint64 { return (w + ones*(0x80-10) | w) & (ones << 7) }

// eightDigits returns the number whose digits are the bytes of w, the first one lowest.
func eightDigits(w uint64) int64 {
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(w * (10000<<32 + 1) >> 32)
}

// lastDigits returns the values of from one to eight bytes, after as many zeros as fill a word.
func lastDigits(data []byte, start, n uint32) uint64 {
	return (binary.LittleEndian.Uint64(data[start:int(start)+8:int(start)+8]) ^ zeros) << ((64 - 8*n) & 63)
}

// plainNumber reads a minus sign, if any, and up to int64Digits digits with or
// without a point. It returns how many follow the point, or -1 if it declines.
func plainNumber(data []byte, f field) (coefficient int64, fraction int) {
	if f.start == f.end {
		return 0, -1
	}
	var sign int64
	if data[f.start] == '-' {
		sign = -1
	}
	start := f.start - uint32(sign)
	n := f.end - start
	if n-1 >= 8 {
		coefficient, fraction = longNumber(data[start:f.end])
		return coefficient ^ sign - sign, fraction
	}
	w := lastDigits(data, start, n)
	if others := notDigits(w); others != 0 {
		point := bits.TrailingZeros64(others) & 56
		if others&(others-1) != 0 || byte(w>>point) != '.'^'0' || n == 1 {
			return 0, -1
		}
		whole := uint64(1)<<point - 1
		w, fraction = w&^(whole<<8|0xff)|w&whole<<8, 7-point/8
	}
	return eightDigits(w) ^ sign - sign, fraction
}

func longNumber(text []byte) (coefficient int64, fraction int) {
	digits := len(text)
	for i, c := range text {
		switch {
		case isDigit(c):
			coefficient = coefficient*10 + int64(c-'0')
		case c == '.' && digits == len(text):
			digits, fraction = digits-1, digits-1-i
		default:
			return 0, -1
		}
	}
	if digits == 0 || digits > int64Digits {
		return 0, -1
	}
	return coefficient, fraction
}

func (vs *values) quickIntegers(t types.Type) quickRun[int64] {
	switch {
	case t.Kind == types.Date:
		return vs.quickDates
	case (t.Kind == types.Timestamp || t.Kind == types.TimestampTZ) && t.Mod == 0:
		return vs.quickTimestamps(t.Kind == types.TimestampTZ)
	case !t.Kind.IsInteger():
		return nil
	}
	lo, hi := t.Kind.Range()
	return func(elements []int64, row int) int {
		for ; ; row++ {
			if row = vs.quickShort(elements, row, 0, hi); row == len(elements) {
				return row
			}
			f := vs.at(row)
			i, fraction := plainNumber(vs.data, f)
			if fraction != 0 || vs.data[f.end-1] == '.' || i < lo || i > hi {
				return row
			}
			elements[row] = i
		}
	}
}

// quickShort is a quickRun for the commonest numbers: of at most eight bytes, with
// no sign, with exactly scale digits after a point, and a coefficient up to most.
func (vs *values) quickShort(elements []int64, row, scale int, most int64) int {
	if scale > 7 {
		return row
	}
	// The masks are of the bytes before the point, and of the point itself.
	var whole, point uint64
	shortest := uint32(1)
	if scale > 0 {
		whole, point, shortest = 1<<(56-8*scale)-1, 0xff<<(56-8*scale), uint32(scale+1)
	}
	dot := point & (ones * ('.' ^ '0'))
	data, fields, stride := vs.data, vs.fields, vs.stride
	for at := row * stride; uint(row) < uint(len(elements)); row, at = row+1, at+stride {
		f := fields[at]
		n := f.end - f.start
		if n < shortest || n > 8 {
			break
		}
		w := lastDigits(data, f.start, n) ^ dot
		coefficient := eightDigits(w + w&whole*0xff)
		if notDigits(w)|w&point != 0 || coefficient > most {
			break
		}
		elements[row] = coefficient
	}
	return row
}

// quickFloats divides two doubles that are exact, so the quotient is rounded correctly.
func (vs *values) quickFloats(t types.Type) quickRun[float64] {
	if t.Kind != types.Float8 {
		return nil
	}
	return func(elements []float64, row int) int {
		for ; row < len(elements); row++ {
			f := vs.at(row)
			coefficient, fraction := plainNumber(vs.data, f)
			if fraction < 0 || max(coefficient, -coefficient) > 1<<53 || coefficient == 0 && vs.data[f.start] == '-' {
				break
			}
			elements[row] = float64(coefficient) / float64(types.Pow10[fraction])
		}
		return row
	}
}

// quickTexts takes the texts that their type leaves as they are.
func (vs *values) quickTexts(t types.Type) quickRun[vector.View] {
	longest, padded := uint32(math.MaxUint32), t.Kind == types.Char
	if length, ok := t.Length(); ok {
		longest = uint32(length)
	}
	return func(elements []vector.View, row int) int { return vs.quickViews(elements, row, longest, padded) }
}

func (vs *values) quickViews(elements []vector.View, row int, longest uint32, padded bool) int {
	data, fields, stride := vs.data, vs.fields, vs.stride
	for at := row * stride; uint(row) < uint(len(elements)); row, at = row+1, at+stride {
		f := fields[at]
		start, n := uint64(f.start), f.end-f.start
		if f.start == nullField.start || n > longest || padded && n > 0 && data[f.end-1] == ' ' {
			break
		}
		end := start + vector.InlineBytes
		elements[row] = vector.PaddedView((*[vector.InlineBytes]byte)(data[start:end:end]), uint64(n), start)
	}
	return row
}
