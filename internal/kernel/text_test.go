package kernel

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func randomText(r *rand.Rand, n int, alphabet string) string {
	letters := []rune(alphabet)
	text := make([]rune, n)
	for i := range text {
		text[i] = letters[r.IntN(len(letters))]
	}
	return string(text)
}

func TestIndex(t *testing.T) {
	eachTwin(t, func(t *testing.T, r *rand.Rand, n int) {
		for size := range 14 {
			part := randomText(r, size, "abé")
			for _, text := range []string{randomText(r, n, "abé"), strings.Repeat("-", n) + part, strings.Repeat("a", n)} {
				if got, want := Index(text, part), strings.Index(text, part); got != want {
					t.Fatalf("Index(%q, %q) = %d, want %d", text, part, got, want)
				}
			}
		}
	})
}

func TestCharactersAndLetters(t *testing.T) {
	eachTwin(t, func(t *testing.T, r *rand.Rand, n int) {
		ascii := randomText(r, n, "@AMZ[`amz{\x7f")
		for _, text := range []string{ascii, ascii + "é", randomText(r, n, "AZazÁÚáú€😀\u0080")} {
			if got, want := Characters(text), utf8.RuneCountInString(text); got != want {
				t.Fatalf("Characters(%q) = %d, want %d", text, got, want)
			}
			leading := len(text) - len(strings.TrimLeftFunc(text, func(c rune) bool { return c < utf8.RuneSelf }))
			if got := LeadingASCII(text); got != leading {
				t.Fatalf("LeadingASCII(%q) = %d, want %d", text, got, leading)
			}
			for _, first := range "Aa" {
				want := strings.Map(func(c rune) rune { return c ^ rune(bit(first <= c && c < first+26))<<5 }, text)
				got := make([]byte, len(text))
				if all := FlipLetters(got, text, byte(first)); string(got) != want || all != (leading == len(text)) {
					t.Fatalf("FlipLetters(%q, %c) = %q, %t", text, first, got, all)
				}
			}
		}
	})
}
