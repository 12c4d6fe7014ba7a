package parquetio

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Values is some whole rows of a leaf, copied from their pages: the levels of
// each entry, and the stored values of those that have one.
type Values struct {
	// Repetitions is empty for a leaf that is in no list.
	Definitions, Repetitions []uint8

	leaf  *Leaf
	arena *memory.Arena
	count int
	// suspect says that some strings are not known to be valid text.
	suspect bool
	// dictionary is that of own.codes. Strings stay codes as long as all of them are.
	dictionary *Values
	// shared is the vectors' form of a dictionary, made when it is first needed.
	shared *vector.Dictionary

	// dense has a row for each value, and rows for each row.
	strings, dense, rows vector.Vector
	builder              types.ArrayBuilder
	// built covers the builder.
	built Reserve
	own   struct {
		// data holds values of one width, or the bytes of strings.
		data, definitions, repetitions memory.Buffer[byte]
		views                          memory.Buffer[vector.View]
		codes                          memory.Buffer[int32]
		places                         memory.Buffer[uint32]
		nulls                          memory.Buffer[uint64]
	}
}

// NewValues returns room for r to read into.
func (r *ChunkReader) NewValues() *Values { return &Values{leaf: &r.leaf, arena: r.arena} }

// Leaf returns the leaf whose values these are.
func (v *Values) Leaf() *Leaf { return v.leaf }

// Free gives back the slabs of v and of the vectors that it has returned.
func (v *Values) Free() {
	v.strings.Free()
	v.dense.Free()
	v.rows.Free()
	v.built.Free()
	v.own.data.Free()
	v.own.definitions.Free()
	v.own.repetitions.Free()
	v.own.views.Free()
	v.own.codes.Free()
	v.own.places.Free()
	v.own.nulls.Free()
}

func (v *Values) reset() {
	v.count, v.suspect, v.dictionary, v.shared = 0, false, nil, nil
	v.Definitions, v.Repetitions = v.own.definitions.Make(v.arena, 0), v.own.repetitions.Make(v.arena, 0)
	v.own.data.Make(v.arena, 0)
	v.own.views.Make(v.arena, 0)
	v.own.codes.Make(v.arena, 0)
}

// grow adds n items to a buffer, and returns them.
func grow[T any](b *memory.Buffer[T], arena *memory.Arena, n int) []T {
	old := len(b.Items())
	return b.Resize(arena, old+n)[old:]
}

// extend appends items to a buffer, and returns all that it holds.
func extend[T any](b *memory.Buffer[T], arena *memory.Arena, items []T) []T {
	copy(grow(b, arena, len(items)), items)
	return b.Items()
}

// add appends a page's values from from up to to.
func (v *Values) add(p *page, from, to int, dictionary *Values) {
	v.count += to - from
	switch width := v.leaf.width; {
	case p.codes != nil && width > 0:
		lookUp(grow(&v.own.data, v.arena, (to-from)*width), dictionary.own.data.Items(), memory.Cast[uint32](p.codes[from:to]), width)
	case width > 0:
		extend(&v.own.data, v.arena, p.data[from*width:to*width])
	case p.codes != nil:
		v.dictionary = dictionary
		extend(&v.own.codes, v.arena, p.codes[from:to])
		// A vector's dictionary must be valid even in the entries that no row has.
		if len(v.own.views.Items()) > 0 || dictionary.suspect && v.leaf.isText() {
			v.resolveCodes()
		}
	default:
		v.resolveCodes()
		v.addStrings(p, from, to)
	}
}

func lookUp(dst, entries []byte, codes []uint32, width int) {
	switch width {
	case 4:
		kernel.Gather(memory.Cast[int32](dst), memory.Cast[int32](entries), codes)
	case 8:
		kernel.Gather(memory.Cast[int64](dst), memory.Cast[int64](entries), codes)
	default:
		for i, code := range codes {
			copy(dst[i*width:], entries[int(code)*width:][:width])
		}
	}
}

func (v *Values) addStrings(p *page, from, to int) {
	v.suspect = v.suspect || !p.clean
	start, ends := p.offsets[from], p.offsets[from+1:to+1]
	shift := len(v.own.data.Items()) - int(start)
	extend(&v.own.data, v.arena, p.data[start:p.offsets[to]])
	views, text := grow(&v.own.views, v.arena, len(ends)), vector.Borrow(p.data)
	for i, end := range ends {
		start += p.gap
		views[i] = vector.NewView(text[start:end], int(start)+shift)
		start = end
	}
}

// resolveCodes appends the strings that the codes stand for, in their place.
func (v *Values) resolveCodes() {
	if v.dictionary == nil {
		return
	}
	entries, bytes, codes := v.dictionary.own.views.Items(), v.dictionary.own.data.Items(), v.own.codes.Items()
	views := grow(&v.own.views, v.arena, len(codes))
	for i, code := range codes {
		text := entries[code].Text(bytes)
		views[i] = vector.NewView(text, len(v.own.data.Items()))
		if len(text) > vector.InlineBytes {
			extend(&v.own.data, v.arena, vector.BytesOf(text))
		}
	}
	v.suspect, v.dictionary = v.suspect || v.dictionary.suspect, nil
	v.own.codes.Make(v.arena, 0)
}

// byteStrings returns the values as the bytes that are stored.
func (v *Values) byteStrings() *vector.Vector {
	strings, data := &v.strings, v.own.data.Items()
	strings.Init(types.TextClass, v.arena)
	switch d, width := v.dictionary, v.leaf.width; {
	case d != nil:
		if d.shared == nil {
			d.shared = vector.NewDictionary(d.byteStrings(), false)
		}
		vector.Wrap(strings, v.own.codes.Items())
		strings.SetDictionary(d.shared)
		return strings
	case width > 0:
		v.suspect = true
		views := vector.Make[vector.View](strings, v.count)
		for i := range views {
			views[i] = vector.NewView(vector.Borrow(data[i*width:][:width]), i*width)
		}
	default:
		vector.Wrap(strings, v.own.views.Items())
	}
	strings.ShareBytes(data)
	return strings
}

// fault returns the error of the row that has a value.
func (v *Values) fault(value int, err error) error {
	row := -1
	for i, level := range v.Definitions {
		if len(v.Repetitions) == 0 || v.Repetitions[i] == 0 {
			row++
		}
		if level == v.leaf.Definition {
			if value--; value < 0 {
				break
			}
		}
	}
	return &RowError{Row: row, Err: err}
}
