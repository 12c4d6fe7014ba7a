// Package ingest owns the forms that rows take outside the server: it reads
// COPY's text, CSV and binary formats into batches, and writes batches in them,
// by PostgreSQL's rules, and as JSON and Arrow. It knows no table beyond the
// names and types given.
package ingest

import (
	"strings"

	"github.com/terrace/terrace/internal/sql/plan"
)

// Column is a column to read or write, by its Name and Type.
type Column = plan.ResultColumn

type syntax uint8

const (
	textSyntax syntax = iota
	csvSyntax
	binarySyntax
)

type headerMode uint8

const (
	noHeader headerMode = iota
	anyHeader
	matchHeader
)

// binarySignature starts the binary format.
const binarySignature = "PGCOPY\n\xff\r\n\x00"

// Format describes a stream of rows. It never changes once it is made.
type Format struct {
	table   string
	columns []Column

	syntax                   syntax
	header                   headerMode
	null                     string
	delimiter, quote, escape byte
	// Each of these is nil, or has a flag for each column.
	forceQuote, forceNull, forceNotNull flags
}

type flags []bool

func (f flags) has(column int) bool { return column < len(f) && f[column] }

// CSV returns the format of COPY's FORMAT csv with no other option.
func CSV(columns []Column) *Format {
	return &Format{columns: columns, syntax: csvSyntax, delimiter: ',', quote: '"', escape: '"'}
}

// Binary reports whether this is the binary format.
func (f *Format) Binary() bool { return f.syntax == binarySyntax }

// special returns the byte that takes a field off the plain path.
func (f *Format) special() byte {
	if f.syntax == csvSyntax {
		return f.quote
	}
	return '\\'
}

// The control characters that the text format writes as a backslash and a letter.
const (
	controls       = "\b\f\n\r\t\v"
	controlLetters = "bfnrtv"
)

// AppendHeader appends the line of the columns' names, in text or CSV.
func (f *Format) AppendHeader(dst []byte) []byte {
	for i, column := range f.columns {
		if i > 0 {
			dst = append(dst, f.delimiter)
		}
		dst = f.AppendField(dst, column.Name)
	}
	return append(dst, '\n')
}

// AppendField appends one value that is not NULL to a line of text or CSV.
func (f *Format) AppendField(dst []byte, value string) []byte {
	if f.syntax == textSyntax {
		return f.appendEscaped(dst, value)
	}
	// Older readers take a lone \. for the end of the data.
	if value == f.null || len(f.columns) == 1 && value == `\.` {
		return f.appendQuoted(dst, value)
	}
	for i := range len(value) {
		if c := value[i]; c == f.delimiter || c == f.quote || isNewline(c) {
			return f.appendQuoted(dst, value)
		}
	}
	return append(dst, value...)
}

func (f *Format) appendQuoted(dst []byte, value string) []byte {
	dst = append(dst, f.quote)
	plain := 0
	for i := range len(value) {
		if c := value[i]; c == f.quote || c == f.escape {
			dst, plain = append(append(dst, value[plain:i]...), f.escape), i
		}
	}
	return append(append(dst, value[plain:]...), f.quote)
}

func (f *Format) appendEscaped(dst []byte, value string) []byte {
	plain := 0
	for i := range len(value) {
		c := value[i]
		if '\b' <= c && c <= '\r' {
			c = controlLetters[strings.IndexByte(controls, c)]
		} else if c != '\\' && c != f.delimiter {
			continue
		}
		dst, plain = append(append(dst, value[plain:i]...), '\\', c), i+1
	}
	return append(dst, value[plain:]...)
}

func isNewline(c byte) bool { return c == '\n' || c == '\r' }
