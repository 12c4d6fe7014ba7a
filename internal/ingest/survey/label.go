package survey

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Where all columns are text, nothing but the look of the first row tells a header from data.

// valueMarks matches what values have and labels do not: an address, or a code such as A-1001.
var valueMarks = regexp.MustCompile(`\w@\w+\.\w|://|^[[:upper:]]{1,4}-?\d{3,}$`)

// labelWords are words that labels often have, and values seldom.
var labelWords = strings.Fields(`id key code name firstname lastname surname username nickname title label description
	text note notes comment comments remarks message subject body value type kind category class group tag tags status
	city country region address email mail phone url link path file customer client user author owner product item sku
	company department role language word term question answer source target column col field color colour brand
	date day time month year price amount total count number quantity size age zip postcode version unit currency
	vorname nachname ort stadt bezeichnung beschreibung kunde nom prénom ville pays nombre ciudad país nome cidade città naam`)

// isHeaderOfText reports whether a row of words shows itself to be a header: one of
// its cells is like a label, and none is like the values below it.
func (g *grid) isHeaderOfText(top int) bool {
	first, labelled := g.rows[top], false
	for i, c := range first.cells {
		var values []string
		for _, r := range g.rows[top+1:] {
			if !r.at(i).isBlank() && r.shown() != first.shown() {
				values = append(values, strings.TrimSpace(r.at(i).text))
			}
		}
		switch text := strings.TrimSpace(c.text); {
		case text == "":
		case slices.Contains(values, text), valueMarks.MatchString(text) && slices.ContainsFunc(values, valueMarks.MatchString):
			return false
		default:
			labelled = labelled || isLabel(text, values) || standsOut(text, values)
		}
	}
	return labelled
}

// isLabel reports whether a text reads as a label, in a way that none of the values does.
func isLabel(text string, values []string) bool {
	hasWord := func(text string) bool {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
		return len(words) > 0 && len(words) <= 3 && slices.Contains(labelWords, words[len(words)-1])
	}
	isIdentifier := func(text string) bool { return strings.Contains(text, "_") && !strings.ContainsAny(text, " @/") }
	isLetter := func(text string) bool { return len(text) == 1 && unicode.IsLower(rune(text[0])) }
	for _, is := range []func(string) bool{hasWord, isIdentifier, isLetter} {
		if is(text) && !slices.ContainsFunc(values, is) {
			return true
		}
	}
	return slices.Contains(labelWords, strings.ToLower(text))
}

// Fewer values than these may all differ from one more by chance.
const (
	leastForForm    = 2
	leastForRepeats = 8
)

// standsOut reports whether a text lacks a form that all values have, or is none of the few that they repeat.
func standsOut(text string, values []string) bool {
	hasCapital := func(text string) bool { return strings.ContainsFunc(text, unicode.IsUpper) }
	hasSmall := func(text string) bool { return strings.ContainsFunc(text, unicode.IsLower) }
	for _, has := range []func(string) bool{
		hasCapital, hasSmall,
		func(text string) bool { return !hasSmall(text) },
		func(text string) bool { return !hasCapital(text) },
		func(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) },
		valueMarks.MatchString,
	} {
		if len(values) >= leastForForm && !has(text) && !slices.ContainsFunc(values, func(value string) bool { return !has(value) }) {
			return true
		}
	}
	counts := map[string]int{}
	for _, value := range values {
		counts[value]++
	}
	return len(values) >= leastForRepeats && !slices.ContainsFunc(values, func(value string) bool { return counts[value] == 1 })
}
