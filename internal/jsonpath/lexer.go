package jsonpath

import (
	"regexp"
	"strings"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	symbolToken
	wordToken
	stringToken
	numberToken
	variableToken
)

// A token's text is that of a string without its escapes, or of a number in normal form.
type token struct {
	kind         tokenKind
	text, source string
}

// maxTokens bounds how deep a path can be.
const maxTokens = 10_000

const (
	wordPattern   = `[^?%$.\[\]{}()|&!=<>@#,*:\-+/\\" \t\n\r\f]+`
	stringPattern = `"(?s:[^"\\]|\\.)*"`
)

// tokenPattern has a group for each kind of token, from the last.
var tokenPattern = regexp.MustCompile(`^(?:(\$(?:` + wordPattern + `|` + stringPattern + `))|` +
	`((?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)|(` + stringPattern + `)|(` + wordPattern + `)|` +
	`(\*\*|&&|\|\||[=!<>]=|<>|(?s:.)))`)

func tokenize(text string) (tokens []token) {
	for {
		if text = strings.TrimLeft(text, " \t\n\r\f"); text == "" {
			return append(tokens, token{})
		}
		if len(tokens) == maxTokens {
			panic(pgerr.New(pgerr.StatementTooComplex, "jsonpath has more than %d tokens", maxTokens))
		}
		groups := tokenPattern.FindStringSubmatch(text)
		t := token{kind: variableToken, source: groups[0]}
		for i := 1; groups[i] == ""; i++ {
			t.kind--
		}
		t.text = t.decode()
		tokens, text = append(tokens, t), text[len(t.source):]
	}
}

func (t token) decode() string {
	switch text := t.source; {
	case t.kind == numberToken:
		if text[0] == '.' {
			text = "0" + text
		}
		return normal(strings.TrimSuffix(strings.NewReplacer(".e", "e", ".E", "e").Replace(text), "."))
	case t.kind == stringToken:
		return unquote(text)
	case t.kind == variableToken && text[1] == '"':
		return unquote(text[1:])
	case t.kind == variableToken:
		return strings.Clone(text[1:])
	default:
		return strings.Clone(text)
	}
}

func normal(value string) string {
	value, err := jsondoc.Normal(strings.Clone(value))
	if err != nil {
		panic(pgerr.From(err))
	}
	return value
}

// escapePattern matches what a path's string may have and one of JSON may not, and every escape.
var escapePattern = regexp.MustCompile(`\\x[[:xdigit:]]{2}|\\(?s:.)|[\x00-\x1f]`)

func unquote(quoted string) string {
	asJSON := escapePattern.ReplaceAllStringFunc(quoted, func(s string) string {
		switch {
		case len(s) == 2 && strings.ContainsAny(s[1:], "bfnrtux"):
			return s
		case s == `\v`:
			return `\u000b`
		case strings.HasPrefix(s, `\x`):
			return `\u00` + s[2:]
		}
		s = string(jsondoc.AppendString(nil, s[min(len(s)-1, 1):]))
		return s[1 : len(s)-1]
	})
	text, _ := jsondoc.AppendUnquoted(nil, normal(asJSON))
	return string(text)
}
