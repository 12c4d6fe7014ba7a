package function

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
)

// normalForm is one of Unicode's: a decomposition, and perhaps a composition after it.
type normalForm struct{ whole, decomposition norm.Form }

var normalForms = map[string]normalForm{
	"NFC": {norm.NFC, norm.NFD}, "NFD": {norm.NFD, norm.NFD}, "NFKC": {norm.NFKC, norm.NFKD}, "NFKD": {norm.NFKD, norm.NFKD},
}

func normalFormNamed(name string) (normalForm, error) {
	form, ok := normalForms[strings.ToUpper(name)]
	if !ok {
		return form, pgerr.New(pgerr.InvalidParameterValue, "invalid normalization form: %s", name)
	}
	return form, nil
}

func normalize(c *call, s, name string) (string, error) {
	form, err := normalFormNamed(name)
	for c.buf = c.buf[:0]; s != "" && err == nil; {
		if s = form.appendPiece(c, s); len(c.buf) > maxTextBytes {
			err = errTextTooLong
		}
	}
	return vector.Borrow(c.buf), err
}

func isNormalized(c *call, s, name string) (bool, error) {
	form, err := normalFormNamed(name)
	for s != "" && err == nil {
		c.buf = c.buf[:0]
		rest := form.appendPiece(c, s)
		if string(c.buf) != s[:len(s)-len(rest)] {
			return false, nil
		}
		s = rest
	}
	return true, err
}

// appendPiece adds a normalized start of s to c.buf, and returns the rest.
func (f normalForm) appendPiece(c *call, s string) string {
	end := min(len(s), stepsPerCheck)
	for ; end < len(s) && (!utf8.RuneStart(s[end]) || !f.whole.PropertiesString(s[end:]).BoundaryBefore()); end++ {
		c.spend(1)
	}
	c.spend(end)
	start := len(c.buf)
	// Package norm breaks a run of over 30 marks with a joiner, which changes the text.
	if end <= 2*stepsPerCheck {
		if c.buf = f.whole.AppendString(c.buf, s[:end]); !bytes.Contains(c.buf[start:], []byte(norm.GraphemeJoiner)) {
			return s[end:]
		}
	}
	letters := f.decompose(c, s[:end])
	if f.whole != f.decomposition {
		letters = compose(c, letters)
	}
	c.buf = c.buf[:start]
	for _, l := range letters {
		c.buf = utf8.AppendRune(c.buf, l.r)
	}
	return s[end:]
}

// letter is a character with its combining class, which is zero unless it is a mark.
type letter struct {
	r     rune
	class uint8
}

func (f normalForm) decompose(c *call, s string) (letters []letter) {
	for _, whole := range s {
		c.spend(stepsPerLookup)
		for _, r := range f.decomposition.String(string(whole)) {
			letters = append(letters, letter{r, norm.NFD.PropertiesString(string(r)).CCC()})
		}
	}
	for from := 0; from < len(letters); {
		to := from
		for to < len(letters) && letters[to].class != 0 {
			to++
		}
		slices.SortStableFunc(letters[from:to], func(a, b letter) int {
			c.spend(1)
			return cmp.Compare(a.class, b.class)
		})
		from = to + 1
	}
	return letters
}

// compose joins each letter to the last that is no mark, unless one between them blocks it.
func compose(c *call, letters []letter) []letter {
	kept, base := letters[:0], -1
	for _, l := range letters {
		c.spend(stepsPerLookup)
		if last := len(kept) - 1; base >= 0 && (base == last || kept[last].class < l.class) {
			if both := []rune(norm.NFC.String(string([]rune{kept[base].r, l.r}))); len(both) == 1 {
				kept[base].r = both[0]
				continue
			}
		}
		if l.class == 0 {
			base = len(kept)
		}
		kept = append(kept, l)
	}
	return kept
}
