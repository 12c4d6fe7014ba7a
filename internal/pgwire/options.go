package pgwire

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
)

// parseOptions returns the settings in the start-up parameter "options", each
// of which is written as -c name=value, -cname=value or --name=value.
func parseOptions(options string) ([]session.Setting, error) {
	var settings []session.Setting
	for words := splitWords(options); len(words) > 0; words = words[1:] {
		var assignment string
		switch word := words[0]; {
		case word == "-c" && len(words) > 1:
			words = words[1:]
			assignment = words[0]
		case len(word) > 2 && (word[:2] == "-c" || word[:2] == "--"):
			assignment = word[2:]
		default:
			return nil, pgerr.New(pgerr.SyntaxError, "invalid command-line argument for server process: %s", word)
		}
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, pgerr.New(pgerr.SyntaxError, "-c %s requires a value", name)
		}
		settings = append(settings, session.Setting{Name: strings.ReplaceAll(name, "-", "_"), Value: value})
	}
	return settings, nil
}

// splitWords splits text at white space that no backslash escapes.
func splitWords(text string) []string {
	var words []string
	var word []byte
	escaped := false
	for _, c := range []byte(text) {
		switch {
		case escaped:
			word, escaped = append(word, c), false
		case c == '\\':
			escaped = true
		case c != ' ' && (c < '\t' || c > '\r'):
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words
}
