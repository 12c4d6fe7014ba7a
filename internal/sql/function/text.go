package function

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// maxTextBytes limits a text that a function builds, since it is built on the
// heap before it counts against the statement's memory.
const maxTextBytes = 64 << 20

var errTextTooLong error = pgerr.New(pgerr.ProgramLimitExceeded, "requested length too large").
	WithDetail("A function's result may have up to %d bytes.", maxTextBytes)

func textFunctions() []*Function {
	char := textShape(types.Char)
	return []*Function{
		binary("||", text, text, text, func(c *call, a, b string) (string, error) { return c.join(a, b) }).tryFirst(joiningLoop),
		concatenation("concat", kinds(types.Unknown)),
		concatenation("concat_ws", kinds(types.Text, types.Unknown)),
		total("length", text, integer, length),
		total("length", char, integer, func(s string) int64 { return length(types.TruncateText(s, types.Unpadded)) }),
		total("octet_length", text, integer, func(s string) int64 { return int64(len(s)) }),
		unary("octet_length", char, integer, func(c *call, s string) (int64, error) {
			return int64(len(s) + types.Padding(vector.BytesOf(s), c.argTypes[0])), nil
		}).infallible(),
		total("bit_length", text, integer, func(s string) int64 { return 8 * int64(len(s)) }),
		total("hashtext", text, integer, hashText),
		countingNulls("num_nulls", true), countingNulls("num_nonnulls", false),
		total2("position", text, text, integer, func(s, part string) int64 {
			if i := kernel.Index(s, part); i >= 0 {
				return length(s[:i]) + 1
			}
			return 0
		}),
		total2("starts_with", text, text, boolean, strings.HasPrefix), total2("^@", text, text, boolean, strings.HasPrefix),
		ternary("replace", text, text, text, text, replace),
		binary("repeat", text, integer, text, repeat),
		padding("lpad", true), withSpaces(padding("lpad", true)),
		padding("rpad", false), withSpaces(padding("rpad", false)),
		rowwise("overlay", kinds(types.Text, types.Text, types.Int4), text, overlay),
		rowwise("overlay", kinds(types.Text, types.Text, types.Int4, types.Int4), text, overlay),
		unary("reverse", text, text, reverse).infallible(),
		total("ascii", text, integer, func(s string) int64 {
			r, size := utf8.DecodeRuneInString(s)
			return int64(r) * int64(min(size, 1))
		}),
		unary("chr", integer, text, chr),
		unary("md5", text, text, md5Hex).infallible(),
	}
}

func length(s string) int64 { return int64(kernel.Characters(s)) }

func countingNulls(name string, null bool) *Function {
	return rowwise(name, kinds(types.Unknown), integer, func(c *call) (n int64, _ error) {
		for _, arg := range c.args {
			n += types.BoolValue(arg.IsNull(c.row) == null).Int()
		}
		return n, nil
	}).variadic().seeingNulls().infallible()
}

// begin starts a text result that will have size bytes.
func (c *call) begin(size int64) error {
	if size > maxTextBytes {
		return errTextTooLong
	}
	c.buf = slices.Grow(c.buf[:0], int(size))
	return nil
}

func (c *call) join(parts ...string) (string, error) {
	var size int64
	for _, part := range parts {
		size += int64(len(part))
	}
	if err := c.begin(size); err != nil {
		return "", err
	}
	for _, part := range parts {
		c.buf = append(c.buf, part...)
	}
	return vector.Borrow(c.buf), nil
}

// concatenation joins the text forms of the arguments that are not NULL. If
// there are two kinds of argument, the first is what goes between them.
func concatenation(name string, args []types.Kind) *Function {
	first := len(args) - 1
	f := rowwise(name, args, text, func(c *call) (string, error) {
		if first > 0 && c.args[0].IsNull(c.row) {
			return "", errNull
		}
		c.buf = c.buf[:0]
		separator := ""
		for i, arg := range c.args[first:] {
			if arg.IsNull(c.row) {
				continue
			}
			t := c.argTypes[first+i]
			if c.buf = append(c.buf, separator...); t.Class() == types.TextClass {
				c.buf = types.AppendBytes(c.buf, arg.Text(c.row), t, c.env.Zone)
			} else {
				c.buf = types.AppendText(c.buf, arg.Value(c.row), t, c.env.Zone)
			}
			if len(c.buf) > maxTextBytes {
				return "", errTextTooLong
			}
			if first > 0 {
				separator = c.args[0].Text(c.row)
			}
		}
		return vector.Borrow(c.buf), nil
	}).stable()
	f.Variadic, f.SeesNulls = true, true
	return f
}

func replace(c *call, s, from, to string) (string, error) {
	at := kernel.Index(s, from)
	if at < 0 || from == "" {
		return s, nil
	}
	for c.buf = c.buf[:0]; at >= 0; at = kernel.Index(s, from) {
		if c.spend(1); len(c.buf)+at+len(to) > maxTextBytes {
			return "", errTextTooLong
		}
		c.buf, s = append(append(c.buf, s[:at]...), to...), s[at+len(from):]
	}
	if len(c.buf)+len(s) > maxTextBytes {
		return "", errTextTooLong
	}
	c.buf = append(c.buf, s...)
	return vector.Borrow(c.buf), nil
}

func appendRepeated(dst []byte, s string, times int64) []byte {
	start, end := len(dst), len(dst)+len(s)*int(max(times, 0))
	if end > start {
		dst = append(dst, s...)
	}
	for len(dst) < end {
		dst = append(dst, dst[start:][:min(len(dst)-start, end-len(dst))]...)
	}
	return dst
}

func repeat(c *call, s string, times int64) (string, error) {
	if err := c.begin(int64(len(s)) * max(times, 0)); err != nil {
		return "", err
	}
	c.buf = appendRepeated(c.buf, s, times)
	return vector.Borrow(c.buf), nil
}

func padding(name string, left bool) *Function {
	return ternary(name, text, integer, text, text, func(c *call, s string, width int64, fill string) (string, error) {
		s = s[:types.CharOffset(s, int(width))]
		missing, period := width-length(s), length(fill)
		if missing <= 0 || fill == "" {
			return s, nil
		}
		rest := fill[:types.CharOffset(fill, int(missing%period))]
		if err := c.begin(int64(len(s)+len(rest)) + missing/period*int64(len(fill))); err != nil {
			return "", err
		}
		before, after := s, ""
		if left {
			before, after = "", s
		}
		c.buf = appendRepeated(append(c.buf, before...), fill, missing/period)
		c.buf = append(append(c.buf, rest...), after...)
		return vector.Borrow(c.buf), nil
	})
}

// withSpaces returns the overload of f whose last argument is left out and is a space.
func withSpaces(f *Function) *Function { return withDefault(f, types.TextValue(" ")) }

func overlay(c *call) (string, error) {
	s, insert, start := c.args[0].Text(c.row), c.args[1].Text(c.row), c.args[2].Int(c.row)
	count := length(insert)
	if len(c.args) > 3 {
		count = c.args[3].Int(c.row)
	}
	switch {
	case start < 1:
		return "", errNegativeLength
	case start+count > math.MaxInt32:
		return "", outOfRange(types.Int4)
	}
	return c.join(s[:types.CharOffset(s, int(start-1))], insert, s[types.CharOffset(s, int(start+count-1)):])
}

func reverse(c *call, s string) (string, error) {
	for c.buf = c.buf[:0]; s != ""; {
		if last := len(s) - 1; s[last] < utf8.RuneSelf {
			c.buf, s = append(c.buf, s[last]), s[:last]
			continue
		}
		c.spend(1)
		_, size := utf8.DecodeLastRuneInString(s)
		c.buf, s = append(c.buf, s[len(s)-size:]...), s[:len(s)-size]
	}
	return vector.Borrow(c.buf), nil
}

func chr(c *call, code int64) (string, error) {
	switch {
	case code < 0:
		return "", pgerr.New(pgerr.InvalidParameterValue, "character number must be positive")
	case code == 0:
		return "", pgerr.New(pgerr.ProgramLimitExceeded, "null character not permitted")
	case code > utf8.MaxRune:
		return "", pgerr.New(pgerr.ProgramLimitExceeded, "requested character too large for encoding: %d", code)
	case !utf8.ValidRune(rune(code)):
		return "", pgerr.New(pgerr.ProgramLimitExceeded, "requested character not valid for encoding: %d", code)
	}
	c.buf = utf8.AppendRune(c.buf[:0], rune(code))
	return vector.Borrow(c.buf), nil
}
