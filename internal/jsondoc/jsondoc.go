// Package jsondoc owns the values of json and jsonb. Both are held as JSON text:
// a json as it was given, and a jsonb in normal form, which is how PostgreSQL shows
// it. So neither is converted on its way to a client or into a segment.
//
// Check stands between this package and the outside. All else assumes text that
// has passed it, and where it says so, text in normal form.
package jsondoc

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/terrace/terrace/internal/pgerr"
)

// The limits of a value: how deep its arrays and objects nest, and how long its text is.
const (
	MaxDepth = 10_000
	MaxBytes = 64 << 20
)

var (
	errTooDeep = pgerr.New(pgerr.StatementTooComplex, "JSON value is nested more than %d levels deep", MaxDepth)
	errTooLong = pgerr.New(pgerr.ProgramLimitExceeded, "JSON value exceeds the maximum of %d bytes", MaxBytes)

	errDuplicateKey = pgerr.New(pgerr.DuplicateJSONObjectKeyValue, "duplicate JSON object key value")
)

// Kind is the kind of a value. Kinds ascend as jsonb sorts them.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	String
	Number
	Boolean
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "string", "number", "boolean", "array", "object"}[k]
}

// IsScalar reports whether k is neither Array nor Object.
func (k Kind) IsScalar() bool { return k < Array }

// KindOf returns the kind of a value.
func KindOf(value string) Kind {
	at := startOf(value)
	if at == len(value) {
		return Null
	}
	switch value[at] {
	case 'n':
		return Null
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

// CheckLimits fails if a value that was built from others is too long or too deep.
func CheckLimits(value string) error {
	if len(value) > MaxBytes {
		return errTooLong
	}
	if len(value) <= MaxDepth {
		return nil
	}
	for at, depth := 0, 0; at < len(value); at++ {
		switch value[at] {
		case '"':
			at = skipString(value, at) - 1
		case '[', '{':
			if depth++; depth > MaxDepth {
				return errTooDeep
			}
		case ']', '}':
			depth--
		}
	}
	return nil
}

// A checker keeps the memory of one Check for another.
type checker struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
}

var checkers = sync.Pool{New: func() any { return new(checker) }}

// Check fails unless text, which is UTF-8, is one JSON value within the limits.
// As in PostgreSQL's json, an escape need not stand for a character.
func Check(text string) error { return check(text, true) }

// CheckUnique is Check that also fails if an object has a key twice.
func CheckUnique(text string) error { return check(text, false) }

// CheckKeys fails if an object, whose keys AppendString wrote, has one of them twice.
func CheckKeys(object string) error {
	seen := map[string]bool{}
	for c := Items(object); c.Next(); seen[c.Key] = true {
		if seen[c.Key] {
			return errDuplicateKey
		}
	}
	return nil
}

func check(text string, allowDuplicates bool) error {
	if err := CheckLimits(text); err != nil {
		return err
	}
	c := checkers.Get().(*checker)
	defer checkers.Put(c)
	c.input.Reset()
	c.input.WriteString(text)
	c.decoder.Reset(&c.input, jsontext.AllowDuplicateNames(allowDuplicates), jsontext.AllowInvalidUTF8(true))
	if _, err := c.decoder.ReadValue(); err != nil {
		return syntaxError(err)
	}
	if rest := strings.TrimLeft(text[c.decoder.InputOffset():], " \t\r\n"); rest != "" {
		return invalid("Expected end of input at byte %d.", len(text)-len(rest)+1)
	}
	return nil
}

func syntaxError(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		return invalid("The input string ended unexpectedly.")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return errDuplicateKey
	}
	return invalid("At byte %d: %v.", syntax.ByteOffset+1, syntax.Err)
}

func invalid(detail string, args ...any) error {
	return pgerr.New(pgerr.InvalidTextRepresentation, "invalid input syntax for type json").WithDetail(detail, args...)
}
