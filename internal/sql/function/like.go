package function

import (
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func likeFunctions() []*Function {
	all := []*Function{binary("like_escape", text, text, text, likeEscape).failsBy(1)}
	for _, kind := range kinds(types.Text, types.Char) {
		all = append(all, like("~~", kind), like("!~~", kind), like("~~*", kind), like("!~~*", kind))
	}
	return all
}

// like defines an operator, which a leading ! negates and a trailing * makes
// blind to case. A char(n) is matched with its padding.
func like(symbol string, kind types.Kind) *Function {
	negated, folded := symbol[0] == '!', strings.HasSuffix(symbol, "*")
	f := binary(symbol, textShape(kind), text, boolean, func(c *call, s, source string) (bool, error) {
		if c.pattern == nil {
			c.pattern = new(pattern)
		}
		if err := c.pattern.compile(source, folded); err != nil {
			return false, err
		}
		if folded {
			c.mapCase(toLower, s)
		} else {
			c.buf = append(c.buf[:0], s...)
		}
		c.buf = types.AppendPadding(c.buf, c.buf, c.argTypes[0])
		return c.pattern.match(c.env, vector.Borrow(c.buf)) != negated, nil
	}).failsBy(1)
	if folded || kind == types.Char {
		return f
	}
	return f.tryFirst(func(types.Type) shortcut {
		var p pattern
		flat := vector.New(types.TextClass, nil)
		return func(env *Env, args []*vector.Vector, out *vector.Vector) bool {
			if !uniform(args[1]) || p.compile(args[1].Text(0), false) != nil {
				return false
			}
			flat.Decode(args[0])
			p.matchAll(env, vector.Make[int8](out, flat.Len()), flat, negated)
			out.SetBounds(0, 1)
			return true
		}
	})
}

// likeEscape rewrites a pattern so that its escape character is the backslash.
func likeEscape(c *call, source, escape string) (string, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return "", errEscapeLength
	}
	c.buf = c.buf[:0]
	escaped := false
	for i, r := range source {
		c.spend(1)
		switch {
		case !escaped && escape != "" && strings.HasPrefix(source[i:], escape):
			c.buf, escaped = append(c.buf, '\\'), true
			continue
		case !escaped && r == '\\':
			c.buf = append(c.buf, '\\')
		}
		c.buf, escaped = utf8.AppendRune(c.buf, r), false
	}
	return vector.Borrow(c.buf), nil
}
