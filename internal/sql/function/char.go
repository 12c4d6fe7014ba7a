package function

import (
	"slices"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var (
	padChar = unary("with padding", textShape(types.Char), textShape(types.Char), func(c *call, s string) (string, error) {
		return c.padded(s), nil
	}).infallible()
	padChars = eachElement(padChar, types.Char.Array(), types.Char.Array())
)

// Pad returns the function that makes a char(n), or each of an array, a char without a length.
func Pad(t types.Type) *Function {
	if t.Kind.IsArray() {
		return padChars
	}
	return padChar
}

// padded returns s, the first argument, with the spaces that its type implies.
func (c *call) padded(s string) string {
	c.buf = types.AppendPadding(append(c.buf[:0], s...), vector.BytesOf(s), c.argTypes[0])
	return vector.Borrow(c.buf)
}

// alignChars takes the lengths from the polymorphic chars among some arguments, unless all have one.
func (f *Function) alignChars(args []types.Type) {
	var chars []int
	for i, t := range args {
		if t.Kind.Elem() == types.Char && f.argKind(i).IsPolymorphic() {
			chars = append(chars, i)
		}
	}
	if slices.ContainsFunc(chars, func(i int) bool { return args[i].Mod != args[chars[0]].Mod }) {
		for _, i := range chars {
			args[i] = args[i].Plain()
		}
	}
}
