package types

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// ParseBool reads a boolean, or any prefix of one of its words that is not ambiguous.
func ParseBool(text string) (bool, error) {
	s := trimSpace(text)
	starts := func(word string, least int) bool {
		return least <= len(s) && len(s) <= len(word) && strings.EqualFold(s, word[:len(s)])
	}
	switch {
	case s == "t" || s == "f":
		return s == "t", nil
	case starts("true", 1) || s == "1" || starts("yes", 1) || starts("on", 2):
		return true, nil
	case starts("false", 1) || s == "0" || starts("no", 1) || starts("off", 2):
		return false, nil
	}
	return false, invalidSyntax(Bool, text)
}

// ParseInt reads a smallint, integer or bigint.
func ParseInt(text string, kind Kind) (int64, error) {
	s, negative := cutSign(text)
	n, plain := shortNumber(s)
	if negative {
		n = -n
	}
	var err error
	if !plain {
		n, err = parseAnyInt(trimSpace(text))
	}
	if lo, hi := kind.Range(); n < lo || n > hi || err != nil && errors.Is(err, strconv.ErrRange) {
		return 0, pgerr.New(pgerr.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, kind)
	}
	if err != nil {
		return 0, invalidSyntax(kind, text)
	}
	return n, nil
}

// parseOID reads an oid, which may be written as the integer with its bits.
func parseOID(text string) (int64, error) {
	n, err := strconv.ParseInt(trimSpace(text), 0, 64)
	switch {
	case n < math.MinInt32 || n > math.MaxUint32:
		return 0, pgerr.New(pgerr.NumericValueOutOfRange, `value "%s" is out of range for type oid`, text)
	case err != nil:
		return 0, invalidSyntax(OID, text)
	}
	return int64(uint32(n)), nil
}

// shortNumber reads one to eighteen digits and nothing else.
func shortNumber(s string) (n int64, ok bool) {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return 0, false
		}
		n = n*10 + int64(s[i]-'0')
	}
	return n, 0 < len(s) && len(s) < len(Pow10)
}

// parseAnyInt reads Go's syntax for integers, which is PostgreSQL's except that
// a leading zero does not mean octal.
func parseAnyInt(s string) (int64, error) {
	body, _ := cutSign(s)
	if basePrefix(body) != 10 {
		return strconv.ParseInt(s, 0, 64)
	}
	digits, ok := ungroup(body)
	if !ok {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseInt(s[:len(s)-len(body)]+digits, 10, 64)
}
