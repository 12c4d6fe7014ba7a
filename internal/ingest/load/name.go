package load

import (
	"regexp"
	"strings"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// name is that of a table. Its schema is empty if the search path decides.
type name struct{ schema, table string }

const identifier = `("(?:[^"]|"")+"|[\pL_][\pL\pN_$]*)`

// sqlName is stricter than the parser, which would pass over what looks like a
// comment, and looser about keywords.
var sqlName = regexp.MustCompile(`^(?:` + identifier + `\.)?` + identifier + `$`)

func nameOf(text string) name {
	if parts := sqlName.FindStringSubmatch(text); parts != nil {
		return name{truncated(unquote(parts[1])), truncated(unquote(parts[2]))}
	}
	return name{table: truncated(text)}
}

func truncated(word string) string { return types.TruncateText(word, types.Of(types.Name)) }

// unquote folds only ASCII's capitals, as SQL does.
func unquote(word string) string {
	if quoted, ok := strings.CutPrefix(word, `"`); ok {
		return strings.ReplaceAll(quoted[:len(quoted)-1], `""`, `"`)
	}
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, word)
}

func (n name) String() string {
	if n.schema == "" {
		return parse.Quote(n.table)
	}
	return parse.Quote(n.schema) + "." + parse.Quote(n.table)
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = parse.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
