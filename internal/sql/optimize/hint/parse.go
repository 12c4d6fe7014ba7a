package hint

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/terrace/terrace/internal/sql/optimize/joinorder"
	"github.com/terrace/terrace/internal/sql/plan"
)

var kinds = map[string]Kind{"rows": Rows, "leading": Leading, "hashjoin": HashJoin, "mergejoin": MergeJoin}

// maxTokens is enough for a Leading of as many relations as can be ordered.
const maxTokens = 4 * joinorder.MaxRelations

// next splits off the first token of a text: a parenthesis, a name in quotes,
// or a run of anything else. The token is empty only at the end.
func next(text string) (token, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	quoted := false
	for i, r := range text {
		switch {
		case r == '"':
			quoted = !quoted
		case !quoted && (r == '(' || r == ')' || unicode.IsSpace(r)):
			return text[:max(i, 1)], text[max(i, 1):]
		}
	}
	return text, ""
}

// cut splits off the tokens of the first hint, up to its closing parenthesis.
func cut(text string) (tokens []string, rest string) {
	for depth := 0; ; {
		var token string
		if token, text = next(text); token == "" {
			return tokens, ""
		}
		tokens = append(tokens, token)
		switch token {
		case "(":
			depth++
		case ")":
			if depth--; depth <= 0 {
				return tokens, text
			}
		}
	}
}

// parser reads one hint. Its errors are the words of a notice.
type parser struct {
	*Hint
	tokens    []string
	relations []plan.HintRelation
}

func (p *parser) parse() error {
	kind, ok := kinds[strings.ToLower(p.tokens[0])]
	if !ok {
		return errors.New("only Rows, Leading, HashJoin and MergeJoin are known")
	}
	last := len(p.tokens) - 1
	if last < 2 || p.tokens[1] != "(" || p.tokens[last] != ")" {
		return errors.New("its relations must stand in parentheses")
	}
	if last > maxTokens {
		return errors.New("it is too long")
	}
	p.Kind, p.tokens = kind, p.tokens[2:last]
	if kind == Rows {
		if err := p.correction(); err != nil {
			return err
		}
	}
	if p.Directed = kind == Leading && p.at("("); p.Directed {
		if err := p.pair(); err != nil || len(p.tokens) == 0 {
			return err
		}
		return errors.New("one pair must hold all its relations")
	}
	for len(p.tokens) > 0 {
		if err := p.name(); err != nil {
			return err
		}
		if n := len(p.Relations); kind == Leading && n > 1 {
			p.Joins = append(p.Joins, Join{0, n - 1, n})
		}
	}
	if len(p.Relations) < 2 {
		return errors.New("it needs at least two relations")
	}
	return nil
}

func (p *parser) at(token string) bool { return len(p.tokens) > 0 && p.tokens[0] == token }

func (p *parser) correction() error {
	if last := len(p.tokens) - 1; last >= 0 && strings.ContainsAny(p.tokens[last][:1], "#+-*") {
		figure, err := strconv.ParseFloat(p.tokens[last][1:], 64)
		if err == nil && figure >= 0 && !math.IsInf(figure, 0) {
			p.operator, p.figure, p.tokens = p.tokens[last][0], figure, p.tokens[:last]
			return nil
		}
	}
	return errors.New("it must end in a number of rows, such as #1000")
}

// pair reads a name, or two pairs in parentheses.
func (p *parser) pair() error {
	if !p.at("(") {
		return p.name()
	}
	p.tokens = p.tokens[1:]
	var ends [2]int
	for i := range 2 {
		ends[i] = len(p.Relations)
		if err := p.pair(); err != nil {
			return err
		}
	}
	if !p.at(")") {
		return errors.New("a pair must have two members")
	}
	p.tokens, p.Joins = p.tokens[1:], append(p.Joins, Join{ends[0], ends[1], len(p.Relations)})
	return nil
}

func (p *parser) name() error {
	if len(p.tokens) == 0 || p.at("(") || p.at(")") {
		return errors.New("a relation's name is missing")
	}
	name := p.tokens[0]
	if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' {
		name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
	} else if _, ok := find(p.relations, name); !ok {
		name = strings.ToLower(name)
	}
	sources, ok := find(p.relations, name)
	if !ok {
		return fmt.Errorf("the query has no relation %q", name)
	}
	if slices.ContainsFunc(p.Relations, sources.Equal) {
		return fmt.Errorf("it names %q twice", name)
	}
	p.tokens, p.Relations = p.tokens[1:], append(p.Relations, sources)
	return nil
}
