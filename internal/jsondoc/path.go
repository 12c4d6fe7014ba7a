package jsondoc

import (
	"strconv"
	"strings"
)

// Member returns the value of an object's key, or "" if there is none. Of equal
// keys the last counts, so only in normal form can it stop at the first.
func Member(value, key string, isNormal bool) (found string) {
	for c := Items(value); c.isObject && c.Next(); {
		if StringIs(c.Key, key) {
			if found = c.Value; isNormal {
				break
			}
		}
	}
	return found
}

// Element returns an element of an array, or "" if there is none. A negative
// index counts from the end.
func Element(value string, index int) string {
	if c := Items(value); !c.isObject && c.seek(index) {
		return c.Value
	}
	return ""
}

// seek moves a new cursor to an index, and reports whether there is such an item.
func (c *Cursor) seek(index int) bool {
	if index < 0 {
		index += Len(c.text)
	}
	for ; index >= 0 && c.Next(); index-- {
		if index == 0 {
			return true
		}
	}
	return false
}

// Step returns the item that one element of a path names: a key, or an index in
// digits. It returns "" if there is none.
func Step(value, step string, isNormal bool) string {
	if KindOf(value) != Array {
		return Member(value, step, isNormal)
	}
	if index, ok := parseIndex(step); ok {
		return Element(value, index)
	}
	return ""
}

func parseIndex(step string) (int, bool) {
	step = strings.TrimLeft(step, " \t\n\v\f\r")
	if step == "" || step[0] > '9' {
		return 0, false
	}
	index, err := strconv.ParseInt(step, 10, 32)
	return int(index), err == nil
}
