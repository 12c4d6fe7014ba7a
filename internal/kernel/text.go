package kernel

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const eachByte, highBits = 0x0101010101010101, 0x8080808080808080

func wordAt(text string, at int) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text), len(text))[at:])
}

// Index is strings.Index. It looks for both ends of the part at once, and so is not
// slowed by one that begins with a common letter.
func Index(text, part string) int {
	if len(part) == 1 {
		return strings.IndexByte(text, part[0])
	}
	from := 0
	// The limit on false starts keeps the cost linear.
	for misses := 0; part != "" && misses*len(part) <= 256+from; misses++ {
		at, done := fastFindEnds(text[from:], part)
		if !done {
			break
		}
		if at < 0 {
			return -1
		}
		if from += at; text[from:from+len(part)] == part {
			return from
		}
		from++
	}
	if at := strings.Index(text[from:], part); at >= 0 {
		return from + at
	}
	return -1
}

// Characters counts the bytes of UTF-8 that do not continue a character.
func Characters(text string) int {
	n, at := len(text), 0
	if count, done := fastContinuations(text); done {
		return n - count
	}
	for ; at+8 <= len(text); at += 8 {
		word := wordAt(text, at)
		n -= bits.OnesCount64(word &^ (word << 1) & highBits)
	}
	for ; at < len(text); at++ {
		n -= int(bit(!utf8.RuneStart(text[at])))
	}
	return n
}

// LeadingASCII returns how many bytes a text has before any that is not ASCII.
func LeadingASCII(text string) int {
	at := 0
	for at+8 <= len(text) && wordAt(text, at)&highBits == 0 {
		at += 8
	}
	for at < len(text) && text[at] < utf8.RuneSelf {
		at++
	}
	return at
}

// FlipLetters copies a text to dst, with the case changed of the 26 letters of ASCII
// from first on. It reports whether all of the text is ASCII.
func FlipLetters(dst []byte, text string, first byte) bool {
	if ascii, done := fastFlipLetters(dst[:len(text)], text, first); done {
		return ascii
	}
	var all uint64
	flip := func(word uint64) uint64 {
		all |= word
		low := word &^ highBits
		return word ^ (low+uint64(0x80-first)*eachByte)&^(low+uint64(0x80-26-first)*eachByte)&^word&highBits>>2
	}
	if len(text) < 8 {
		for at := range len(text) {
			dst[at] = byte(flip(uint64(text[at])))
		}
	}
	for at := 0; len(text) >= 8 && at < len(text); at += 8 {
		at := min(at, len(text)-8)
		binary.LittleEndian.PutUint64(dst[at:], flip(wordAt(text, at)))
	}
	return all&highBits == 0
}
