// Package spelling owns the ways in which people and spreadsheets write numbers
// and dates. It turns a field into PostgreSQL's input text, and says what a
// field could be; package types stays the only parser of values. A field that
// has two readings is never guessed at.
package spelling

import (
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// Spelling is how the values of one column are written. The zero value is
// PostgreSQL's own way. In every other, a blank field is NULL.
type Spelling struct {
	Kind Kind
	// Mark belongs to Number and Whole, and Order to Date.
	Mark  Mark
	Order Order
	// FirstYear, unless it is zero, starts the hundred years that those of two digits are in.
	FirstYear int
}

// Kind is what a column's fields stand for.
type Kind uint8

// The kinds.
const (
	AsIs Kind = iota
	// Trimmed is any value around which spaces mean nothing.
	Trimmed
	// Number may have marks between thousands, and an accountant's sign.
	Number
	// Whole is a number that may be written with a fraction of zeros or an exponent.
	Whole
	// Date may be followed by a time.
	Date
)

// Mark is the decimal mark. The other of the two may stand between thousands.
type Mark uint8

// The marks. AnyMark reads only the numbers that have one reading.
const (
	AnyMark Mark = iota
	Point
	Comma
)

// Order is that of day, month and year in a date that leaves it open.
type Order uint8

// The orders. AnyOrder reads only the dates that have one reading.
const (
	AnyOrder Order = iota
	DMY
	MDY
	YMD
)

var (
	kindNames  = []string{AsIs: "", Trimmed: "trimmed", Number: "number", Whole: "whole", Date: "date"}
	markNames  = []string{AnyMark: "", Point: "point", Comma: "comma"}
	orderNames = []string{AnyOrder: "", DMY: "dmy", MDY: "mdy", YMD: "ymd"}
)

func (m Mark) String() string  { return markNames[m] }
func (o Order) String() string { return orderNames[o] }

// ParseMark reads point or comma.
func ParseMark(name string) (Mark, error) { return lookUp[Mark](markNames, "decimal mark", name) }

// ParseOrder reads dmy, mdy or ymd.
func ParseOrder(name string) (Order, error) { return lookUp[Order](orderNames, "date order", name) }

// ParseYear reads a year of four digits.
func ParseYear(text string) (int, error) {
	if digits, rest := cutDigits(text); len(digits) == 4 && rest == "" && digits[0] != '0' {
		return valueOf(digits), nil
	}
	return 0, pgerr.New(pgerr.InvalidParameterValue, `"%s" is not a year of four digits`, text)
}

func lookUp[T ~uint8](names []string, what, name string) (T, error) {
	i := slices.Index(names, strings.ToLower(name))
	if i < 0 {
		return 0, pgerr.New(pgerr.InvalidParameterValue, `%s "%s" not recognized`, what, name).
			WithHint("Use one of: %s.", strings.Join(names[1:], ", "))
	}
	return T(i), nil
}

// Parse reads what String writes.
func Parse(text string) (s Spelling, err error) {
	kind, detail, _ := strings.Cut(strings.TrimSpace(text), " ")
	switch s.Kind, err = lookUp[Kind](kindNames, "spelling", kind); {
	case err != nil:
	case s.Kind == Number || s.Kind == Whole:
		s.Mark, err = ParseMark(detail)
	case s.Kind == Date:
		order, year, dated := strings.Cut(" "+detail, " from ")
		if s.Order, err = ParseOrder(strings.TrimSpace(order)); dated && err == nil {
			s.FirstYear, err = ParseYear(year)
		}
	case detail != "":
		err = pgerr.New(pgerr.InvalidParameterValue, `spelling "%s" not recognized`, text)
	}
	return s, err
}

// String returns the kind and then its mark or order, such as "number comma" or
// "date dmy from 1950". That of the zero value is empty.
func (s Spelling) String() string {
	text := strings.TrimSpace(kindNames[s.Kind] + " " + s.Mark.String() + s.Order.String())
	if s.FirstYear != 0 {
		text += " from " + strconv.Itoa(s.FirstYear)
	}
	return text
}

// Plain reports, quickly, that a field can be parsed as it is, without Append.
func (s Spelling) Plain(field string) bool {
	switch s.Kind {
	case Trimmed:
		return field != "" && isVisible(field[0]) && isVisible(field[len(field)-1])
	case Number, Whole:
		return isPlainNumber(field, s.Kind == Number && s.Mark == Point)
	case Date:
		return startsISO(field) && isVisible(field[len(field)-1])
	default:
		return true
	}
}

// Append appends PostgreSQL's input text for a field, or nothing for one that
// is NULL. What is no number or date at all is left for the parser to refuse.
func (s Spelling) Append(dst []byte, field string) ([]byte, error) {
	if s.Kind != AsIs {
		field = strings.TrimSpace(field)
	}
	switch {
	case field == "":
		return dst, nil
	case s.Kind == Number || s.Kind == Whole:
		return s.appendNumber(dst, field)
	case s.Kind == Date:
		return s.appendDate(dst, field)
	}
	return append(dst, field...), nil
}

func isVisible(c byte) bool { return ' ' < c && c <= '~' }
func isDigit(c byte) bool   { return c-'0' <= 9 }
func isLetter(c byte) bool  { return (c|0x20)-'a' < 26 }

// cutWhile splits text after the bytes at its start that pass a test.
func cutWhile(text string, passes func(byte) bool) (start, rest string) {
	i := 0
	for i < len(text) && passes(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

// cutDigits is cutWhile for digits, without a call for each.
func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

// valueOf returns the value of a few digits.
func valueOf(digits string) (n int) {
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}
