package function

import (
	"strings"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// extent is a range of bytes of a function's first argument.
type extent struct{ from, to int }

// sliceOf is the shape of a result that shares the bytes of the first argument.
func sliceOf(kind types.Kind) shape[extent] {
	return shape[extent]{
		kind: kind,
		begin: func(c *call, rows int) {
			vector.Make[vector.View](c.out, rows)
			c.out.ShareBytes(c.args[0].Bytes())
		},
		put: func(c *call, e extent) {
			vector.Data[vector.View](c.out)[c.row] = c.args[0].View(c.row).Cut(c.args[0].Bytes(), e.from, e.to)
		},
	}
}

var errNegativeLength error = pgerr.New(pgerr.SubstringError, "negative substring length not allowed")

func sliceFunctions() []*Function {
	slice := sliceOf(types.Text)
	all := []*Function{
		ternary("substring", text, integer, integer, slice, substring).failsBy(2),
		total2("substring", text, integer, slice, func(s string, start int64) extent {
			return extent{types.CharOffset(s, int(start-1)), len(s)}
		}),
		total2("left", text, integer, slice, func(s string, n int64) extent { return extent{0, splitPoint(s, n, n < 0)} }),
		total2("right", text, integer, slice, func(s string, n int64) extent { return extent{splitPoint(s, -n, n >= 0), len(s)} }),
		ternary("split_part", text, text, integer, slice, splitPart).failsBy(2),
	}
	for _, f := range []*Function{
		trimming("ltrim", true, false), trimming("rtrim", false, true), trimming("btrim", true, true),
	} {
		all = append(all, f, withSpaces(f))
	}
	return all
}

// maxScannedSet is the longest set of characters that is searched for each
// character trimmed. A longer one is indexed, which keeps the cost linear.
const maxScannedSet = 64

func trimming(name string, left, right bool) *Function {
	return binary(name, text, text, sliceOf(types.Text), func(c *call, s, set string) (extent, error) {
		return c.trim(s, set, left, right), nil
	}).infallible()
}

func (c *call) trim(s, set string, left, right bool) extent {
	trimLeft, trimRight := strings.TrimLeft, strings.TrimRight
	if len(set) > maxScannedSet || len(s) > stepsPerCheck {
		members := map[rune]bool{}
		for _, r := range set {
			c.spend(1)
			members[r] = true
		}
		has := func(r rune) bool {
			c.spend(1)
			return members[r]
		}
		trimLeft = func(s, _ string) string { return strings.TrimLeftFunc(s, has) }
		trimRight = func(s, _ string) string { return strings.TrimRightFunc(s, has) }
	}
	if right {
		s = trimRight(s, set)
	}
	if left {
		return extent{len(s) - len(trimLeft(s, set)), len(s)}
	}
	return extent{0, len(s)}
}

func substring(_ *call, s string, start, length int64) (extent, error) {
	if length < 0 {
		return extent{}, errNegativeLength
	}
	from := types.CharOffset(s, int(start-1))
	return extent{from, from + types.CharOffset(s[from:], int(length+min(start-1, 0)))}, nil
}

// splitPoint returns the offset n characters after the start or the end of s.
func splitPoint(s string, n int64, fromEnd bool) int {
	if fromEnd {
		n += length(s)
	}
	return types.CharOffset(s, int(n))
}

func splitPart(c *call, s, delimiter string, n int64) (extent, error) {
	switch {
	case n == 0:
		return extent{}, pgerr.New(pgerr.InvalidParameterValue, "field position must not be zero")
	case delimiter == "" && (n == 1 || n == -1):
		return extent{0, len(s)}, nil
	case delimiter == "":
		return extent{}, nil
	case n < 0:
		n += int64(strings.Count(s, delimiter)) + 2
	}
	for from := 0; n > 0; n-- {
		c.spend(1)
		size := kernel.Index(s[from:], delimiter)
		switch {
		case n == 1 && size < 0:
			return extent{from, len(s)}, nil
		case n == 1:
			return extent{from, from + size}, nil
		case size < 0:
			return extent{}, nil
		}
		from += size + len(delimiter)
	}
	return extent{}, nil
}
