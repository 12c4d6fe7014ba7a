package join

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// keyFilter is the join's side of a flow.KeyFilter.
type keyFilter struct {
	flow.KeyFilter
	wanted bool
	set    memory.Buffer[uint64]
	slice  vector.Vector
	values []int64
}

// share fills the filter of a join's only key, from its table if that is dense.
func (f *keyFilter) share(t *table, keys *vector.Vector, site *flow.Site) {
	if !f.wanted || !t.isDense {
		f.fill(keys, site)
		return
	}
	f.KeyFilter = flow.KeyFilter{Lo: t.coding.fields[0].lo, Hi: t.coding.fields[0].hi}
	if !t.isFull() {
		f.Set = t.present.Items()
	}
}

// passAll makes the filter say nothing.
func (f *keyFilter) passAll() { f.KeyFilter = flow.KeyFilter{Lo: math.MinInt64, Hi: math.MaxInt64} }

// fill makes the filter pass the integers of keys.
func (f *keyFilter) fill(keys *vector.Vector, site *flow.Site) {
	if !f.wanted {
		return
	}
	lo, hi := keys.TightBounds()
	f.KeyFilter = flow.KeyFilter{Lo: lo, Hi: hi}
	if !suitsBitmap(uint64(hi-lo), keys.Len()) {
		if keys.Len() <= vector.BlockRows {
			f.values = append(f.values[:0], keys.Int64s(&f.values)...)
			slices.Sort(f.values)
			f.Few = f.values
		}
		return
	}
	set := vector.Bitmap(f.set.Zeroed(site.Arena, int((hi-lo)>>6)+1))
	for from := 0; from < keys.Len(); from += vector.BlockRows {
		site.Env.CheckCancel()
		f.slice.Slice(keys, from, min(from+vector.BlockRows, keys.Len()))
		for _, value := range f.slice.Int64s(&f.values) {
			set.Set(int(value - lo))
		}
	}
	if int64(kernel.Count(set)) <= hi-lo {
		f.Set = set
	}
}
