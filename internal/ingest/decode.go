package ingest

import (
	"slices"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// values are the fields of one column in the first rows of a batch.
type values struct {
	block *block
	// data is the block's, and can be read for the length of padding past any field.
	data []byte
	// fields has that of a row at the row's number times stride.
	fields       []field
	stride, rows int
}

func (vs *values) at(row int) field { return vs.fields[row*vs.stride] }

func (b *block) padded() []byte {
	b.data = slices.Grow(b.data, len(padding))
	return b.data[:len(b.data)+len(padding)]
}

// decodeColumn fills v from the first rows. With an error it returns the row that has caused it.
func (b *block) decodeColumn(v *vector.Vector, column, rows int) (int, error) {
	if rows == 0 {
		return 0, nil
	}
	f, t := b.format, b.format.columns[column].Type
	vs := values{block: b, data: b.padded(), fields: b.fields[f.places[column]:], stride: f.width, rows: rows}
	var misspelled error
	// In JSON a spelling depends on the kind of value, and is applied as rows are split.
	if s := f.spellingOf(column); s != nil && !f.Syntax.IsJSON() {
		if vs.decodeUnspelled(v, t, s) {
			return 0, nil
		}
		misspelled = vs.respell(s)
	}
	if row, err := vs.decode(v, t); err != nil {
		return row, err
	}
	return vs.rows, misspelled
}

func (vs *values) decode(v *vector.Vector, t types.Type) (int, error) {
	b := vs.block
	switch class := t.Class(); {
	case t.Kind == types.Text || t.Kind == types.Varchar || t.Kind == types.Char:
		return vs.decodeText(v, t)
	case b.format.Syntax == BinarySyntax:
		return vs.appendEach(v, func(f field) (types.Value, error) { return types.ParseBinary(b.data[f.start:f.end], t) })
	case class == types.IntegerClass:
		return fill(vs, v, vs.quickIntegers(t), func(f field) (int64, error) { return types.ParseInteger(b.text(f), t, b.zone, b.now) })
	case class == types.FloatClass:
		return fill(vs, v, vs.quickFloats(t), func(f field) (float64, error) { return types.ParseFloat(b.text(f), t.Kind) })
	case class == types.DecimalClass && vs.rows > 0 && vs.quickDecimals(v, t):
		return 0, nil
	}
	return vs.appendEach(v, func(f field) (types.Value, error) { return types.ParseAt(b.text(f), t, b.zone, b.now) })
}

// decodeText makes views of the block's own bytes.
func (vs *values) decodeText(v *vector.Vector, t types.Type) (int, error) {
	b := vs.block
	unchecked, quick := b.format.Syntax == BinarySyntax, vs.quickTexts(t)
	if unchecked {
		quick = nil
	}
	defer v.ShareBytes(b.data)
	return fill(vs, v, quick, func(f field) (vector.View, error) {
		if unchecked {
			if err := types.CheckText(b.text(f)); err != nil {
				return vector.View{}, err
			}
		}
		// Fitting only ever cuts the end off.
		text, err := types.FitText(b.text(f), t)
		return vector.NewView(text, int(f.start)), err
	})
}

// A quickRun decodes elements from a row on, while their values have the usual
// form of their type. It returns the first row that is NULL or has another form.
type quickRun[T vector.Element] func(elements []T, row int) int

// fill decodes straight into the elements of v: by quick, if there is one, and
// whatever that leaves by parse. Under a NULL it repeats the row before, which
// keeps the vector's bounds tight.
func fill[T vector.Element](vs *values, v *vector.Vector, quick quickRun[T], parse func(field) (T, error)) (int, error) {
	elements := vector.Make[T](v, vs.rows)
	for row := 0; row < len(elements); row++ {
		if quick != nil {
			if row = quick(elements, row); row == len(elements) {
				break
			}
		}
		var element T
		var err error
		if f := vs.at(row); f == nullField {
			if v.SetNull(row); row > 0 {
				element = elements[row-1]
			}
		} else if element, err = parse(f); err != nil {
			return row, err
		}
		elements[row] = element
	}
	return 0, nil
}

// appendEach decodes values of any type.
func (vs *values) appendEach(v *vector.Vector, parse func(field) (types.Value, error)) (int, error) {
	v.Reset()
	for row := range vs.rows {
		var value types.Value
		if f := vs.at(row); f != nullField {
			var err error
			if value, err = parse(f); err != nil {
				return row, err
			}
		}
		v.AppendValue(value)
	}
	return 0, nil
}
