package survey

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/types"
)

// Match returns the index of the column that a name stands for, or -1. An exact
// match comes first. After it, case, spaces, hyphens and underscores do not count.
func Match(columns []ingest.Column, name string) int { return newMatcher(columns).find(name) }

// matcher finds a table's columns by ever looser forms of their names.
type matcher [len(nameForms)]map[string]int

var nameForms = [...]func(string) string{func(name string) string { return name }, columnName, bareName}

func newMatcher(columns []ingest.Column) (m matcher) {
	for level, form := range nameForms {
		m[level] = make(map[string]int, len(columns))
		for i, column := range columns {
			name := form(column.Name)
			if _, taken := m[level][name]; taken {
				i = -1
			}
			m[level][name] = i
		}
	}
	return m
}

// find returns -1 also for a name that fits two columns equally well.
func (m matcher) find(name string) int {
	for level, form := range nameForms {
		if i, ok := m[level][form(name)]; ok {
			return i
		}
	}
	return -1
}

// columnName returns what a new table calls a field: Order ID becomes order_id.
func columnName(label string) string {
	return truncated(strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(label))), "_"))
}

func bareName(label string) string {
	return truncated(strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(label)))
}

func truncated(name string) string { return types.TruncateText(name, types.Of(types.Name)) }

// nameFields gives each field a name of its own. One without a label is called
// after its position, and one whose name is taken gets a number.
func nameFields(fields []*field) {
	taken := make(map[string]bool, len(fields))
	var rest []int
	for i, f := range fields {
		if f.name = columnName(f.label); f.name == "" || taken[f.name] {
			rest = append(rest, i)
		}
		taken[f.name] = true
	}
	for _, i := range rest {
		f := fields[i]
		if f.name == "" {
			f.name = "column" + strconv.Itoa(i+1)
		}
		for stem, n := []rune(f.name), 2; taken[f.name]; n++ {
			suffix := "_" + strconv.Itoa(n)
			for f.name = string(stem) + suffix; truncated(f.name) != f.name; f.name = string(stem) + suffix {
				stem = stem[:len(stem)-1]
			}
		}
		taken[f.name] = true
	}
}

// listed returns the first few names of some columns, for a message.
func listed(columns []ingest.Column) string {
	const most = 20
	var names []string
	for _, column := range columns[:min(most, len(columns))] {
		names = append(names, column.Name)
	}
	if len(columns) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

func isOneOf(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(word) == len(text) && strings.EqualFold(word, text) })
}

// isMissing reports whether text is a usual word for a value that is missing.
func isMissing(text string) bool {
	return isOneOf(strings.TrimSpace(text), "na", "n/a", "#n/a", "null", "none", "nil", `\N`)
}
