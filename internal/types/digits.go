package types

import (
	"encoding/binary"
	"math/bits"
)

// wordDigits is how many digits are worked out at once, as the bytes of a word.
const wordDigits = 8

// digitPairs has the two digits of each number below a hundred.
var digitPairs = func() (pairs [100][2]byte) {
	for n := range pairs {
		pairs[n] = [2]byte{byte('0' + n/10), byte('0' + n%10)}
	}
	return pairs
}()

// AppendInt appends n in decimal. Like all that write digits here, it may
// overwrite the spare capacity of dst.
func AppendInt(dst []byte, n int64) []byte {
	if n < 0 {
		return appendDigits(append(dst, '-'), -uint64(n), 1)
	}
	return appendDigits(dst, uint64(n), 1)
}

// appendDigits appends n with at least width digits, and at least one.
func appendDigits(dst []byte, n uint64, width int) []byte {
	if n >= 1e8 || width > wordDigits {
		dst, n, width = appendDigits(dst, n/1e8, width-wordDigits), n%1e8, wordDigits
	}
	digits := spreadDigits(n)
	zeros := min(bits.TrailingZeros64(digits)/8, wordDigits-max(width, 1))
	dst = binary.LittleEndian.AppendUint64(dst, (digits|0x3030303030303030)>>(8*zeros&63))
	return dst[:len(dst)-zeros]
}

// spreadDigits gives each of the eight digits of n a byte, the first the lowest.
// Each step halves all groups, and divides by multiplying.
func spreadDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	upper := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := upper | (fours-100*upper)<<16
	upper = twos * 103 >> 10 & 0x000f000f000f000f
	return upper | (twos-10*upper)<<8
}
