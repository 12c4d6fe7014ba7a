package jsondoc

// isSpace also holds for control characters, which no checked text has between its tokens.
func isSpace(c byte) bool { return c <= ' ' }

// startOf returns the offset of a value's first token.
func startOf(text string) (at int) {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	return at
}

// skipGap skips what lies between keys and values. Each skip returns the offset after that.
func skipGap(text string, at int) int {
	for at < len(text) && (isSpace(text[at]) || text[at] == ',' || text[at] == ':') {
		at++
	}
	return at
}

func skipString(text string, at int) int {
	for at++; at < len(text); at++ {
		switch text[at] {
		case '"':
			return at + 1
		case '\\':
			at++
		}
	}
	return len(text)
}

func isOpening(c byte) bool { return c == '[' || c == '{' }

func isClosing(c byte) bool { return c == ']' || c == '}' }

// skipToken skips a scalar or a bracket.
func skipToken(text string, at int) int {
	switch c := text[at]; {
	case c == '"':
		return skipString(text, at)
	case isOpening(c) || isClosing(c):
		return at + 1
	}
	for at++; at < len(text) && text[at] != ',' && !isClosing(text[at]) && !isSpace(text[at]); {
		at++
	}
	return at
}

func skipValue(text string, at int) int {
	if !isOpening(text[at]) {
		return skipToken(text, at)
	}
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = skipString(text, at) - 1
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return at
}

// Trim returns a value without the space around it.
func Trim(value string) string {
	value = value[startOf(value):]
	for value != "" && isSpace(value[len(value)-1]) {
		value = value[:len(value)-1]
	}
	return value
}

// Cursor steps through the elements of an array or the members of an object.
type Cursor struct {
	// Key is a member's, with its quotes and escapes.
	Key, Value string

	text     string
	isObject bool
	// from and to enclose the current item.
	from, to int
}

// Items returns a cursor before the first item of a value. A scalar has none.
func Items(value string) Cursor {
	at := startOf(value)
	if at == len(value) || !isOpening(value[at]) {
		return Cursor{}
	}
	return Cursor{text: value, isObject: value[at] == '{', to: at + 1}
}

// Next moves to the next item, and reports whether there is one.
func (c *Cursor) Next() bool {
	text := c.text
	at := skipGap(text, c.to)
	if at == len(text) || isClosing(text[at]) {
		return false
	}
	if c.from = at; c.isObject {
		end := skipString(text, at)
		if c.Key, at = text[at:end], skipGap(text, end); at == len(text) {
			return false
		}
	}
	c.to = skipValue(text, at)
	c.Value = text[at:c.to]
	return true
}

// Len returns the number of a value's items.
func Len(value string) int {
	n := 0
	for c := Items(value); c.Next(); {
		n++
	}
	return n
}
