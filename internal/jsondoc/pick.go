package jsondoc

// A pattern of @> looks at only some members of a value. Those can be picked out
// once, for all patterns that have the same keys. All here is in normal form.

// AppendOutline appends a pattern's keys, with null for each value that is no object.
func AppendOutline(dst []byte, pattern string) []byte {
	w := Job{}.workOn(pattern)
	defer w.release()
	return w.appendOutline(dst, 0)
}

func (w *workspace) appendOutline(dst []byte, n int32) []byte {
	if w.kind(n) != Object {
		return append(dst, "null"...)
	}
	dst = append(dst, '{')
	for key := n + 1; key < w.next(n); key = w.next(key + 1) {
		dst = w.appendOutline(append(append(AppendComma(dst), w.value(key)...), ": "...), key+1)
	}
	return append(dst, '}')
}

// AppendPicked appends the members of a value that are in an outline. The result
// contains a pattern with that outline just if the value does.
func AppendPicked(dst []byte, value, outline string) []byte {
	w := Job{}.workOn(value)
	defer w.release()
	w.pattern.parse(outline)
	return w.appendPicked(dst, 0, 0)
}

func (w *workspace) appendPicked(dst []byte, n, p int32) []byte {
	switch kind := w.kind(n); {
	case kind == Number:
		return append(dst, trimNumber(w.value(n))...)
	case kind != Object || w.pattern.kind(p) != Object:
		return append(dst, w.value(n)...)
	}
	dst = append(dst, '{')
	key, end := n+1, w.next(n)
	for wanted := p + 1; wanted < w.pattern.next(p); wanted = w.pattern.next(wanted + 1) {
		if key = w.seekKey(key, end, wanted); key == end {
			break
		}
		dst = w.appendPicked(append(append(AppendComma(dst), w.value(key)...), ": "...), key+1, wanted+1)
	}
	return append(dst, '}')
}

// IsExact reports whether a pattern is made of objects and scalars. A value then
// contains it just if the same text is picked from both.
func IsExact(pattern string) bool {
	w := Job{}.workOn(pattern)
	defer w.release()
	for n := range w.nodes {
		if w.kind(int32(n)) == Array {
			return false
		}
	}
	return w.kind(0) == Object
}
