package ingest

import (
	"errors"
	"strings"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// int64Digits is the most decimal digits that always fit an int64.
const int64Digits = 18

// errNoCoefficient is for a numeric, such as NaN, that is not a scaled integer.
var errNoCoefficient = errors.New("numeric has no coefficient")

// values are the fields of one column in the first rows of a batch.
type values struct {
	block        *block
	column, rows int
}

func (vs values) at(row int) field {
	return vs.block.fields[row*len(vs.block.format.columns)+vs.column]
}

// decode fills v. With an error it returns the row that has caused it.
func (vs values) decode(v *vector.Vector) (int, error) {
	b := vs.block
	t := b.format.columns[vs.column].Type
	switch class := t.Class(); {
	case t.Kind == types.Text || t.Kind == types.Varchar || t.Kind == types.Char:
		return vs.decodeText(v, t)
	case b.format.syntax == binarySyntax:
		return vs.appendEach(v, func(f field) (types.Value, error) { return types.ParseBinary(b.data[f.start:f.end], t) })
	case class == types.IntegerClass:
		return fill(vs, v, func(f field) (int64, error) { return types.ParseInteger(b.text(f), t, b.zone, b.now) })
	case class == types.FloatClass:
		return fill(vs, v, func(f field) (float64, error) { return types.ParseFloat(b.text(f), t.Kind) })
	case class == types.DecimalClass:
		if row, err := vs.decodeCoefficients(v, t); !errors.Is(err, errNoCoefficient) {
			return row, err
		}
	}
	return vs.appendEach(v, func(f field) (types.Value, error) { return types.ParseAt(b.text(f), t, b.zone, b.now) })
}

// decodeText makes views of the block's own bytes.
func (vs values) decodeText(v *vector.Vector, t types.Type) (int, error) {
	b := vs.block
	unchecked := b.format.syntax == binarySyntax
	defer v.ShareBytes(b.data)
	return fill(vs, v, func(f field) (vector.View, error) {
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

// decodeCoefficients decodes numerics whose type gives them one scale and 64 bits.
func (vs values) decodeCoefficients(v *vector.Vector, t types.Type) (int, error) {
	precision, scale, ok := t.PrecisionScale()
	if !ok || precision > int64Digits || scale < 0 || scale > precision {
		return 0, errNoCoefficient
	}
	defer v.SetScale(int32(scale))
	return fill(vs, v, func(f field) (int64, error) {
		text := vs.block.text(f)
		if coefficient, ok := plainCoefficient(text, precision, scale); ok {
			return coefficient, nil
		}
		d, err := types.ParseDecimal(text)
		if err == nil {
			d, err = types.FitDecimal(d, t)
		}
		if err == nil && d.Wide != "" {
			err = errNoCoefficient
		}
		return int64(d.Coef.Lo), err
	})
}

// plainCoefficient reads the usual numeric: one that needs no rounding and cannot
// overflow, as its digits on each side of the point show.
func plainCoefficient(text string, precision, scale int) (coefficient int64, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	whole, fraction := len(text), 0
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			coefficient = coefficient*10 + int64(digit)
		} else if text[i] == '.' && whole == len(text) {
			whole, fraction = i, len(text)-i-1
		} else {
			return 0, false
		}
	}
	for range scale - fraction {
		coefficient *= 10
	}
	if negative {
		coefficient = -coefficient
	}
	return coefficient, whole > 0 && whole <= precision-scale && fraction <= scale
}

// fill decodes straight into the elements of v. Under a NULL it repeats the row
// before, which keeps the vector's bounds tight.
func fill[T vector.Element](vs values, v *vector.Vector, parse func(field) (T, error)) (int, error) {
	elements := vector.Make[T](v, vs.rows)
	fields, width := vs.block.fields, len(vs.block.format.columns)
	var element T
	for row := range elements {
		if f := fields[row*width+vs.column]; f == nullField {
			v.SetNull(row)
		} else {
			var err error
			if element, err = parse(f); err != nil {
				return row, err
			}
		}
		elements[row] = element
	}
	return 0, nil
}

// appendEach decodes values of any type.
func (vs values) appendEach(v *vector.Vector, parse func(field) (types.Value, error)) (int, error) {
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
