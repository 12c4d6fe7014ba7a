package spelling

import "strings"

// keptDigits is how many digits of a second's fraction a timestamp keeps.
const keptDigits = 6

// clock is a time of day as it is written.
type clock struct {
	seconds, zoned bool
	// fine marks a fraction finer than a microsecond.
	fine bool
}

// readClock reads h:mm, then perhaps seconds, their fraction, AM or PM, and a zone.
func readClock(text string) (c clock, ok bool) {
	hour, rest := cutDigits(text)
	if rest, ok = cutSixtieths(rest); !ok || hour == "" || len(hour) > 2 {
		return c, false
	}
	if rest, c.seconds = cutSixtieths(rest); c.seconds && len(rest) > 1 && rest[0] == '.' {
		var fraction string
		if fraction, rest = cutDigits(rest[1:]); fraction == "" || len(fraction) > 2*keptDigits {
			return c, false
		}
		c.fine = len(strings.TrimRight(fraction, "0")) > keptDigits
	}
	hours := 23
	rest = strings.TrimPrefix(rest, " ")
	if half, after := cutWhile(rest, isLetter); strings.EqualFold(half, "am") || strings.EqualFold(half, "pm") {
		hours, rest = 12, strings.TrimPrefix(after, " ")
	}
	c.zoned = rest != ""
	return c, valueOf(hour) <= hours && (!c.zoned || isZone(rest))
}

// cutSixtieths takes a colon and two digits below 60.
func cutSixtieths(text string) (rest string, ok bool) {
	if len(text) < 3 || text[0] != ':' || text[1]-'0' > 5 || !isDigit(text[2]) {
		return text, false
	}
	return text[3:], true
}

// isZone knows offsets and the names of UTC. Other abbreviations name several zones.
func isZone(text string) bool {
	if text == "Z" || text == "UTC" || text == "GMT" {
		return true
	}
	digits, rest := cutDigits(text[1:])
	if len(digits) == 4 && digits[2] < '6' {
		digits = digits[:2]
	} else {
		rest, _ = cutSixtieths(rest)
	}
	return (text[0] == '+' || text[0] == '-') && len(digits) == 2 && valueOf(digits) <= 15 && rest == ""
}
