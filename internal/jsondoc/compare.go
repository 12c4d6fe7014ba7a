package jsondoc

import "encoding/binary"

// AppendKey appends bytes that compare as values in normal form do: by kind, then
// arrays and objects by their length, and then item by item.
func (j Job) AppendKey(dst []byte, value string) []byte {
	// PostgreSQL puts an empty array before all scalars, but only at the top.
	if value == "[]" || value == "" {
		return append(dst, 0)
	}
	w := j.workOn(value)
	defer w.release()
	for _, n := range w.nodes {
		w.step()
		text := value[n.from:n.to]
		kind := KindOf(text)
		switch dst = append(dst, byte(kind)+1); kind {
		case String:
			dst, _ = AppendUnquoted(dst, text)
			dst = append(dst, 0)
		case Number:
			dst = appendNumberKey(dst, text)
		case Boolean:
			dst = append(dst, text[0])
		case Array, Object:
			dst = binary.BigEndian.AppendUint32(dst, uint32(n.children))
		case Null:
		}
	}
	return dst
}

// Contains is the operator @> on values in normal form. Two arrays can take time
// in the product of their lengths.
func (j Job) Contains(value, pattern string) bool {
	if value == pattern {
		return true
	}
	w := j.workOn(value)
	defer w.release()
	w.pattern.parse(pattern)
	if w.kind(0) == Array && w.pattern.kind(0).IsScalar() {
		return w.hasElement(0, 0)
	}
	return w.contains(0, 0)
}

// contains compares a node of the value with one of the pattern.
func (w *workspace) contains(n, p int32) bool {
	w.step()
	switch kind := w.kind(n); {
	case kind != w.pattern.kind(p):
		return false
	case kind == Object:
		return w.hasMembers(n, p)
	case kind == Array:
		for element := p + 1; element < w.pattern.next(p); element = w.pattern.next(element) {
			if !w.hasElement(n, element) {
				return false
			}
		}
		return true
	case kind == Number:
		return trimNumber(w.value(n)) == trimNumber(w.pattern.value(p))
	}
	return w.value(n) == w.pattern.value(p)
}

func (w *workspace) hasElement(array, p int32) bool {
	for element := array + 1; element < w.next(array); element = w.next(element) {
		if w.contains(element, p) {
			return true
		}
	}
	return false
}

func (w *workspace) hasMembers(object, p int32) bool {
	key, end := object+1, w.next(object)
	for wanted := p + 1; wanted < w.pattern.next(p); wanted = w.pattern.next(wanted + 1) {
		if key = w.seekKey(key, end, wanted); key == end || !w.contains(key+1, wanted+1) {
			return false
		}
	}
	return true
}

// seekKey returns the key, from one on, that is a key of the pattern, or else end.
// As all objects have their keys in one order, no search goes back.
func (w *workspace) seekKey(key, end, wanted int32) int32 {
	for key < end && w.value(key) != w.pattern.value(wanted) {
		key = w.next(key + 1)
	}
	return key
}

// Has is the operator ?: whether text is a key of an object, an element of an
// array, or the value itself.
func Has(value, text string) bool {
	if KindOf(value) == String {
		return StringIs(value, text)
	}
	for c := Items(value); c.Next(); {
		if c.isNamed(text) {
			return true
		}
	}
	return false
}

// isNamed reports whether the item is a member with a key, or an element that is that string.
func (c *Cursor) isNamed(text string) bool {
	if c.isObject {
		return StringIs(c.Key, text)
	}
	return c.Value[0] == '"' && StringIs(c.Value, text)
}
