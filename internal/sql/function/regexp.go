package function

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/regex"
	"github.com/terrace/terrace/internal/types"
)

func regexpFunctions() []*Function {
	var all []*Function
	for _, kind := range kinds(types.Text, types.Char) {
		all = append(all, regexpOperator("~", kind), regexpOperator("!~", kind), regexpOperator("~*", kind), regexpOperator("!~*", kind))
	}
	return append(all,
		binary("substring", text, text, sliceOf(types.Text), firstGroup).failsBy(1),
		ternary("substring", text, text, text, sliceOf(types.Text), func(c *call, s, pattern, escape string) (extent, error) {
			translated, err := similarToRegexp(c, pattern, escape)
			if err != nil {
				return extent{}, err
			}
			return firstGroup(c, s, translated)
		}).failsBy(1, 2),
		binary("similar_to_escape", text, text, text, similarToRegexp),
		unary("similar_to_escape", text, text, func(c *call, pattern string) (string, error) { return similarToRegexp(c, pattern, `\`) }),
	)
}

// oneRegexp is regexp for a function that does not take the flag g.
func (c *call) oneRegexp(function, source, letters string) (*regex.Regexp, error) {
	re, global, err := c.regexp(source, letters)
	if !global {
		return re, err
	}
	refusal := pgerr.New(pgerr.InvalidParameterValue, `%s() does not support the "global" option`, function)
	if function == "regexp_match" {
		return nil, refusal.WithHint("Use the regexp_matches function instead.")
	}
	return nil, refusal
}

// regexpOperator defines an operator, which a leading ! negates and a trailing * makes
// blind to case. A char(n) is matched with its padding.
func regexpOperator(symbol string, kind types.Kind) *Function {
	negated, letters := symbol[0] == '!', ""
	if strings.HasSuffix(symbol, "*") {
		letters = "i"
	}
	return binary(symbol, textShape(kind), text, boolean, func(c *call, s, pattern string) (bool, error) {
		re, _, err := c.regexp(pattern, letters)
		if kind == types.Char {
			s = c.padded(s)
		}
		return err == nil && re.Match(s) != negated, err
	}).failsBy(1)
}

// firstGroup finds what the first group takes, or the whole match if there is no group.
func firstGroup(c *call, s, pattern string) (extent, error) {
	re, _, err := c.regexp(pattern, "")
	if err != nil {
		return extent{}, err
	}
	if re.Reset(s); !re.Find(0, true) {
		return extent{}, errNull
	}
	return groupExtent(re, min(re.Groups(), 1))
}

func groupExtent(re *regex.Regexp, group int) (extent, error) {
	if from, to, ok := re.Group(group); ok {
		return extent{from, to}, nil
	}
	return extent{}, errNull
}
