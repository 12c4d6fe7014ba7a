package jsondoc

import "github.com/terrace/terrace/internal/pgerr"

// The edits take values in normal form. What they append is JSON, which
// AppendNormal must then put in that form.

// AppendConcat is the operator ||. Two objects are merged; all else is joined as arrays.
func AppendConcat(dst []byte, a, b string) []byte {
	kind, brackets := Array, "[]"
	if KindOf(a) == Object && KindOf(b) == Object {
		kind, brackets = Object, "{}"
	}
	dst = append(dst, brackets[0])
	for _, items := range [...]string{a, b} {
		if KindOf(items) == kind {
			items = items[1 : len(items)-1]
		}
		if items != "" {
			dst = append(AppendComma(dst), items...)
		}
	}
	return append(dst, brackets[1])
}

// AppendWithout appends a value without the members whose keys, or the elements whose
// strings, are among names.
func AppendWithout(dst []byte, value string, names []string) ([]byte, error) {
	if KindOf(value).IsScalar() {
		return dst, cannot("delete from scalar")
	}
	dst = append(dst, value[0])
items:
	for c := Items(value); c.Next(); {
		for _, name := range names {
			if c.isNamed(name) {
				continue items
			}
		}
		dst = append(AppendComma(dst), value[c.from:c.to]...)
	}
	return append(dst, value[len(value)-1]), nil
}

// AppendWithoutElement appends an array without the element at an index.
func AppendWithoutElement(dst []byte, value string, index int) ([]byte, error) {
	switch c := Items(value); {
	case KindOf(value).IsScalar():
		return dst, cannot("delete from scalar")
	case c.isObject:
		return dst, cannot("delete from object using integer index")
	case c.seek(index):
		return c.appendWithoutItem(dst), nil
	}
	return append(dst, value...), nil
}

func (c *Cursor) appendWithoutItem(dst []byte) []byte {
	if next := skipGap(c.text, c.to); next > c.to {
		return append(append(dst, c.text[:c.from]...), c.text[next:]...)
	}
	return append(append(dst, c.text[:max(c.from-len(", "), 1)]...), c.text[c.to:]...)
}

func cannot(what string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, "cannot %s", what)
}

// Action is what an Edit does at the end of its path.
type Action uint8

// The actions. Where the path's last item is missing, all but the first two add it.
const (
	Delete Action = iota
	Replace
	Set
	// Assign is Set that also makes the arrays and objects on the way, and fills gaps with null.
	Assign
	InsertBefore
	InsertAfter
)

// Edit is a change to the item at the end of a path.
type Edit struct {
	Action Action
	Path   []string
	// EndsInNull says that a NULL follows Path, which is an error if it is reached.
	EndsInNull bool
	Item       string
}

// Append appends a value with the edit made. A path that leads nowhere changes nothing.
func (e *Edit) Append(dst []byte, value string) ([]byte, error) {
	switch isScalar := KindOf(value).IsScalar(); {
	case isScalar && e.Action == Delete:
		return dst, cannot("delete path in scalar")
	case isScalar && e.Action != Assign:
		return dst, cannot("set path in scalar")
	case len(e.Path) == 0 && !e.EndsInNull, len(value) == len("[]") && e.Action < Set:
		return append(dst, value...), nil
	}
	return e.appendAt(dst, value, 0)
}

func (e *Edit) appendAt(dst []byte, value string, level int) ([]byte, error) {
	if level == len(e.Path) {
		return dst, pgerr.New(pgerr.NullValueNotAllowed, "path element at position %d is null", level+1)
	}
	c, step := Items(value), e.Path[level]
	found, index := false, 0
	if KindOf(value) == Array {
		if index, found = parseIndex(step); !found {
			return dst, pgerr.New(pgerr.InvalidTextRepresentation, `path element at position %d is not an integer: "%s"`, level+1, step)
		}
		found = c.seek(index)
	}
	for c.isObject && !found && c.Next() {
		found = c.isNamed(step)
	}
	switch isLast := level == len(e.Path)-1 && !e.EndsInNull; {
	case found && isLast:
		return e.appendChanged(dst, &c)
	case found:
		dst, err := e.appendAt(append(dst, value[:c.to-len(c.Value)]...), c.Value, level+1)
		return append(dst, value[c.to:]...), err
	case e.Action == Assign:
		return e.appendMissing(dst, value, level)
	case !isLast || e.Action < Set || KindOf(value).IsScalar():
		return append(dst, value...), nil
	case c.isObject:
		dst = append(AppendString(AppendComma(append(dst, value[:len(value)-1]...)), step), ": "...)
		return append(append(dst, e.Item...), '}'), nil
	case index < 0 && value != "[]":
		return append(AppendComma(append(append(dst, '['), e.Item...)), value[1:]...), nil
	}
	return append(append(AppendComma(append(dst, value[:len(value)-1]...)), e.Item...), ']'), nil
}

// appendChanged appends the cursor's array or object, with the edit made to its item.
func (e *Edit) appendChanged(dst []byte, c *Cursor) ([]byte, error) {
	before, after := c.text[:c.to-len(c.Value)], c.text[c.to:]
	switch {
	case e.Action == Delete:
		return c.appendWithoutItem(dst), nil
	case e.Action <= Assign:
		dst = append(append(dst, before...), e.Item...)
	case c.isObject:
		return dst, cannot("replace existing key").WithHint("Try using the function jsonb_set to replace key value.")
	case e.Action == InsertBefore:
		dst = append(AppendComma(append(append(dst, before...), e.Item...)), c.Value...)
	default:
		dst = append(AppendComma(append(dst, c.text[:c.to]...)), e.Item...)
	}
	return append(dst, after...), nil
}

// appendMissing appends a value that lacks the item at a level of the path, with the rest of the path added.
func (e *Edit) appendMissing(dst []byte, value string, level int) (_ []byte, err error) {
	if KindOf(value).IsScalar() {
		return dst, cannot("replace existing key").WithDetail("The path assumes key is a composite object, but it is a scalar value.")
	}
	if level >= MaxDepth {
		return dst, errTooDeep
	}
	step := e.Path[level]
	if dst = append(dst, value[:len(value)-1]...); KindOf(value) == Object {
		dst = append(AppendString(AppendComma(dst), step), ": "...)
	} else {
		index, _ := parseIndex(step)
		if index < 0 {
			return dst, pgerr.New(pgerr.InvalidParameterValue, "path element at position %d is out of range: %d", level+1, index)
		} else if len(dst)+index*len("null, ") > MaxBytes {
			return dst, errTooLong
		}
		for range index - Len(value) {
			dst = append(AppendComma(dst), "null"...)
		}
		dst = AppendComma(dst)
	}
	if level+1 == len(e.Path) {
		dst = append(dst, e.Item...)
	} else if _, isIndex := parseIndex(e.Path[level+1]); isIndex {
		dst, err = e.appendMissing(dst, "[]", level+1)
	} else {
		dst, err = e.appendMissing(dst, "{}", level+1)
	}
	return append(dst, value[len(value)-1]), err
}
