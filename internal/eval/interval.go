package eval

import (
	"math"
	"slices"
	"sort"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Interval is the values of one class between two limits; NULL is never among
// them. Filtering, pruning and seeking all go through it. The zero value holds
// every other value.
type Interval struct {
	lo, hi limit
	empty  bool
	// list, if there is one, has the only values in it that are of use.
	list *list
	// elements is the interval for the vectors last seen.
	elements struct {
		known  bool
		scale  int32
		dict   uint64
		lo, hi int64
	}
}

// A limit with a NULL value is none.
type limit struct {
	value types.Value
	open  bool
}

func isRangeOp(op plan.CompareOp) bool {
	return op != plan.Ne && op != plan.NotDistinct && op != plan.Distinct
}

// Narrow keeps the values x for which `x op value` is true. The operator is
// one of =, <, <=, > and >=.
func (r *Interval) Narrow(op plan.CompareOp, value types.Value) {
	r.elements.known = false
	if value.IsNull() {
		r.empty = true
		return
	}
	next := limit{value: value, open: op == plan.Lt || op == plan.Gt}
	if op != plan.Lt && op != plan.Le {
		r.lo.tighten(next, 1)
	}
	if op != plan.Gt && op != plan.Ge {
		r.hi.tighten(next, -1)
	}
}

// tighten takes next if it lies further in the given direction.
func (l *limit) tighten(next limit, direction int) {
	if l.value.IsNull() {
		*l = next
	} else if order := types.Compare(next.value, l.value) * direction; order > 0 || order == 0 && next.open {
		*l = next
	}
}

// excludes reports whether l rules out a value that lies outward of it if
// order is positive, and at it if order is zero.
func (l *limit) excludes(order int) bool { return order > 0 || order == 0 && l.open }

// IsEmpty reports whether a limit was NULL, so that no value can match.
func (r *Interval) IsEmpty() bool { return r.empty }

// IsPoint reports whether the interval holds one value at most.
func (r *Interval) IsPoint() bool {
	return r.empty || !r.lo.value.IsNull() && !r.hi.value.IsNull() && types.Compare(r.lo.value, r.hi.value) >= 0
}

// Overlaps reports whether a value from lo to hi could be in the interval.
func (r *Interval) Overlaps(lo, hi types.Value) bool {
	return !r.empty && (r.list == nil || r.list.hasBetween(lo, hi)) &&
		(r.lo.value.IsNull() || !r.lo.excludes(types.Compare(r.lo.value, hi))) &&
		(r.hi.value.IsNull() || !r.hi.excludes(types.Compare(lo, r.hi.value)))
}

// Misses reports whether the integers from lo to hi fall in a gap of the list
// from which the interval comes.
func (r *Interval) Misses(lo, hi int64) bool {
	if r.list == nil || len(r.list.ints) == 0 {
		return false
	}
	i, _ := slices.BinarySearch(r.list.ints, lo)
	return i == len(r.list.ints) || r.list.ints[i] > hi
}

func (r *Interval) below(v *vector.Vector, row int) bool {
	return !r.lo.value.IsNull() && r.lo.excludes(-vector.CompareValue(v, row, r.lo.value))
}

func (r *Interval) above(v *vector.Vector, row int) bool {
	return v.IsNull(row) || !r.hi.value.IsNull() && r.hi.excludes(vector.CompareValue(v, row, r.hi.value))
}

// Seek narrows the rows from from up to to, in which v ascends with NULLs
// last, to those in the interval.
func (r *Interval) Seek(v *vector.Vector, from, to int) (int, int) {
	if r.empty {
		return from, from
	}
	if lo, hi, ok := r.Elements(v); ok && v.Nulls() == nil {
		return v.Seek(from, to, lo, hi)
	}
	from += sort.Search(to-from, func(i int) bool { return !r.below(v, from+i) })
	return from, from + sort.Search(to-from, func(i int) bool { return r.above(v, from+i) })
}

// SeekBy is Seek for a vector that ascends in the order of a permutation, whose
// positions it narrows.
func (r *Interval) SeekBy(v, permutation *vector.Vector, from, to int) (int, int) {
	row := func(i int) int { return int(permutation.Int(from + i)) }
	if r.empty {
		return from, from
	}
	if lo, hi, ok := r.Elements(v); ok && v.Nulls() == nil {
		from += sort.Search(to-from, func(i int) bool { return v.Int(row(i)) >= lo })
		return from, from + gallop(to-from, func(i int) bool { return v.Int(row(i)) > hi })
	}
	from += sort.Search(to-from, func(i int) bool { return !r.below(v, row(i)) })
	return from, from + gallop(to-from, func(i int) bool { return r.above(v, row(i)) })
}

// gallop is sort.Search for a result that is likely to be small.
func gallop(n int, f func(int) bool) int {
	if n > 2 && f(1) {
		n = 1
	}
	return sort.Search(n, f)
}

// Elements returns the interval in terms of v's integer elements, if it has
// such and they order as its values do.
func (r *Interval) Elements(v *vector.Vector) (lo, hi int64, ok bool) {
	dict := v.Dictionary()
	if !v.Layout().IsInt() || dict != nil && !dict.Sorted {
		return 0, 0, false
	}
	var id uint64
	if dict != nil {
		id = dict.ID
	}
	e := &r.elements
	if !e.known || e.scale != v.Scale() || e.dict != id {
		e.known, e.scale, e.dict = true, v.Scale(), id
		e.lo, e.hi = r.translate(dict, v.Scale())
	}
	return e.lo, e.hi, true
}

func (r *Interval) translate(dict *vector.Dictionary, scale int32) (lo, hi int64) {
	if dict != nil {
		from, to := r.Seek(dict.Entries, 0, dict.Entries.Len())
		return int64(from), int64(to) - 1
	}
	least, most := types.Int128From(math.MinInt64), types.Int128From(math.MaxInt64)
	from, to := r.lo.element(scale, 1), r.hi.element(scale, -1)
	if r.empty || from.Cmp(most) > 0 || to.Cmp(least) < 0 {
		return 1, 0
	}
	lo, hi = math.MinInt64, math.MaxInt64
	if small, ok := from.Int64(); ok {
		lo = small
	}
	if small, ok := to.Int64(); ok {
		hi = small
	}
	return lo, hi
}

// element returns the first integer at scale that l allows, going inward in
// the given direction. An interval counts as its length.
func (l *limit) element(scale int32, direction int64) types.Int128 {
	// beyond is the high half of a number that is past every coefficient.
	const beyond = math.MaxInt64
	coef, open := types.Int128From(l.value.Int()), l.open
	switch {
	case l.value.IsNull():
		return types.Int128{Hi: -direction * beyond}
	case l.value.Class() == types.IntervalClass:
		coef = l.value.Span().Total()
	case l.value.Class() == types.DecimalClass:
		d := l.value.Decimal()
		rounded := d.Ceil(scale)
		if direction < 0 {
			rounded = d.Floor(scale)
		}
		open = open && rounded.Cmp(d) == 0
		rounded = rounded.Trim()
		var fits bool
		if coef, fits = rounded.Coef.MulPow10(int(scale - rounded.Scale)); !fits || rounded.Wide != "" {
			return types.Int128{Hi: beyond * int64(d.Cmp(types.Decimal{}))}
		}
	}
	if open {
		return coef.Add(types.Int128From(direction))
	}
	return coef
}

// Keep clears the rows of mask whose values are not in the interval.
func (r *Interval) Keep(mask vector.Bitmap, v *vector.Vector) {
	mask.AndNot(v.Nulls())
	lo, hi, ok := r.Elements(v)
	switch {
	case r.empty:
		clear(mask)
	case ok:
		v.KeepBetween(mask, lo, hi)
	case v.Layout() == vector.Float64:
		r.keepFloats(mask, vector.Data[float64](v))
	case v.Layout() == vector.Int128 || v.Layout() == vector.Spans:
		r.keepWide(mask, v)
	case v.Class() == types.TextClass && r.lo == r.hi && !r.lo.open && !r.lo.value.IsNull():
		keepText(mask, v, r.lo.value.Text())
	default:
		for row := range mask.All() {
			if r.below(v, row) || r.above(v, row) {
				mask.Clear(row)
			}
		}
	}
}

func (r *Interval) keepWide(mask vector.Bitmap, v *vector.Vector) {
	lo, hi := r.lo.element(v.Scale(), 1), r.hi.element(v.Scale(), -1)
	for row := range mask.All() {
		if x, _ := wide(v, row, v.Scale()); x.Cmp(lo) < 0 || x.Cmp(hi) > 0 {
			mask.Clear(row)
		}
	}
}

// keepFloats compares floats as integers that order as they do.
func (r *Interval) keepFloats(mask vector.Bitmap, values []float64) {
	lo, hi := int64(math.MinInt64), int64(math.MaxInt64)
	if !r.lo.value.IsNull() {
		if lo = vector.FloatOrder(r.lo.value.Float()); r.lo.open {
			lo++
		}
	}
	if !r.hi.value.IsNull() {
		if hi = vector.FloatOrder(r.hi.value.Float()); r.hi.open {
			hi--
		}
	}
	if lo > hi {
		clear(mask)
		return
	}
	for i, value := range values {
		var outside uint64
		if uint64(vector.FloatOrder(value)-lo) > uint64(hi-lo) {
			outside = 1
		}
		mask[i>>6] &^= outside << (i & 63)
	}
}

func keepText(mask vector.Bitmap, v *vector.Vector, text string) {
	want, wantBytes, bytes := vector.NewView(text, 0), vector.BytesOf(text), v.Bytes()
	for row := range mask.All() {
		if !v.View(row).Equal(bytes, &want, wantBytes) {
			mask.Clear(row)
		}
	}
}
