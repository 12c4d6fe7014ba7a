package function

import (
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func identifierFunctions() []*Function {
	return optional(1, rowwise("parse_ident", kinds(types.Text, types.Bool), textShape(types.Text.Array()), parseIdent))
}

func parseIdent(c *call) (string, error) {
	const spaces = " \t\n\r\v\f"
	refuse := func(detail string) (string, error) {
		return "", pgerr.New(pgerr.InvalidParameterValue, `string is not a valid identifier: "%s"`, c.text(0)).WithDetail("%s", detail)
	}
	c.build.Reset(types.Text)
	for rest, dotted := c.text(0), true; dotted; {
		rest = strings.TrimLeft(rest, spaces)
		quoted, closed := strings.HasPrefix(rest, `"`), true
		if quoted {
			c.buf, rest, closed = cutQuoted(c.buf[:0], rest)
		} else {
			c.buf, rest = cutBareName(c.buf[:0], rest)
		}
		switch {
		case !closed:
			return refuse("String has unclosed double quotes.")
		case len(c.buf) > 0:
		case quoted:
			return refuse("Quoted identifier must not be empty.")
		case strings.HasPrefix(rest, "."):
			return refuse(`No valid identifier before ".".`)
		case c.build.Len() > 0:
			return refuse(`No valid identifier after ".".`)
		default:
			return refuse("")
		}
		c.build.Append(types.TextValue(vector.Borrow(c.buf)))
		if rest, dotted = strings.CutPrefix(strings.TrimLeft(rest, spaces), "."); !dotted && rest != "" && c.flag(1, true) {
			return refuse("")
		}
	}
	return c.finish()
}

func cutQuoted(dst []byte, s string) (name []byte, rest string, closed bool) {
	for {
		part, rest, closed := strings.Cut(s[1:], `"`)
		if dst = append(dst, part...); !strings.HasPrefix(rest, `"`) {
			return dst, rest, closed
		}
		dst, s = append(dst, '"'), rest
	}
}

func cutBareName(dst []byte, s string) (name []byte, rest string) {
	for ; s != ""; s = s[1:] {
		switch b := s[0]; {
		case 'a' <= b|0x20 && b|0x20 <= 'z':
			dst = append(dst, b|0x20)
		case b == '_' || b >= utf8.RuneSelf || len(dst) > 0 && (b == '$' || '0' <= b && b <= '9'):
			dst = append(dst, b)
		default:
			return dst, s
		}
	}
	return dst, s
}
