package cache

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Viewer views one column after another that came from another process, without
// allocating. The zero value is ready, and must not be copied.
type Viewer struct {
	column     Column
	dictionary vector.Dictionary
	entries    vector.Vector
}

// View is the function of that name, but also checks all that readers rely on to
// stay within the column's memory. The result is valid until the next call.
func (v *Viewer) View(encoded []byte) (*Column, error) {
	encoded, err := checked(encoded)
	if err != nil {
		return nil, err
	}
	v.dictionary.Entries = &v.entries
	if v.column.show(encoded, &v.dictionary); !v.column.isSound() {
		return nil, pgerr.New(pgerr.DataCorrupted, "column has invalid contents")
	}
	return &v.column, nil
}

func (c *Column) isSound() bool {
	v := &c.Values
	if nulls, tail := v.Nulls(), v.Len()%64; nulls != nil && tail > 0 && nulls[len(nulls)-1]>>tail != 0 {
		return false
	}
	if dictionary := v.Dictionary(); dictionary != nil {
		if lo, hi := v.Bounds(); lo < 0 || hi >= int64(dictionary.Entries.Len()) || !hasSoundViews(dictionary.Entries) {
			return false
		}
	}
	return (v.Layout() != vector.Views || hasSoundViews(v)) && hasSoundDecimals(v) && c.hasSoundZones()
}

func hasSoundDecimals(v *vector.Vector) bool {
	if v.Class() != types.DecimalClass {
		return v.Scale() == 0 && v.Display() == nil
	}
	for row := 0; v.Layout() == vector.Views && row < v.Len(); row++ {
		if _, err := types.ParseDecimal(v.Text(row)); err != nil {
			return false
		}
	}
	return uint32(v.Scale()) <= types.MaxDigits && (v.Display() == nil || int32(slices.Max(v.Display())) <= v.Scale())
}

func (c *Column) hasSoundZones() bool {
	var block vector.Vector
	raw := vector.Raw{Layout: c.Values.Layout()}
	data, size := c.Values.Raw().Data, vector.BlockRows*raw.Layout.Size()
	for i, zone := range c.Zones {
		raw.Data = data[i*size : min((i+1)*size, len(data))]
		block.SetRaw(raw)
		if lo, hi := block.TightBounds(); zone != (Zone{lo, hi, block.Sum(0, block.Len())}) {
			return false
		}
	}
	return true
}

func hasSoundViews(v *vector.Vector) bool {
	size := uint64(len(v.Bytes()))
	for _, view := range vector.Data[vector.View](v) {
		if n := uint64(view.Len()); n > vector.InlineBytes && (n > size || view.Tail > size-n) {
			return false
		}
	}
	return true
}
