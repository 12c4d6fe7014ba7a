package vector

// Bitmap has a bit for each row. Bits past the last row are zero.
type Bitmap []uint64

// Words returns the length of a bitmap for rows rows.
func Words(rows int) int { return (rows + 63) / 64 }

// Has reports whether a row's bit is set.
func (b Bitmap) Has(row int) bool { return b[row>>6]&(1<<(row&63)) != 0 }

// Set sets a row's bit.
func (b Bitmap) Set(row int) { b[row>>6] |= 1 << (row & 63) }

// Clear clears a row's bit.
func (b Bitmap) Clear(row int) { b[row>>6] &^= 1 << (row & 63) }

// Fill returns the front of b as a bitmap of rows rows, all set.
func (b Bitmap) Fill(rows int) Bitmap {
	b = b[:Words(rows)]
	for i := range b {
		b[i] = ^uint64(0)
	}
	b.trim(rows)
	return b
}

func (b Bitmap) trim(rows int) {
	if rows&63 != 0 {
		b[len(b)-1] &= 1<<(rows&63) - 1
	}
}

// Any reports whether any bit is set.
func (b Bitmap) Any() bool {
	for _, w := range b {
		if w != 0 {
			return true
		}
	}
	return false
}

// Or sets the bits of other, which may be nil.
func (b Bitmap) Or(other Bitmap) {
	for i, w := range other {
		b[i] |= w
	}
}

// And keeps only the bits of other.
func (b Bitmap) And(other Bitmap) {
	for i := range b {
		b[i] &= other[i]
	}
}

// AndNot clears the bits of other, which may be nil.
func (b Bitmap) AndNot(other Bitmap) {
	for i, w := range other {
		b[i] &^= w
	}
}

// Extract returns the front of b as a copy of the bits of src from row from up
// to row to.
func (b Bitmap) Extract(src Bitmap, from, to int) Bitmap {
	b, src = b[:Words(to-from)], src[from>>6:]
	shift := from & 63
	for i := range b {
		b[i] = src[i] >> shift
		if i+1 < len(src) {
			b[i] |= src[i+1] << (64 - shift)
		}
	}
	b.trim(to - from)
	return b
}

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
