package parquetio

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The definition levels of a list's entries. A scalar has the first, or else level 1.
const (
	levelNull = iota
	levelEmpty
	levelNullElement
	levelElement
)

// entries is a column as Parquet has it: levels, and the values that are not NULL.
type entries struct {
	// Only lists have repetitions.
	definitions, repetitions []uint8
	// present is the definition level of a value.
	present uint8
	values  *vector.Vector
}

// flatten takes the NULLs out of a column, and the elements out of its lists.
func (l *layout) flatten(v *vector.Vector) entries {
	if l.list {
		return flattenLists(v, l.Type.Elem())
	}
	e := entries{definitions: make([]uint8, v.Len()), present: 1, values: v}
	fill(e.definitions, e.present)
	if v.Nulls() != nil {
		for row := range v.Nulls().All() {
			e.definitions[row] = levelNull
		}
		present := make(vector.Bitmap, vector.Words(v.Len())).Fill(v.Len())
		present.AndNot(v.Nulls())
		e.values = vector.New(v.Class(), nil)
		e.values.Gather(v, kernel.Positions(make([]uint32, 64*len(present)), present))
	}
	return e
}

func flattenLists(v *vector.Vector, elem types.Type) entries {
	e := entries{present: levelElement, values: vector.New(elem.Class(), nil)}
	add := func(definition uint8, place int) {
		e.definitions, e.repetitions = append(e.definitions, definition), append(e.repetitions, uint8(min(place, 1)))
	}
	for row := range v.Len() {
		if v.IsNull(row) {
			add(levelNull, 0)
			continue
		}
		a := types.ReadArray(v.Text(row), elem.Kind)
		if a.Len() == 0 {
			add(levelEmpty, 0)
		}
		for place, value := range a.All() {
			if value.IsNull() {
				add(levelNullElement, place)
			} else {
				add(levelElement, place)
				e.values.AppendValue(value)
			}
		}
	}
	return e
}

// store returns a column's entries, whose values are integers, floats or byte
// strings as the layout has them. It reports whether they all fit that.
func (l *layout) store(v *vector.Vector) (e entries, ok bool) {
	if l.list && !holdsLists(v, l.Type) {
		return e, false
	}
	e, ok = l.flatten(v), true
	switch t, values := l.valueType(), e.values; {
	case l.spelled:
		e.values = byteStrings(values.Len(), func(dst []byte, row int) []byte { return types.AppendText(dst, values.Borrowed(row), t, time.UTC) })
	case t.Kind == types.Date:
		e.values = dates.toUnix(values)
	case t.Kind == types.Timestamp || t.Kind == types.TimestampTZ:
		e.values, ok = timestamps.toUnix(values), timestamps.holds(values)
	case t.Kind == types.Interval:
		e.values, ok = storeIntervals(values), holdsIntervals(values)
	case t.Kind == types.Numeric:
		e.values, ok = storeDecimals(values, &l.element)
	}
	return e, ok
}

// byteStrings returns what appendRow appends for each of some rows.
func byteStrings(rows int, appendRow func(dst []byte, row int) []byte) *vector.Vector {
	strings := vector.New(types.TextClass, nil)
	var b []byte
	for row := range rows {
		b = appendRow(b[:0], row)
		strings.AppendText(vector.Borrow(b))
	}
	return strings
}

// timeline moves dates or timestamps to Parquet's epoch. Minus infinity becomes
// the negation of infinity, as other programs have it.
type timeline struct{ epoch, infinity int64 }

var (
	dates      = timeline{types.UnixEpochDays, types.DateInfinity}
	timestamps = timeline{types.UnixEpochMicros, types.TimestampInfinity}
)

// holds reports whether no time is too late to be moved, which no date is.
func (t timeline) holds(v *vector.Vector) bool {
	if _, hi := v.TightBounds(); hi < t.infinity-t.epoch {
		return true
	}
	return !slices.ContainsFunc(v.Int64s(new([]int64)), func(at int64) bool { return at != t.infinity && at >= t.infinity-t.epoch })
}

func (t timeline) toUnix(v *vector.Vector) *vector.Vector {
	moved := vector.New(types.IntegerClass, nil)
	times := vector.Make[int64](moved, v.Len())
	vector.CopyInts(times, v)
	for i, at := range times {
		switch at {
		case t.infinity:
		case ^t.infinity:
			times[i] = -t.infinity
		default:
			times[i] += t.epoch
		}
	}
	return moved
}

func storeIntervals(v *vector.Vector) *vector.Vector {
	return byteStrings(v.Len(), func(dst []byte, row int) []byte {
		s := v.Span(row)
		dst = binary.LittleEndian.AppendUint32(dst, uint32(s.Months))
		dst = binary.LittleEndian.AppendUint32(dst, uint32(s.Days))
		return binary.LittleEndian.AppendUint32(dst, uint32(s.Micros/1000))
	})
}

func storeDecimals(v *vector.Vector, element *format.SchemaElement) (_ *vector.Vector, ok bool) {
	isNarrow := element.Type.V == format.Int64
	if v.Layout() == vector.Views || v.Scale() != element.Scale.V || isNarrow && !v.Layout().IsInt() {
		if v, ok = rescaled(v, element.Scale.V); !ok {
			return nil, false
		}
	}
	if ok = withinDigits(v, int(element.Precision.V)); isNarrow || !ok {
		return v, ok
	}
	return byteStrings(v.Len(), func(dst []byte, row int) []byte {
		coefficient := v.Coefficient(row)
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(coefficient.Hi)), coefficient.Lo)
	}), true
}

// rescaled returns the coefficients at a scale, as narrow as they can be, if that changes no value.
func rescaled(v *vector.Vector, scale int32) (*vector.Vector, bool) {
	out := vector.New(types.DecimalClass, nil)
	for row := range v.Len() {
		d := v.Decimal(row)
		rounded := d.Round(scale)
		if rounded.Wide != "" || rounded.Cmp(d) != 0 {
			return nil, false
		}
		out.AppendDecimal(rounded)
	}
	return out, true
}
