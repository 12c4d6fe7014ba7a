package function

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func quoteFunctions() []*Function {
	all := []*Function{total("quote_ident", text, text, parse.Quote)}
	for _, f := range optional(1, rowwise("format", kinds(types.Text, types.Unknown), text, format).stable()) {
		f.Variadic, f.SeesNulls = len(f.Args) > 1, true
		all = append(all, f)
	}
	for _, kind := range kinds(types.Text, types.AnyElement) {
		literal := rowwise("quote_literal", kinds(kind), text, func(c *call) (string, error) {
			if c.args[0].IsNull(c.row) {
				return "NULL", nil
			}
			c.buf = appendLiteral(c.buf[:0], c.textForm(0))
			return vector.Borrow(c.buf), nil
		}).infallible()
		if kind != types.Text {
			literal.stable()
		}
		nullable := literal.named("quote_nullable")
		nullable.SeesNulls = true
		all = append(all, literal, nullable)
	}
	return all
}

// textForm returns that of an argument of any type, valid until the next call.
func (c *call) textForm(arg int) string {
	v, t := c.args[arg], c.argTypes[arg]
	if t.Class() == types.TextClass {
		c.form = types.AppendBytes(c.form[:0], v.Text(c.row), t, c.env.Zone)
	} else {
		c.form = types.AppendText(c.form[:0], v.Value(c.row), t, c.env.Zone)
	}
	return vector.Borrow(c.form)
}

func appendLiteral(dst []byte, s string) []byte {
	if strings.Contains(s, `\`) {
		dst = append(dst, 'E')
	}
	dst = append(dst, '\'')
	for i := range len(s) {
		if dst = append(dst, s[i]); s[i] == '\'' || s[i] == '\\' {
			dst = append(dst, s[i])
		}
	}
	return append(dst, '\'')
}

const percentHint = `For a single "%%" use "%%%%".`

var (
	errUnterminated error = pgerr.New(pgerr.InvalidParameterValue, "unterminated format() type specifier").WithHint(percentHint)
	errFewArguments error = pgerr.New(pgerr.InvalidParameterValue, "too few arguments for format()")
	errNumberRange  error = pgerr.New(pgerr.NumericValueOutOfRange, "number is out of range")
)

func format(c *call) (string, error) {
	if c.args[0].IsNull(c.row) {
		return "", errNull
	}
	c.buf = c.buf[:0]
	for rest, next := c.text(0), 1; ; {
		before, after, found := strings.Cut(rest, "%")
		if c.buf = append(c.buf, before...); !found {
			return vector.Borrow(c.buf), nil
		}
		if rest, found = strings.CutPrefix(after, "%"); found {
			c.buf = append(c.buf, '%')
			continue
		}
		s := specifier{rest: after}
		if err := s.read(); err != nil {
			return "", err
		}
		if err := s.write(c, &next); err != nil {
			return "", err
		}
		rest = s.rest
	}
}

// specifier is what follows a percent sign: %[position$][-][width | *[position$]]type.
type specifier struct {
	rest string
	// A position of zero stands for the next argument.
	position, width, widthPosition int
	left, starred                  bool
	verb                           rune
	err                            error
}

func (s *specifier) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// take passes over a character, which must not be the last.
func (s *specifier) take(prefix string) (ok bool) {
	if s.rest, ok = strings.CutPrefix(s.rest, prefix); s.rest == "" {
		s.fail(errUnterminated)
	}
	return ok
}

func (s *specifier) number() (n int, ok bool) {
	for ; s.rest != "" && '0' <= s.rest[0] && s.rest[0] <= '9'; s.take(s.rest[:1]) {
		if n, ok = n*10+int(s.rest[0]-'0'), true; n > math.MaxInt32 {
			s.fail(errNumberRange)
		}
	}
	return n, ok
}

// positioned takes the dollar sign that makes n a position.
func (s *specifier) positioned(n int) bool {
	if n == 0 && strings.HasPrefix(s.rest, "$") {
		s.fail(pgerr.New(pgerr.InvalidParameterValue, "format specifies argument 0, but arguments are numbered from 1"))
	}
	return s.take("$")
}

func (s *specifier) read() error {
	if n, ok := s.number(); ok && !s.positioned(n) {
		s.width = n
	} else {
		for s.position = n; s.take("-"); {
			s.left = true
		}
		if s.starred = s.take("*"); !s.starred {
			s.width, _ = s.number()
		} else if s.widthPosition, ok = s.number(); ok && !s.positioned(s.widthPosition) {
			s.fail(pgerr.New(pgerr.InvalidParameterValue, `width argument position must be ended by "$"`))
		}
	}
	verb, size := utf8.DecodeRuneInString(s.rest)
	if s.verb, s.rest = verb, s.rest[size:]; verb != 's' && verb != 'I' && verb != 'L' {
		s.fail(pgerr.New(pgerr.InvalidParameterValue, `unrecognized format() type specifier "%c"`, verb).WithHint(percentHint))
	}
	return s.err
}

// argument returns the index of the argument at a position, and moves next past it.
func (s *specifier) argument(c *call, position int, next *int) (int, error) {
	if position == 0 {
		position = *next
	}
	if *next = position + 1; position >= len(c.args) {
		return 0, errFewArguments
	}
	return position, nil
}

func (s *specifier) takeWidth(c *call, next *int) error {
	arg, err := s.argument(c, s.widthPosition, next)
	if err != nil || c.args[arg].IsNull(c.row) {
		return err
	}
	width, err := types.ParseInt(c.textForm(arg), types.Int4)
	if width == math.MinInt32 {
		return errNumberRange
	}
	s.width, s.left = int(max(width, -width)), s.left || width < 0
	return err
}

func (s *specifier) write(c *call, next *int) error {
	if s.starred {
		if err := s.takeWidth(c, next); err != nil {
			return err
		}
	}
	arg, err := s.argument(c, s.position, next)
	if err != nil {
		return err
	}
	start := len(c.buf)
	switch null := c.args[arg].IsNull(c.row); {
	case null && s.verb == 'I':
		return pgerr.New(pgerr.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	case null && s.verb == 'L':
		c.buf = append(c.buf, "NULL"...)
	case null:
	case s.verb == 'I':
		c.buf = append(c.buf, parse.Quote(c.textForm(arg))...)
	case s.verb == 'L':
		c.buf = appendLiteral(c.buf, c.textForm(arg))
	default:
		c.buf = append(c.buf, c.textForm(arg)...)
	}
	end, missing := len(c.buf), max(s.width-utf8.RuneCount(c.buf[start:]), 0)
	if end+missing > maxTextBytes {
		return errTextTooLong
	}
	if c.buf = appendRepeated(c.buf, " ", int64(missing)); !s.left && missing > 0 {
		copy(c.buf[start+missing:], c.buf[start:end])
		appendRepeated(c.buf[:start], " ", int64(missing))
	}
	return nil
}
