package function

import (
	"iter"
	"strings"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func arrayTexts() (all []*Function) {
	for _, texts := range [][]types.Kind{kinds(types.Text), kinds(types.Text, types.Text)} {
		all = append(all,
			rowwise("array_to_string", append(kinds(types.AnyArray), texts...), text, arrayToString).seeingNulls().stable(),
			rowwise("string_to_array", append(kinds(types.Text), texts...), textShape(types.Text.Array()), stringToArray).seeingNulls(),
			rowsOf("string_to_table", append(kinds(types.Text), texts...), types.Text, func(c *call, out []*vector.Vector) error {
				for piece := range c.pieces() {
					out[0].AppendValue(piece)
				}
				return nil
			}).seeingNulls(),
		)
	}
	return all
}

// nullText returns the text that stands for NULL, or NULL if there is none.
func (c *call) nullText() types.Value {
	if len(c.args) < 3 {
		return types.Value{}
	}
	return c.args[2].Value(c.row)
}

func arrayToString(c *call) (string, error) {
	if c.args[0].IsNull(c.row) || c.args[1].IsNull(c.row) {
		return "", errNull
	}
	null, between := c.nullText(), ""
	c.buf = c.buf[:0]
	for _, v := range c.array(0).All() {
		switch c.spend(stepsPerLookup); {
		case !v.IsNull():
			c.buf = types.AppendText(append(c.buf, between...), v, c.argTypes[0].Elem(), c.env.Zone)
		case null.IsNull():
			continue
		default:
			c.buf = append(append(c.buf, between...), null.Text()...)
		}
		if between = c.args[1].Text(c.row); len(c.buf) > maxTextBytes {
			return "", errTextTooLong
		}
	}
	return vector.Borrow(c.buf), nil
}

// pieces yields the first argument as the second splits it: into characters if
// that is NULL, and not at all if it is empty.
func (c *call) pieces() iter.Seq[types.Value] {
	return func(yield func(types.Value) bool) {
		s, delimiter, null := c.args[0].Value(c.row).Text(), c.args[1].Value(c.row), c.nullText()
		for more := s != ""; more; {
			c.spend(stepsPerLookup)
			var piece string
			switch {
			case delimiter.IsNull():
				piece = s[:types.CharOffset(s, 1)]
				s = s[len(piece):]
				more = s != ""
			case delimiter.Text() == "":
				piece, more = s, false
			default:
				piece, s, more = strings.Cut(s, delimiter.Text())
			}
			v := types.TextValue(piece)
			if v == null {
				v = types.Value{}
			}
			if !yield(v) {
				return
			}
		}
	}
}

func stringToArray(c *call) (string, error) {
	if c.args[0].IsNull(c.row) {
		return "", errNull
	}
	c.build.Reset(types.Text)
	for piece := range c.pieces() {
		c.build.Append(piece)
	}
	return c.finish()
}
