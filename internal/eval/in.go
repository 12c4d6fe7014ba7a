package eval

import (
	"slices"
	"sort"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// maxSetBits is the widest span of integers that a list keeps as a bitmap.
	maxSetBits = 1 << 18
	// maxScannedTexts is the longest list of texts that is not searched by halves.
	maxScannedTexts = 16
)

// list is the constants of an IN.
type list struct {
	items []Constant
	// elem is the kind of the elements if the one item is an array of them, and else Unknown.
	elem     types.Kind
	resolved once
	// values holds those that are not NULL, in order.
	values  []types.Value
	hasNull bool
	// Integers are also in ints and, if they lie close, in set, less the first.
	ints []int64
	set  vector.Bitmap
	// A few texts are also in views.
	views []vector.View
}

func newList(in *plan.In) *list {
	l := &list{items: make([]Constant, len(in.List))}
	for i, item := range in.List {
		l.items[i].expr = item
	}
	if in.Spreads() {
		l.elem = in.List[0].Type().Kind.Elem()
	}
	return l
}

func (l *list) resolve(env *Env) error {
	if l.resolved.done(env) {
		return nil
	}
	l.values, l.hasNull = l.values[:0], false
	for i := range l.items {
		value, err := l.items[i].Value(env)
		switch {
		case err != nil:
			return err
		case value.IsNull() || l.elem == types.Unknown:
			l.add(value)
		default:
			for _, element := range types.ReadArray(value.Text(), l.elem).All() {
				l.add(element)
			}
		}
	}
	slices.SortFunc(l.values, types.Compare)
	l.index()
	l.resolved.mark(env)
	return nil
}

func (l *list) add(value types.Value) {
	if value.IsNull() {
		l.hasNull = true
	} else {
		l.values = append(l.values, value)
	}
}

func (l *list) index() {
	l.ints, l.set, l.views = l.ints[:0], l.set[:0], l.views[:0]
	for _, value := range l.values {
		if value.Class() == types.IntegerClass {
			l.ints = append(l.ints, value.Int())
		} else if value.Class() == types.TextClass && len(l.values) <= maxScannedTexts {
			l.views = append(l.views, vector.NewView(value.Text(), 0))
		}
	}
	if n := len(l.ints); n > 0 && uint64(l.ints[n-1]-l.ints[0]) < maxSetBits {
		l.set = append(l.set, make([]uint64, vector.Words(int(l.ints[n-1]-l.ints[0])+1))...)
		for _, i := range l.ints {
			l.set.Set(int(i - l.ints[0]))
		}
	}
}

func (l *list) hasBetween(lo, hi types.Value) bool {
	i, _ := slices.BinarySearchFunc(l.values, lo, types.Compare)
	return i < len(l.values) && types.Compare(l.values[i], hi) <= 0
}

func (l *list) keep(mask vector.Bitmap, v *vector.Vector) {
	if len(l.set) > 0 {
		v.KeepMembers(mask, l.ints[0], l.set)
		return
	}
	for row := range mask.All() {
		if !l.has(v, row) {
			mask.Clear(row)
		}
	}
}

func (l *list) has(v *vector.Vector, row int) (found bool) {
	switch {
	case len(l.ints) > 0:
		_, found = slices.BinarySearch(l.ints, v.Int(row))
	case len(l.views) > 0:
		view := v.View(row)
		for i := range l.views {
			if view.Head == l.views[i].Head && view.Equal(v.Bytes(), &l.views[i], vector.BytesOf(l.values[i].Text())) {
				return true
			}
		}
	default:
		_, found = sort.Find(len(l.values), func(i int) int { return vector.CompareValue(v, row, l.values[i]) })
	}
	return found
}

// membership is an IN over constants.
type membership struct {
	operand node
	list    *list
	missed  vector.Mask
}

func (m *membership) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	v, err := m.operand.eval(env, in)
	if err != nil {
		return err
	}
	if err := m.list.resolve(env); err != nil {
		return err
	}
	if len(m.list.values) > 0 || m.list.hasNull {
		setAside(v.Nulls(), mask, unknown)
	}
	missed := m.missed.Copy(mask)
	m.list.keep(mask, v)
	if m.list.hasNull && unknown != nil {
		missed.AndNot(mask)
		unknown.Or(missed)
	}
	return nil
}
