package cli

import (
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// visible spells out each character that a terminal would obey instead of show.
func visible(text string) string { return spellOut(text, "") }

// visibleLines is visible for text that is laid out with newlines and tabs.
func visibleLines(text string) string { return spellOut(text, "\n\t") }

func spellOut(text, kept string) string {
	hidden := func(r rune) bool {
		control := unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
		return control && !strings.ContainsRune(kept, r)
	}
	if !strings.ContainsFunc(text, hidden) && utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if hidden(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// visibleWriter guards a terminal. Each write must hold whole characters.
type visibleWriter struct{ out io.Writer }

func (w visibleWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.out, visibleLines(string(p)))
	return len(p), err
}

// displayWidth returns the columns that visible text takes on a terminal.
func displayWidth(text string) (columns int) {
	for _, r := range text {
		if r < utf8.RuneSelf {
			columns++
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns += 2
		} else if !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
			columns++
		}
	}
	return columns
}
