//go:build !purego

package kernel

import "unsafe"

// takesText reports whether the twins take a text of n bytes.
func takesText(n int) bool { return n >= 32 && fastWords(wordRows) > 0 }

func fastFindEnds(text, part string) (at int, done bool) {
	last := len(part) - 1
	if !takesText(len(text) - last) {
		return 0, false
	}
	return findEnds(unsafe.StringData(text), unsafe.StringData(text[last:]), len(text)-last, uint64(part[0]), uint64(part[last])), true
}

func fastContinuations(text string) (count int, done bool) {
	if !takesText(len(text)) {
		return 0, false
	}
	return continuations(unsafe.StringData(text), len(text)), true
}

func fastFlipLetters(dst []byte, text string, first byte) (ascii, done bool) {
	if !takesText(len(text)) {
		return false, false
	}
	return flipLetters(&dst[0], unsafe.StringData(text), len(text), uint64(first)) == 0, true
}
