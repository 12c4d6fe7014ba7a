package spelling

import (
	"net/netip"
	"strings"
	"time"
)

// Traits is what a field shows of its column. Those of many fields add up by |.
type Traits uint32

// The traits. A blank field has only Blank.
const (
	Blank Traits = 1 << iota
	// These rule a type out.
	NotNumber
	NotDate
	NotTime
	NotBoolean
	NotUUID
	// Lossy marks a field whose type would not keep all that it says, such as 007.
	Lossy
	// Respelled marks a field that PostgreSQL may not read as it is.
	Respelled

	// NeedsPoint and NeedsComma mark a number that only one decimal mark reads.
	NeedsPoint
	NeedsComma
	// OpenPoint marks 1.234 and OpenComma 1,234, which each mark reads differently.
	OpenPoint
	OpenComma
	// PointFraction and CommaFraction mark a fraction or an exponent under that mark.
	PointFraction
	CommaFraction
	// Finite marks a number in digits, and Large one that is no bigint.
	Finite
	Large
	// Doubtful marks 555 123 456, (12) and 12-, which may be no amounts, and
	// Grouped 1 234, which is one.
	Doubtful
	Grouped

	// NotDMY, NotMDY and NotYMD mark a date that rules an order out, and
	// OpenOrder one that two orders read differently.
	NotDMY
	NotMDY
	NotYMD
	OpenOrder
	// Dotted marks 31.01.2024, and Undotted any other date that needs an order.
	Dotted
	Undotted
	// Timed marks a date with a time.
	Timed
	Zoned
	Unzoned
)

// Text is the traits of a field that can only be text.
const Text = NotNumber | NotDate | NotTime | NotBoolean | NotUUID

// OpenMark is either of the traits that leave the decimal mark open.
const OpenMark = OpenPoint | OpenComma

// maxDigits is the longest number that is taken for one.
const maxDigits = 1000

// Has reports whether t has all of the given traits.
func (t Traits) Has(all Traits) bool { return t&all == all }

// Any reports whether t has one of the given traits.
func (t Traits) Any(some Traits) bool { return t&some != 0 }

func (t Traits) when(holds bool) Traits {
	if holds {
		return t
	}
	return 0
}

// Examine returns the traits of a field.
func Examine(field string) Traits {
	if t, ok := examinePlain(field); ok {
		return t
	}
	return examineInFull(field)
}

func examineInFull(field string) Traits {
	text := strings.TrimSpace(field)
	if text == "" {
		return Blank
	}
	t := examineDate(text)
	if t == Text {
		t = examineNumber(text)
	}
	if t == Text {
		t = examineOther(text)
	}
	return t | Respelled.when(len(text) < len(field))
}

// examinePlain is a short cut for the usual numbers, such as -12 and 12.50, and dates.
func examinePlain(field string) (Traits, bool) {
	const number = Text&^NotNumber | Finite
	whole, rest := cutDigits(strings.TrimPrefix(field, "-"))
	switch {
	case whole == "" || len(whole) > 18 || len(whole) > 1 && whole[0] == '0':
		return 0, false
	case rest == "":
		return number, true
	case len(whole) == 4 && startsISO(field):
		return examineISO(field)
	case rest[0] != '.':
		return 0, false
	}
	fraction, rest := cutDigits(rest[1:])
	return number | NeedsPoint | PointFraction, rest == "" && fraction != "" && len(fraction) != 3 && len(field) <= maxDigits
}

// examineISO knows 2024-01-31, and that with a time.
func examineISO(field string) (Traits, bool) {
	const dateOnly = len(time.DateOnly)
	if !isDigit(field[5]) || !isDigit(field[6]) || !isDigit(field[8]) || !isVisible(field[len(field)-1]) ||
		dayOf(field[:4], valueOf(field[5:7]), field[8:dateOnly]) == (day{}) {
		return 0, false
	}
	return Text&^NotDate | examineClock(field[dateOnly:]), len(field) == dateOnly || field[dateOnly] == ' ' || field[dateOnly] == 'T'
}

func examineNumber(text string) Traits {
	point, isPoint := readNumeral(text, Point)
	comma, isComma := readNumeral(text, Comma)
	t, n := Text&^NotNumber|Finite, point
	switch {
	case !isPoint && !isComma:
		return Text
	case !isComma:
		t |= NeedsPoint
	case !isPoint:
		t, n = t|NeedsComma, comma
	case point.marked:
		t |= OpenPoint
	case comma.marked:
		t |= OpenComma
	}
	// A code such as 12E3 is not how a program writes a number.
	code := n.exponent != "" && (len(n.whole) != 1 || !n.marked && isDigit(n.exponent[0]))
	padded := len(n.whole) > 1 && n.whole[0] == '0'
	return t |
		PointFraction.when(isPoint && (point.marked || point.exponent != "")) |
		CommaFraction.when(isComma && (comma.marked || comma.exponent != "")) |
		Lossy.when(n.plus && !n.marked || padded || code || n.marked && n.fraction == "" || len(text) > maxDigits) |
		Large.when(n.isLarge()) |
		Doubtful.when(n.accounting || n.group == " " || n.isAddress()) |
		Grouped.when(n.group != "" && strings.Index(n.whole, n.group) < 3 && !n.isAddress()) |
		Respelled.when(!isPlainNumber(text, true))
}

// isAddress reports whether a number is also an IP address.
func (n *numeral) isAddress() bool {
	if n.group != "." || strings.Count(n.whole, ".") != 3 {
		return false
	}
	_, err := netip.ParseAddr(n.whole)
	return err == nil
}

func (n *numeral) isLarge() bool {
	const largest = "9223372036854775807"
	if len(n.whole) < len(largest) {
		return false
	}
	return len(n.whole) > len(largest) || n.whole > largest
}

func examineDate(text string) Traits {
	d, ok := readDate(text)
	if !ok {
		return Text
	}
	t := Text&^NotDate | Lossy.when(d.loose) | Respelled.when(!startsISO(text)) |
		NotDMY.when(d.readings[DMY] == day{}) | NotMDY.when(d.readings[MDY] == day{}) |
		NotYMD.when(d.readings[YMD] == day{}) | OpenOrder.when(d.readings[AnyOrder] == day{})
	if t.Any(NotDMY | NotMDY | NotYMD | OpenOrder) {
		t |= Dotted.when(d.dotted) | Undotted.when(!d.dotted)
	}
	return t | examineClock(d.rest)
}

// examineClock returns the traits of what follows a date.
func examineClock(rest string) Traits {
	if rest == "" {
		return Unzoned
	}
	c, ok := readClock(strings.TrimPrefix(rest[1:], " "))
	// After a T, PostgreSQL wants an hour of two digits.
	ok = ok && (rest[0] != 'T' || isDigit(rest[1]) && isDigit(rest[2]))
	return Timed | Lossy.when(!ok || c.fine) | Zoned.when(c.zoned) | Unzoned.when(!c.zoned)
}

func examineOther(text string) Traits {
	switch text {
	case "NaN", "nan", "Infinity", "-Infinity", "inf", "-inf", "Inf", "-Inf":
		return Text&^NotNumber | PointFraction | CommaFraction
	}
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		// Folding also takes the long s, which PostgreSQL does not.
		return Text &^ NotBoolean.when(len(text) <= len("false"))
	}
	// Without seconds it may be a score or a length of time.
	if c, ok := readClock(text); ok && c.seconds && !c.zoned && !c.fine {
		return Text &^ NotTime
	}
	return Text &^ NotUUID.when(isUUID(text))
}

// isUUID knows only the form that a uuid is written back in.
func isUUID(text string) bool {
	const shape = "00000000-0000-0000-0000-000000000000"
	if len(text) != len(shape) {
		return false
	}
	for i := range len(shape) {
		if c := text[i]; shape[i] == '-' && c != '-' || shape[i] != '-' && !isDigit(c) && c-'a' > 5 {
			return false
		}
	}
	return true
}
