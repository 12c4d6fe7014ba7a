package parse

import "strings"

// NullText is the Text of a literal that is NULL. No other has a zero byte.
const NullText = "\x00"

// rowState follows the rows of an INSERT's VALUES. There a lone NULL, TRUE or
// FALSE is a literal, so that batches share a fingerprint wherever those fall.
//
// A NULL takes the class of the first other lone literal in its column, which
// leaves the statement's meaning as it is, or else that of a string.
type rowState struct {
	// inserting is set from the word INSERT on, and open from VALUES to its end.
	inserting, open bool
	// first is where the rows begin.
	first         int
	depth, column int
	// classes holds each column's class, or zero. It is empty until the first NULL.
	classes []Class
	// surveying is set in the lexer that fills classes.
	surveying bool
}

// trackWord returns the kind of the token that is the current word.
func (l *lexer) trackWord() tokenKind {
	r, word := &l.rows, l.raw()
	switch {
	case r.open && l.isLone(l.last):
		return l.loneWord(word)
	case r.open || len(word) != len("insert"):
	case !r.inserting:
		r.inserting = strings.EqualFold(word, "insert")
	case l.last != '(' && strings.EqualFold(word, "values"):
		*r = rowState{inserting: true, open: true, first: l.pos, classes: r.classes[:0]}
	}
	return tokenWord
}

// track follows a token among the rows.
func (r *rowState) track(kind tokenKind) {
	switch {
	case kind == '(':
		if r.depth++; r.depth == 1 {
			r.column = 0
		}
	case r.depth == 0:
		r.open = kind == ','
	case kind == ')':
		r.depth--
	case kind == ',' && r.depth == 1:
		r.column++
	}
}

// isLone reports whether the current token, given the one before it, is the
// whole value of a column.
func (l *lexer) isLone(before tokenKind) bool {
	next := l.at(l.span(l.pos, space))
	return l.rows.depth == 1 && (before == '(' || before == ',') && (next == ',' || next == ')')
}

func (l *lexer) loneWord(word string) tokenKind {
	switch r := &l.rows; {
	case strings.EqualFold(word, "true"):
		l.value, l.class = "true", Boolean
	case strings.EqualFold(word, "false"):
		l.value, l.class = "false", Boolean
	case !r.surveying && strings.EqualFold(word, "null"):
		if len(r.classes) == 0 {
			r.classes = l.survey()
		}
		if l.value, l.class = NullText, String; r.column < len(r.classes) && r.classes[r.column] != 0 {
			l.class = r.classes[r.column]
		}
	default:
		return tokenWord
	}
	return tokenLiteral
}

// survey reads rows until each column of the first has shown its class.
func (l *lexer) survey() []Class {
	ahead := lexer{text: l.text, pos: l.rows.first, rows: rowState{open: true, surveying: true}}
	classes, unknown, firstRow := l.rows.classes, 1, true
	classes = append(classes, 0)
	for r := &ahead.rows; r.open && (firstRow || unknown > 0); {
		before := ahead.last
		switch kind := ahead.next(); {
		case kind == tokenEnd || kind == tokenError || kind == ';':
			return classes
		case r.depth == 0:
			firstRow = false
		case firstRow && r.column == len(classes):
			classes, unknown = append(classes, 0), unknown+1
		case kind == tokenLiteral && r.column < len(classes) && classes[r.column] == 0 && ahead.isLone(before):
			classes[r.column], unknown = ahead.class, unknown-1
		}
	}
	return classes
}
