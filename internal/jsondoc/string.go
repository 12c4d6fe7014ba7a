package jsondoc

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
)

// The characters that have a short escape, and the letters of those escapes.
const (
	shortEscaped = "\"\\\b\f\n\r\t/"
	shortEscapes = `"\bfnrt/`
)

// AppendString appends text as a JSON string in normal form.
func AppendString[T string | []byte](dst []byte, text T) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	plain := 0
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, plain = append(append(dst, text[plain:i]...), '\\'), i+1
		if short := strings.IndexByte(shortEscaped, c); short >= 0 {
			dst = append(dst, shortEscapes[short])
		} else {
			dst = append(dst, 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, text[plain:]...), '"')
}

// Plain returns the text of a JSON string, if it has no escape.
func Plain(quoted string) (string, bool) {
	text := quoted[1:max(len(quoted)-1, 1)]
	return text, strings.IndexByte(text, '\\') < 0
}

// AppendUnquoted appends the text of a JSON string. It fails for an escape that
// stands for no character of text, which normal form never has.
func AppendUnquoted(dst []byte, quoted string) ([]byte, error) {
	rest, _ := Plain(quoted)
	for {
		before, after, found := strings.Cut(rest, `\`)
		if dst = append(dst, before...); !found {
			return dst, nil
		}
		if short := strings.IndexByte(shortEscapes, after[0]); short >= 0 {
			dst, rest = append(dst, shortEscaped[short]), after[1:]
			continue
		}
		r, size, err := decodeEscape(rest[len(before):])
		if err != nil {
			return dst, err
		}
		dst, rest = utf8.AppendRune(dst, r), rest[len(before)+size:]
	}
}

const escapeBytes = len(`\u0000`)

// decodeEscape reads the \u escape, or the pair of them, that text starts with.
func decodeEscape(text string) (r rune, size int, err error) {
	switch r = codeUnit(text); {
	case r == 0:
		return 0, 0, pgerr.New(pgerr.UntranslatableCharacter, "unsupported Unicode escape sequence").
			WithDetail(`\u0000 cannot be converted to text.`)
	case !utf16.IsSurrogate(r):
		return r, escapeBytes, nil
	}
	if r = utf16.DecodeRune(r, codeUnit(text[escapeBytes:])); r == utf8.RuneError {
		return 0, 0, invalid("Unicode low surrogate must follow a high surrogate.")
	}
	return r, 2 * escapeBytes, nil
}

// codeUnit returns zero unless text starts with a \u escape.
func codeUnit(text string) rune {
	if !strings.HasPrefix(text, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(text[2:escapeBytes], 16, 16)
	return rune(unit)
}

// StringIs reports whether a JSON string stands for text.
func StringIs(quoted, text string) bool {
	if len(quoted) < len(text)+2 || text != "" && quoted[1] != text[0] && quoted[1] != '\\' {
		return false
	}
	if plain, ok := Plain(quoted); ok {
		return plain == text
	}
	var room [64]byte
	unquoted, err := AppendUnquoted(room[:0], quoted)
	return err == nil && string(unquoted) == text
}
