package function

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/regex"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func searchFunctions() []*Function {
	const t, n = types.Text, types.Int4
	texts := textShape(t.Array())
	all := slices.Concat(
		optional(2, rowwise("regexp_like", kinds(t, t, t), boolean, regexpLike)),
		optional(2, rowwise("regexp_count", kinds(t, t, n, t), integer, regexpCount)),
		optional(2, rowwise("regexp_instr", kinds(t, t, n, n, n, t, n), integer, regexpInstr)),
		optional(2, rowwise("regexp_substr", kinds(t, t, n, n, t, n), sliceOf(t), regexpSubstr)),
		optional(2, rowwise("regexp_match", kinds(t, t, t), texts, regexpMatch)),
		optional(2, rowsOf("regexp_matches", kinds(t, t, t), t.Array(), regexpMatches)),
		optional(2, rowwise("regexp_split_to_array", kinds(t, t, t), texts, func(c *call) (string, error) {
			c.build.Reset(t)
			if err := regexpSplit(c, "regexp_split_to_array", func(s string) { c.build.Append(types.TextValue(s)) }); err != nil {
				return "", err
			}
			return c.finish()
		})),
		optional(2, rowsOf("regexp_split_to_table", kinds(t, t, t), t, func(c *call, out []*vector.Vector) error {
			return regexpSplit(c, "regexp_split_to_table", out[0].AppendText)
		})),
	)
	for _, f := range all {
		f.failsBy([]int{1, 2, 3, 4, 5, 6}[:len(f.Args)-1]...)
	}
	return slices.Concat(all,
		optional(3, rowwise("regexp_replace", kinds(t, t, t, t), text, func(c *call) (string, error) { return regexpReplace(c, 3) })),
		optional(4, rowwise("regexp_replace", kinds(t, t, t, n, n, t), text, func(c *call) (string, error) { return regexpReplace(c, 5) })),
	)
}

// optional returns the overloads of f that have from least arguments to all of them.
func optional(least int, f *Function) (all []*Function) {
	for n := least; n <= len(f.Args); n++ {
		short := *f
		short.Args = f.Args[:n]
		all = append(all, &short)
	}
	return all
}

// text returns an argument, which is empty if it was left out.
func (c *call) text(arg int) string {
	if arg >= len(c.args) {
		return ""
	}
	return c.args[arg].Text(c.row)
}

// integer returns an argument, or a default if it was left out.
func (c *call) integer(arg int, missing int64) int64 {
	if arg >= len(c.args) {
		return missing
	}
	return c.args[arg].Int(c.row)
}

// search is the arguments of a function that looks for one of a pattern's matches.
type search struct {
	start, n, endOption, group int64
}

func (s search) check() error {
	refuse := func(name string, value int64) error {
		return pgerr.New(pgerr.InvalidParameterValue, `invalid value for parameter "%s": %d`, name, value)
	}
	switch {
	case s.start < 1:
		return refuse("start", s.start)
	case s.n < 1:
		return refuse("n", s.n)
	case s.endOption != 0 && s.endOption != 1:
		return refuse("endoption", s.endOption)
	case s.group < 0:
		return refuse("subexpr", s.group)
	}
	return nil
}

// find moves re to the wanted match in text, if there is one.
func (s search) find(re *regex.Regexp, text string, groups bool) bool {
	from := types.CharOffset(text, int(s.start-1))
	if from == len(text) && int64(utf8.RuneCountInString(text)) < s.start-1 {
		return false
	}
	re.Reset(text)
	found := re.Find(from, groups && s.n == 1)
	for n := int64(2); found && n <= s.n; n++ {
		found = re.FindNext(groups && n == s.n)
	}
	return found
}

// run finds the wanted match in the first argument, and returns its wanted group.
func (s search) run(c *call, function, letters string) (*regex.Regexp, extent, error) {
	if err := s.check(); err != nil {
		return nil, extent{}, err
	}
	re, err := c.oneRegexp(function, c.text(1), letters)
	if err != nil {
		return nil, extent{}, err
	}
	if s.group > int64(max(re.Groups(), 1)) || !s.find(re, c.text(0), s.group > 0) {
		return re, extent{}, errNull
	}
	e, err := groupExtent(re, min(int(s.group), re.Groups()))
	return re, e, err
}

func regexpLike(c *call) (bool, error) {
	re, err := c.oneRegexp("regexp_like", c.text(1), c.text(2))
	return err == nil && re.Match(c.text(0)), err
}

func regexpCount(c *call) (count int64, _ error) {
	re, _, err := search{start: c.integer(2, 1), n: 1}.run(c, "regexp_count", c.text(3))
	if re == nil {
		return 0, err
	}
	for found := err == nil; found; found = re.FindNext(false) {
		count++
	}
	return count, nil
}

func regexpInstr(c *call) (int64, error) {
	s := search{start: c.integer(2, 1), n: c.integer(3, 1), endOption: c.integer(4, 0), group: c.integer(6, 0)}
	re, e, err := s.run(c, "regexp_instr", c.text(5))
	switch {
	case re == nil:
		return 0, err
	case err != nil:
		return 0, nil //nolint:nilerr // The error only says that there is no match.
	case s.endOption == 1:
		e.from = e.to
	}
	return int64(utf8.RuneCountInString(c.text(0)[:e.from])) + 1, nil
}

func regexpSubstr(c *call) (extent, error) {
	_, e, err := search{start: c.integer(2, 1), n: c.integer(3, 1), group: c.integer(5, 0)}.run(c, "regexp_substr", c.text(4))
	return e, err
}

// groupArray returns the groups of the last match, or the match if there are none.
func groupArray(c *call, re *regex.Regexp) (string, error) {
	c.build.Reset(types.Text)
	for i := min(re.Groups(), 1); i <= re.Groups() && c.build.Size() <= maxTextBytes; i++ {
		var element types.Value
		if from, to, ok := re.Group(i); ok {
			element = types.TextValue(c.text(0)[from:to])
		}
		c.build.Append(element)
	}
	return c.finish()
}

func regexpMatch(c *call) (string, error) {
	re, err := c.oneRegexp("regexp_match", c.text(1), c.text(2))
	if err != nil {
		return "", err
	}
	if re.Reset(c.text(0)); !re.Find(0, true) {
		return "", errNull
	}
	return groupArray(c, re)
}

func regexpMatches(c *call, out []*vector.Vector) error {
	re, global, err := c.regexp(c.text(1), c.text(2))
	if err != nil {
		return err
	}
	re.Reset(c.text(0))
	for found := re.Find(0, true); found; found = global && re.FindNext(true) {
		groups, err := groupArray(c, re)
		if err != nil {
			return err
		}
		out[0].AppendText(groups)
	}
	return nil
}

// regexpSplit yields the text between matches. An empty match parts nothing at
// either end of the text, or just after another.
func regexpSplit(c *call, function string, yield func(string)) error {
	re, err := c.oneRegexp(function, c.text(1), c.text(2))
	if err != nil {
		return err
	}
	s, done := c.text(0), 0
	re.Reset(s)
	for found := re.Find(0, false); found; found = re.FindNext(false) {
		if from, to, _ := re.Group(0); from < len(s) && to > done {
			yield(s[done:from])
			done = to
		}
	}
	yield(s[done:])
	return nil
}

// regexpReplace has its flags at an index. If that leaves room, a start and the
// number of a match stand before them, where zero means all.
func regexpReplace(c *call, flagsArg int) (string, error) {
	s, replacement, wanted, counted := c.text(0), c.text(2), search{start: 1, n: 1}, flagsArg > 3 && len(c.args) > 4
	if flagsArg > 3 {
		wanted = search{start: c.integer(3, 1), n: c.integer(4, 1)}
	}
	every := wanted.n == 0
	if every {
		wanted.n = 1
	}
	if err := wanted.check(); err != nil {
		return "", err
	}
	re, global, err := c.regexp(c.text(1), c.text(flagsArg))
	if err != nil {
		return "", err
	}
	every = every || global && !counted
	groups, done := strings.IndexByte(replacement, '\\') >= 0, 0
	c.buf = c.buf[:0]
	for found := wanted.find(re, s, groups); found; found = every && re.FindNext(groups) {
		from, to, _ := re.Group(0)
		if c.buf, done = appendReplacement(append(c.buf, s[done:from]...), replacement, re, s), to; len(c.buf) > maxTextBytes {
			return "", errTextTooLong
		}
	}
	c.buf = append(c.buf, s[done:]...)
	return vector.Borrow(c.buf), nil
}

// appendReplacement puts in the groups of a match in s for \1 to \9, and all of it for \&.
func appendReplacement(dst []byte, replacement string, re *regex.Regexp, s string) []byte {
	for len(dst) <= maxTextBytes {
		i := strings.IndexByte(replacement, '\\')
		if i < 0 || i == len(replacement)-1 {
			return append(dst, replacement...)
		}
		escaped := replacement[i+1]
		dst, replacement = append(dst, replacement[:i]...), replacement[i+2:]
		switch group := strings.IndexByte("&123456789", escaped); {
		case escaped == '\\':
			dst = append(dst, '\\')
		case group < 0:
			dst = append(dst, '\\', escaped)
		case group <= re.Groups():
			e, _ := groupExtent(re, group)
			dst = append(dst, s[e.from:e.to]...)
		}
	}
	return dst
}
