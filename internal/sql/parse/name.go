package parse

import "strings"

// Name reads the name of a relation, as a function is given it in a string.
func Name(text string) (TableName, error) { return run(text, (*parser).tableName) }

// Type reads the name of a type, given likewise.
func Type(text string) (TypeName, error) { return run(text, (*parser).typeName) }

// Substitute returns a valid expression with some of its tokens replaced. Replace is
// given each parameter, quoted name and string as it is spelled.
func Substitute(text string, replace func(token string) string) string {
	var result strings.Builder
	l, done := lexer{text: text}, 0
	for kind := l.next(); kind != tokenEnd && kind != tokenError; kind = l.next() {
		if kind == tokenParam || kind == tokenQuoted || kind == tokenLiteral && l.class == String {
			result.WriteString(text[done:l.start] + replace(l.raw()))
			done = l.pos
		}
	}
	return result.String() + text[done:]
}
