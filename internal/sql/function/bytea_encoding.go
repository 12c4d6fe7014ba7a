package function

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func encodingFunctions() []*Function {
	name := textShape(types.Name)
	return []*Function{
		binary("encode", bytea, text, text, recoding(func(f byteFormat) recoder { return f.encode })),
		binary("decode", text, text, bytea, recoding(func(f byteFormat) recoder { return f.decode })),
		binary("convert_to", text, name, bytea, convertTo).stable(),
		binary("convert_from", bytea, name, text, convertFrom).stable(),
	}
}

// A recoder appends s in another form.
type recoder func(dst []byte, s string) ([]byte, error)

// byteFormat is a way to write bytes as text.
type byteFormat struct{ encode, decode recoder }

var byteFormats = map[string]byteFormat{
	"hex":    {func(dst []byte, s string) ([]byte, error) { return hex.AppendEncode(dst, vector.BytesOf(s)), nil }, types.AppendUnhexed},
	"base64": {appendBase64, appendUnbase64},
	"escape": {appendByteEscapes, types.AppendUnescaped},
}

func recoding(direction func(byteFormat) recoder) func(*call, string, string) (string, error) {
	return func(c *call, s, name string) (_ string, err error) {
		format, ok := byteFormats[strings.ToLower(name)]
		switch {
		case !ok:
			return "", pgerr.New(pgerr.InvalidParameterValue, `unrecognized encoding: "%s"`, name)
		case len(s) > maxTextBytes:
			return "", errTextTooLong
		}
		c.buf, err = direction(format)(c.buf[:0], s)
		return vector.Borrow(c.buf), err
	}
}

func appendBase64(dst []byte, s string) ([]byte, error) {
	const lineBytes = 57
	for ; len(s) >= lineBytes; s = s[lineBytes:] {
		dst = append(base64.StdEncoding.AppendEncode(dst, vector.BytesOf(s[:lineBytes])), '\n')
	}
	return base64.StdEncoding.AppendEncode(dst, vector.BytesOf(s)), nil
}

var withoutBlanks = strings.NewReplacer(" ", "", "\t", "")

func appendUnbase64(dst []byte, s string) ([]byte, error) {
	dst, err := base64.StdEncoding.AppendDecode(dst, vector.BytesOf(withoutBlanks.Replace(s)))
	if err != nil {
		return dst, pgerr.New(pgerr.InvalidParameterValue, "invalid base64 sequence").
			WithHint("Input data is missing padding, is truncated, or is otherwise corrupted.")
	}
	return dst, nil
}

func appendByteEscapes(dst []byte, s string) ([]byte, error) {
	for _, b := range []byte(s) {
		switch {
		case b == 0 || b >= utf8.RuneSelf:
			dst = append(dst, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
		case b == '\\':
			dst = append(dst, b, b)
		default:
			dst = append(dst, b)
		}
	}
	return dst, nil
}

// isLatin1 reports whether an encoding is that, and not one that leaves UTF-8 as it is.
func isLatin1(encoding string) (bool, error) {
	is := func(name string) bool { return strings.EqualFold(encoding, name) }
	switch {
	case is("utf8") || is("utf-8") || is("unicode") || is("sql_ascii"):
		return false, nil
	case is("latin1") || is("iso-8859-1") || is("iso_8859_1"):
		return true, nil
	}
	return false, pgerr.Unsupported(`the encoding "` + encoding + `"`)
}

func convertTo(c *call, s, encoding string) (string, error) {
	if latin1, err := isLatin1(encoding); !latin1 {
		return s, err
	}
	c.buf = c.buf[:0]
	for _, r := range s {
		if c.buf = append(c.buf, byte(r)); r > 0xff {
			return "", pgerr.New(pgerr.UntranslatableCharacter,
				`character with byte sequence % #x in encoding "UTF8" has no equivalent in encoding "LATIN1"`, string(r))
		}
	}
	return vector.Borrow(c.buf), nil
}

func convertFrom(c *call, s, encoding string) (string, error) {
	latin1, err := isLatin1(encoding)
	if err != nil {
		return "", err
	}
	if latin1 {
		c.buf = c.buf[:0]
		for _, b := range []byte(s) {
			c.buf = utf8.AppendRune(c.buf, rune(b))
		}
		s = vector.Borrow(c.buf)
	}
	return s, types.CheckText(s)
}
