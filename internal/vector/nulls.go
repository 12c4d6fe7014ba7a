package vector

// Nulls returns the bitmap of NULL rows, or nil, which means that there is none.
func (v *Vector) Nulls() Bitmap { return v.nulls }

// IsNull reports whether a row is NULL.
func (v *Vector) IsNull(row int) bool { return v.nulls != nil && v.nulls.Has(row) }

// SetNull makes a row NULL.
func (v *Vector) SetNull(row int) {
	v.ownNulls().Set(row)
	v.constant = false
}

// AddNulls makes the rows of a bitmap NULL; it may be nil.
func (v *Vector) AddNulls(nulls Bitmap) {
	if nulls.Any() {
		v.ownNulls().Or(nulls)
		v.constant = false
	}
}

// ownNulls returns v's bitmap, moved to where it may be changed.
func (v *Vector) ownNulls() Bitmap {
	if own := v.own.nulls.Items(); len(v.nulls) == 0 || len(own) == 0 || &own[0] != &v.nulls[0] {
		shared := v.nulls
		v.nulls = v.own.nulls.Zeroed(v.arena, Words(v.rows))
		copy(v.nulls, shared)
	}
	return v.nulls
}
