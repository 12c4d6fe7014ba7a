package function

import (
	"bytes"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Key returns the function that gives the keys of a type that has them: values
// whose class compares them as the type's own values compare.
func Key(t types.Type) *Function {
	if t.Kind == types.Enum {
		return enumKey
	}
	return bytesKey
}

var (
	enumKey = unary("sort_key", textShape(types.AnyEnum), integer, func(c *call, label string) (int64, error) {
		ordinal, _ := c.argTypes[0].Enum.Ordinal(label)
		return int64(ordinal), nil
	}).infallible()

	bytesKey = unary("sort_key", valueShape(types.Unknown), bytea, func(c *call, v types.Value) (string, error) {
		if v.IsNull() {
			return "", errNull
		}
		if t := c.argTypes[0]; t.Kind == types.JSONB {
			c.buf = c.job().AppendKey(c.buf[:0], v.Text())
		} else {
			c.buf = types.AppendKey(c.buf[:0], v, t)
		}
		return vector.Borrow(c.buf), nil
	}).infallible()
)

// compare orders two values of a type, neither of them NULL.
func (c *call) compare(a, b types.Value, t types.Type) int {
	if !t.HasKey() {
		return types.Compare(a, b)
	}
	c.buf = types.AppendKey(c.buf[:0], a, t)
	first := len(c.buf)
	c.buf = types.AppendKey(c.buf, b, t)
	return bytes.Compare(c.buf[:first], c.buf[first:])
}

// same reports whether two values of a type are not distinct.
func (c *call) same(a, b types.Value, t types.Type) bool {
	if c.spendOn(a, b); a.IsNull() || b.IsNull() {
		return a.IsNull() == b.IsNull()
	}
	return a == b || (t.Class() != types.TextClass || t.HasEqualityKey()) && c.compare(a, b, t) == 0
}

// checkComparable fails for a type that has no equality.
func checkComparable(t types.Type) error {
	if t.Comparable() {
		return nil
	}
	return pgerr.New(pgerr.UndefinedFunction, "could not identify an equality operator for type %s", t)
}
