package terminal

import (
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Visible spells out each character that a terminal would obey instead of show.
func Visible(text string) string { return spellOut(text, "") }

// VisibleLines is Visible for text that is laid out with newlines and tabs.
func VisibleLines(text string) string { return spellOut(text, "\n\t") }

// AppendVisible appends what Visible returns, and returns its Width too.
func AppendVisible(to, text []byte) ([]byte, int) {
	for _, c := range text {
		if c < ' ' || c > '~' {
			shown := Visible(string(text))
			return append(to, shown...), Width(shown)
		}
	}
	return append(to, text...), len(text)
}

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

// Guard returns a writer that passes VisibleLines on. Each write must hold whole characters.
func Guard(out io.Writer) io.Writer { return visibleWriter{out} }

type visibleWriter struct{ out io.Writer }

func (w visibleWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.out, VisibleLines(string(p)))
	return len(p), err
}

// Width returns the columns that visible text takes on a terminal.
func Width(text string) (columns int) {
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
