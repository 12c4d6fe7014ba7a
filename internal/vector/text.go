package vector

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"strings"
	"sync/atomic"
	"unsafe"
)

// InlineBytes is the longest text that a view holds within itself.
const InlineBytes = 12

// View is one text: its length, then either the text itself padded with zeros,
// or its first four bytes and its offset in the vector's bytes. So two short
// texts are equal exactly if their views are, and two texts differ if their
// heads do.
type View struct {
	// Head holds the length in its low half, and the first four bytes.
	Head uint64
	// Tail holds the next eight bytes, or the offset.
	Tail uint64
}

// NewView returns the view of text, which stands at offset in its vector's
// bytes if it is too long to be inline.
func NewView(text string, offset int) View {
	// Two loads that may overlap cover a short text. Copying it would stall the loads that follow.
	var head, tail uint64
	switch b, n := BytesOf(text), len(text); {
	case n > InlineBytes:
		head, tail = uint64(binary.LittleEndian.Uint32(b)), uint64(offset)
	case n >= 8:
		head, tail = uint64(binary.LittleEndian.Uint32(b)), binary.LittleEndian.Uint64(b[n-8:])>>(8*(InlineBytes-n)&63)
	case n >= 4:
		head, tail = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))>>(8*(8-n)&63)
	case n > 0:
		head = uint64(b[0]) | uint64(b[n/2])<<(n/2*8&63) | uint64(b[n-1])<<((n-1)*8&63)
	}
	return View{Head: uint64(len(text)) | head<<32, Tail: tail}
}

// Len returns the length of the text in bytes.
func (w *View) Len() int { return int(uint32(w.Head)) }

// Text returns the text, borrowed from the view or from bytes.
func (w *View) Text(bytes []byte) string {
	n := w.Len()
	if n <= InlineBytes {
		return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(w), 4)), n)
	}
	return Borrow(bytes[w.Tail:][:n])
}

// Equal reports whether two views, each with its bytes, stand for the same text.
func (w *View) Equal(bytes []byte, other *View, otherBytes []byte) bool {
	if w.Head != other.Head {
		return false
	}
	if n := w.Len(); n > InlineBytes {
		return string(bytes[w.Tail:][:n]) == string(otherBytes[other.Tail:][:n])
	}
	return w.Tail == other.Tail
}

// Compare orders the texts of two views. It reads their bytes only if their first four agree.
func (w *View) Compare(bytes []byte, other *View, otherBytes []byte) int {
	if a, b := bits.ReverseBytes32(uint32(w.Head>>32)), bits.ReverseBytes32(uint32(other.Head>>32)); a != b {
		return cmp.Compare(a, b)
	}
	return strings.Compare(w.Text(bytes), other.Text(otherBytes))
}

// Cut returns the view of bytes from up to to of the text, within the same bytes.
func (w *View) Cut(bytes []byte, from, to int) View {
	return NewView(w.Text(bytes)[from:to], int(w.Tail)+from)
}

// Dictionary holds the texts that codes stand for.
type Dictionary struct {
	// ID is unique within the process, so that work on the entries is done once.
	ID uint64
	// Entries has the layout Views, and no NULL.
	Entries *Vector
	// Sorted promises ascending entries with no duplicate, so that codes
	// compare as their texts do.
	Sorted bool
}

var lastDictionary atomic.Uint64

// NewDictionary returns a dictionary of entries, which must no longer change.
func NewDictionary(entries *Vector, sorted bool) *Dictionary {
	return &Dictionary{ID: lastDictionary.Add(1), Entries: entries, Sorted: sorted}
}

// Dictionary returns the dictionary of a text vector that holds codes, or nil.
func (v *Vector) Dictionary() *Dictionary { return v.dict }

// SetDictionary makes the integer elements of a text vector codes of dict.
func (v *Vector) SetDictionary(dict *Dictionary) {
	v.dict, v.owned = dict, false
	if !v.bounded {
		v.SetBounds(0, int64(max(dict.Entries.rows-1, 0)))
	}
}

// View returns the view of a row's text, through the dictionary if there is one.
func (v *Vector) View(row int) *View {
	if v.dict != nil {
		return &Data[View](v.dict.Entries)[v.Int(row)]
	}
	return &Data[View](v)[row]
}

// Bytes returns what the results of View point into.
func (v *Vector) Bytes() []byte {
	if v.dict != nil {
		return v.dict.Entries.bytes
	}
	return v.bytes
}

// ShareBytes makes the views of v point into bytes.
func (v *Vector) ShareBytes(bytes []byte) { v.bytes, v.owned = bytes, false }

// Text returns a row's text. It is borrowed: valid only as long as v is.
func (v *Vector) Text(row int) string {
	if v.dict != nil {
		v, row = v.dict.Entries, int(v.Int(row))
	}
	return Data[View](v)[row].Text(v.bytes)
}

// Decode makes v a view of src that has no dictionary.
func (v *Vector) Decode(src *Vector) {
	if src.dict == nil {
		v.Alias(src)
		return
	}
	decode(Make[View](v, src.rows), src)
	v.ShareBytes(src.Bytes())
	v.nulls, v.constant = src.nulls, src.constant
}

// decode copies the views of all rows of src to dst.
func decode(dst []View, src *Vector) {
	if src.dict == nil {
		copy(dst, Data[View](src))
		return
	}
	entries := Data[View](src.dict.Entries)
	switch src.layout {
	case Int8:
		lookUp(dst, entries, Data[int8](src))
	case Int16:
		lookUp(dst, entries, Data[int16](src))
	default:
		lookUp(dst, entries, Data[int32](src))
	}
}

func lookUp[Code int8 | int16 | int32](dst, entries []View, codes []Code) {
	for i, code := range codes {
		dst[i] = entries[code]
	}
}

// AppendText appends a copy of text.
func (v *Vector) AppendText(text string) {
	if v.dict != nil && v.owned {
		v.dropDictionary()
	}
	v.SetText(v.grow(1), text)
}

// SetText sets a row to a copy of text, in an owned vector of the layout Views.
func (v *Vector) SetText(row int, text string) {
	Data[View](v)[row] = NewView(text, len(v.bytes))
	if len(text) > InlineBytes {
		copy(v.growBytes(len(text)), text)
	}
}

// growBytes adds n bytes to those of an owned vector, and returns them.
func (v *Vector) growBytes(n int) []byte {
	old := len(v.bytes)
	if old == 0 {
		v.own.bytes.Make(v.arena, 0)
	}
	v.bytes = v.own.bytes.Resize(v.arena, old+n)
	return v.bytes[old:]
}

// adopt copies the texts that views of v point to from bytes to v's own.
func (v *Vector) adopt(views []View, bytes []byte) {
	if len(bytes) == 0 {
		return
	}
	total := 0
	for i := range views {
		if n := views[i].Len(); n > InlineBytes {
			total += n
		}
	}
	if total == 0 {
		return
	}
	offset := len(v.bytes)
	v.growBytes(total)
	for i := range views {
		if view := &views[i]; view.Len() > InlineBytes {
			n := copy(v.bytes[offset:], view.Text(bytes))
			view.Tail = uint64(offset)
			offset += n
		}
	}
}
