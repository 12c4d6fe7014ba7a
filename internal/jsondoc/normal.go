package jsondoc

import (
	"bytes"
	"cmp"
	"slices"
)

// AppendNormal appends a value in normal form: shorter keys first, the last of
// equal keys alone, numbers as numerics, the fewest escapes, and one space after
// each comma and colon.
func AppendNormal(dst []byte, value string) ([]byte, error) { return Job{}.AppendNormal(dst, value) }

// AppendNormal is the function of that name.
func (j Job) AppendNormal(dst []byte, value string) ([]byte, error) {
	w := j.workOn(value)
	defer w.release()
	w.limit = len(dst) + MaxBytes
	return w.appendNormal(dst, 0)
}

// Normal checks text, and returns its value in normal form.
func Normal(text string) (string, error) {
	if err := Check(text); err != nil {
		return "", err
	}
	var room [512]byte
	normal, err := AppendNormal(room[:0], text)
	if err != nil || string(normal) == text {
		return text, err
	}
	return string(normal), nil
}

// member is a key's node, and its place in workspace.names.
type member struct{ node, from, to int32 }

func (w *workspace) appendNormal(dst []byte, n int32) (_ []byte, err error) {
	w.step()
	switch value := w.value(n); KindOf(value) {
	case Object:
		dst, err = w.appendObject(dst, n)
	case Array:
		dst = append(dst, '[')
		for child := n + 1; child < w.next(n) && err == nil; child = w.next(child) {
			dst, err = w.appendNormal(AppendComma(dst), child)
		}
		dst = append(dst, ']')
	case Number:
		dst, err = appendNumber(dst, value)
	case String:
		dst, err = w.appendString(dst, value)
	default:
		dst = append(dst, value...)
	}
	if err == nil && len(dst) > w.limit {
		err = errTooLong
	}
	return dst, err
}

// AppendComma appends what comes before an item of the array or object that dst ends within.
func AppendComma(dst []byte) []byte {
	if isOpening(dst[len(dst)-1]) {
		return dst
	}
	return append(dst, ", "...)
}

func (w *workspace) appendString(dst []byte, quoted string) (_ []byte, err error) {
	if _, ok := Plain(quoted); ok {
		return append(dst, quoted...), nil
	}
	start := len(w.names)
	w.names, err = AppendUnquoted(w.names, quoted)
	dst, w.names = AppendString(dst, w.names[start:]), w.names[:start]
	return dst, err
}

func (w *workspace) appendObject(dst []byte, n int32) (_ []byte, err error) {
	first, names := len(w.members), len(w.names)
	for key := n + 1; key < w.next(n); key = w.next(key + 1) {
		from := len(w.names)
		if w.names, err = AppendUnquoted(w.names, w.value(key)); err != nil {
			return dst, err
		}
		w.members = append(w.members, member{node: key, from: int32(from), to: int32(len(w.names))})
	}
	end := len(w.members)
	slices.SortFunc(w.members[first:], func(a, b member) int { return cmp.Or(w.compareKeys(a, b), int(a.node-b.node)) })
	dst = append(dst, '{')
	for i := first; i < end && err == nil; i++ {
		m, before := w.members[i], len(dst)
		dst = append(AppendString(AppendComma(dst), w.names[m.from:m.to]), ": "...)
		// A value that a later one replaces is still checked.
		if dst, err = w.appendNormal(dst, m.node+1); i+1 < end && w.compareKeys(m, w.members[i+1]) == 0 {
			dst, w.limit = dst[:before], w.limit-(len(dst)-before)
		}
	}
	w.members, w.names = w.members[:first], w.names[:names]
	return append(dst, '}'), err
}

func (w *workspace) compareKeys(a, b member) int {
	w.step()
	if longer := (a.to - a.from) - (b.to - b.from); longer != 0 {
		return int(longer)
	}
	return bytes.Compare(w.names[a.from:a.to], w.names[b.from:b.to])
}
