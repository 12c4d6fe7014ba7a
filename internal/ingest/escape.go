package ingest

import "strings"

// The control characters that the text format writes as a backslash and a letter.
const (
	controls       = "\b\f\n\r\t\v"
	controlLetters = "bfnrtv"
)

// AppendHeader appends the line of the columns' names, in text or CSV.
func (f *Format) AppendHeader(dst []byte) []byte {
	for i, column := range f.columns {
		if i > 0 {
			dst = append(dst, f.Delimiter)
		}
		dst = f.AppendField(dst, column.Name)
	}
	return append(dst, '\n')
}

// AppendField appends one value that is not NULL to a line of text or CSV.
func (f *Format) AppendField(dst []byte, value string) []byte {
	if f.Syntax == TextSyntax {
		return f.appendEscaped(dst, value)
	}
	// Older readers take a lone \. for the end of the data.
	if value == f.Null || len(f.columns) == 1 && value == `\.` {
		return f.appendQuoted(dst, value)
	}
	for i := range len(value) {
		if c := value[i]; c == f.Delimiter || c == f.Quote || isNewline(c) {
			return f.appendQuoted(dst, value)
		}
	}
	return append(dst, value...)
}

func (f *Format) appendQuoted(dst []byte, value string) []byte {
	dst = append(dst, f.Quote)
	plain := 0
	for i := range len(value) {
		if c := value[i]; c == f.Quote || c == f.Escape {
			dst, plain = append(append(dst, value[plain:i]...), f.Escape), i
		}
	}
	return append(append(dst, value[plain:]...), f.Quote)
}

func (f *Format) appendEscaped(dst []byte, value string) []byte {
	plain := 0
	for i := range len(value) {
		c := value[i]
		if '\b' <= c && c <= '\r' {
			c = controlLetters[strings.IndexByte(controls, c)]
		} else if c != '\\' && c != f.Delimiter {
			continue
		}
		dst, plain = append(append(dst, value[plain:i]...), '\\', c), i+1
	}
	return append(dst, value[plain:]...)
}

func isNewline(c byte) bool { return c == '\n' || c == '\r' }
