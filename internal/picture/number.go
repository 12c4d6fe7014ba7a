package picture

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// Number is a compiled template for numbers. Only one goroutine may use it at a time.
type Number struct {
	steps []numberStep
	has   symbols
	// before and after count the digits on either side of the point, and shift those after a V.
	before, after, shift int
	// Digits from firstZero on are shown even if they lead, and those before endZeros even if they trail.
	firstZero, endZeros int
	// beforeSign counts the digits before an S that stands ahead of the point, or is negative.
	beforeSign int
	digits     []byte
}

// numberStep is a pattern, or with no symbol a literal text.
type numberStep struct {
	symbol  symbols
	text    string
	letters letterCase
}

// symbols is a set of the patterns of a template.
type symbols uint32

const (
	nine symbols = 1 << iota
	zero
	point
	comma
	currency
	anchoredSign
	minus
	plus
	brackets
	roman
	ordinal
	shifted
	exponent
	fillMode
	blank
	// ignored is for patterns that PostgreSQL knows and does nothing for.
	ignored
	// leadingZeros is no pattern, but says that a zero stands before the point.
	leadingZeros
)

var numberPatterns = func() map[string]symbols {
	all := map[string]symbols{}
	for name, symbol := range map[string]symbols{
		"9": nine, "0": zero, ".": point, "D": point, ",": comma, "G": comma, "L": currency, "S": anchoredSign,
		"MI": minus, "PL": plus, "SG": minus | plus, "PR": brackets, "RN": roman, "TH": ordinal, "V": shifted,
		"EEEE": exponent, "FM": fillMode, "B": blank, "C": ignored, "SP": ignored,
	} {
		all[name], all[strings.ToLower(name)] = symbol, symbol
	}
	return all
}()

// clashes gives, for a pattern, those that may not come before it.
var clashes = []struct {
	symbol, earlier symbols
	message, detail string
}{
	{nine, brackets, `"9" must be ahead of "PR"`, ""},
	{zero, brackets, `"0" must be ahead of "PR"`, ""},
	{point, point, "multiple decimal points", ""},
	{point, shifted, `cannot use "V" and decimal point together`, ""},
	{shifted, point, `cannot use "V" and decimal point together`, ""},
	{anchoredSign, anchoredSign, `cannot use "S" twice`, ""},
	{anchoredSign, plus | minus | brackets, `cannot use "S" and "PL"/"MI"/"SG"/"PR" together`, ""},
	{minus, anchoredSign, `cannot use "S" and "MI" together`, ""},
	{plus, anchoredSign, `cannot use "S" and "PL" together`, ""},
	{minus | plus, anchoredSign, `cannot use "S" and "SG" together`, ""},
	{brackets, anchoredSign | plus | minus, `cannot use "PR" and "S"/"PL"/"MI"/"SG" together`, ""},
	{roman, roman, `cannot use "RN" twice`, ""},
	{exponent, exponent, `cannot use "EEEE" twice`, ""},
	{
		exponent, blank | fillMode | anchoredSign | brackets | minus | plus | roman | shifted,
		`"EEEE" is incompatible with other formats`, `"EEEE" may only be used together with digit and decimal point patterns.`,
	},
}

// CompileNumber reads a template. Whatever is not a pattern stands for itself.
func CompileNumber(template string) (*Number, error) {
	n := &Number{beforeSign: -1}
	for template != "" {
		key := longestKey(numberPatterns, template)
		step := numberStep{symbol: numberPatterns[key], letters: caseOf(key)}
		if template = template[len(key):]; key == "" {
			step.text, template, _ = cutLiteral(template)
		} else if err := n.add(step.symbol); err != nil {
			return nil, err
		}
		n.steps = append(n.steps, step)
	}
	if n.beforeSign == n.before+n.shift {
		n.beforeSign = -1
	}
	return n, nil
}

func (n *Number) uses(s symbols) bool { return n.has&s != 0 }

func (n *Number) add(symbol symbols) error {
	if n.uses(exponent) && symbol != exponent {
		return pgerr.New(pgerr.SyntaxError, `"EEEE" must be the last pattern used`)
	}
	for _, clash := range clashes {
		if clash.symbol == symbol && n.uses(clash.earlier) {
			return pgerr.New(pgerr.SyntaxError, "%s", clash.message).WithDetail("%s", clash.detail)
		}
	}
	switch {
	case symbol == blank && n.before+n.after > 0:
		symbol = ignored
	case symbol == anchoredSign && !n.uses(point):
		n.beforeSign = n.before
	case symbol == nine && n.uses(shifted):
		n.shift++
	case symbol&(nine|zero) != 0 && n.uses(point):
		n.after++
	case symbol == zero && !n.uses(leadingZeros):
		n.has, n.firstZero = n.has|leadingZeros, n.before
		fallthrough
	case symbol&(nine|zero) != 0:
		n.before++
	}
	if n.has |= symbol; symbol == zero {
		n.endZeros = n.before + n.after
	}
	if n.uses(roman) && n.uses(leadingZeros|point|anchoredSign|minus|plus|brackets|shifted|blank) {
		return pgerr.New(pgerr.SyntaxError, `"RN" is incompatible with other formats`).WithDetail(`"RN" may only be used together with "FM".`)
	}
	return nil
}

const (
	maxRoman   = 3999
	romanWidth = len("MMMDCCCLXXXVIII")
)

var romanNumerals = []struct {
	letters string
	value   int64
}{
	{"M", 1000}, {"CM", 900}, {"D", 500}, {"CD", 400}, {"C", 100}, {"XC", 90}, {"L", 50}, {"XL", 40},
	{"X", 10}, {"IX", 9}, {"V", 5}, {"IV", 4}, {"I", 1},
}

func appendRoman(dst []byte, n int64) []byte {
	if n < 1 || n > maxRoman {
		return appendCopies(dst, '#', romanWidth)
	}
	for _, numeral := range romanNumerals {
		for ; n >= numeral.value; n -= numeral.value {
			dst = append(dst, numeral.letters...)
		}
	}
	return dst
}
