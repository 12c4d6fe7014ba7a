package scan

import (
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// sieve finds the live rows of a block that pass a scan's conditions.
type sieve struct {
	scan   *scan
	filter *eval.Filter
	epoch  uint64
	// limits are the intervals of the filter and of the joins above.
	limits []limit
	joins  []joinTest
	bar    barTest

	span *span
	// isIdle says that all of the span's rows pass, but for the deleted.
	isIdle  bool
	columns []input
	block   *vector.Batch
	mask    vector.Mask
	deleted vector.Mask
	// listed holds the rows last sifted, where the span has an order.
	listed []uint32
	places vector.Vector
	room   vector.Selection
}

// limit is an interval outside of which a tested column's rows are of no use.
type limit struct {
	column int
	*eval.Interval
	// lo and hi are the interval in the elements of the current part, if it has zones.
	zoned  bool
	lo, hi int64
}

func newSieve(s *scan) sieve {
	tested := s.columns[:s.tested]
	v := sieve{scan: s, filter: eval.NewFilter(s.op.Filter, tested), block: s.site.NewBatch(tested)}
	v.columns = make([]input, len(s.columns))
	for i, id := range s.columns {
		if e := derivation(s.op, id); e != nil {
			v.columns[i].deriver = newDeriver(s.site, s.op, e)
		}
	}
	for _, f := range s.pushed.Keys {
		v.joins = append(v.joins, joinTest{KeyFilter: f.Filter, column: slices.Index(tested, f.Column)})
	}
	v.bar.column = slices.Index(tested, s.pushed.BarColumn)
	return v
}

// prepare works out this execution's limits, and reports whether any row can pass.
func (v *sieve) prepare() (possible bool, err error) {
	env := v.scan.site.Env
	for i := range v.columns {
		if d := v.columns[i].deriver; d != nil {
			if err := d.rename(); err != nil {
				return false, err
			}
		}
	}
	ranges, possible, err := v.filter.Ranges(env)
	v.epoch, v.limits = env.Epoch, v.limits[:0]
	for _, r := range ranges {
		v.limits = append(v.limits, limit{column: r.Column, Interval: &r.Interval})
	}
	for i := range v.joins {
		j := &v.joins[i]
		j.interval, j.seen, j.passed = eval.Interval{}, 0, 0
		j.interval.Narrow(plan.Ge, types.IntValue(j.Lo))
		j.interval.Narrow(plan.Le, types.IntValue(j.Hi))
		v.limits = append(v.limits, limit{column: j.column, Interval: &j.interval})
	}
	return possible, err
}

// enter moves to a span.
func (v *sieve) enter(sp *span) error {
	if v.epoch != v.scan.site.Env.Epoch {
		if _, err := v.prepare(); err != nil {
			return err
		}
	}
	v.span = sp
	for i, id := range v.scan.stored {
		if err := v.columns[i].load(sp, id); err != nil {
			return err
		}
	}
	for i := range v.limits {
		l := &v.limits[i]
		if l.zoned = false; v.columns[l.column].pending == nil {
			l.lo, l.hi, l.zoned = l.Elements(&v.columns[l.column].Values)
		}
	}
	v.isIdle = v.passesAll()
	return nil
}

// passesAll reports whether the seek has done all that the conditions would.
func (v *sieve) passesAll() bool {
	if v.span.order != nil || v.scan.pushed.Bar != nil || !v.filter.IsRanges() {
		return false
	}
	for i := range v.joins {
		if j := &v.joins[i]; j.Set != nil || j.Few != nil {
			return false
		}
	}
	for i := range v.limits {
		l := &v.limits[i]
		if slices.Contains(v.scan.sortKey[:v.span.sought], l.column) {
			continue
		}
		values := &v.columns[l.column].Values
		if !l.zoned || values.Nulls() != nil {
			return false
		}
		if lo, hi := values.Bounds(); lo < l.lo || hi > l.hi {
			return false
		}
	}
	return true
}

// skips reports whether a block's zones rule it out.
func (v *sieve) skips(block int, open *eval.Interval) bool {
	if open != nil {
		column := v.columns[v.bar.column]
		if lo, hi, ok := open.Elements(&column.Values); ok && (column.Zones[block].Max < lo || column.Zones[block].Min > hi) {
			return true
		}
	}
	for i := range v.limits {
		if l := &v.limits[i]; l.zoned {
			if zone := v.columns[l.column].Zones[block]; zone.Max < l.lo || zone.Min > l.hi || l.Misses(zone.Min, zone.Max) {
				return true
			}
		}
	}
	for i := range v.joins {
		j := &v.joins[i]
		if zones := v.columns[j.column].zones(); zones != nil && !j.Overlaps(zones[block].Min, zones[block].Max) {
			return true
		}
	}
	return false
}

// bound tells out, which holds rows of some blocks of a column, what their
// zones and the seek say of its values.
func (v *sieve) bound(out *vector.Vector, column, firstBlock, lastBlock int) {
	zones := v.columns[column].zones()
	if zones == nil {
		return
	}
	lo, hi := cache.BoundsOf(zones[firstBlock : lastBlock+1])
	if column < v.scan.tested && slices.Contains(v.scan.sortKey[:v.span.sought], column) {
		for i := range v.limits {
			if l := &v.limits[i]; l.column == column && l.zoned {
				lo, hi = max(lo, l.lo), min(hi, l.hi)
			}
		}
	}
	out.SetBounds(lo, hi)
}

// sift returns the rows that pass among some within one block of the span,
// counted from the first of those, or nil if it is plain that none does.
func (v *sieve) sift(from, to int) (vector.Bitmap, error) {
	mask := v.mask.Fill(to - from)
	if v.isIdle {
		v.clearDeleted(mask, from, to)
		return mask, nil
	}
	open, env := v.barred(), v.scan.site.Env
	v.block.Rows = to - from
	switch {
	case v.span.order != nil:
		v.loadListed(mask, from, to)
	case v.skips(from/vector.BlockRows, open):
		if m := v.scan.site.Meter; m != nil && (from%vector.BlockRows == 0 || from == v.span.from) {
			m.BlocksSkipped.Add(1)
		}
		return nil, nil
	default:
		v.loadBlock(mask, from, to)
	}
	if err := v.filter.KeepSimple(env, v.block, mask); err != nil {
		return nil, err
	}
	if open != nil {
		open.Keep(mask, v.block.Columns[v.bar.column])
	}
	v.keepJoinable(mask)
	return mask, v.filter.KeepComputed(env, v.block, mask)
}

// loadBlock shows the tested columns of adjacent rows, and clears the deleted ones.
func (v *sieve) loadBlock(mask vector.Bitmap, from, to int) {
	block := from / vector.BlockRows
	v.clearDeleted(mask, from, to)
	for i, column := range v.block.Columns {
		v.columns[i].slice(column, from, to)
		v.bound(column, i, block, block)
	}
}

func (v *sieve) clearDeleted(mask vector.Bitmap, from, to int) {
	if deleted, offset := v.span.part.Deleted(from/vector.BlockRows), from%vector.BlockRows; deleted != nil {
		mask.AndNot(vector.Bitmap(v.deleted[:]).Extract(deleted, offset, offset+to-from))
	}
}

// loadListed does the same for the rows at some places of the span's order.
func (v *sieve) loadListed(mask vector.Bitmap, from, to int) {
	v.listed = v.room.Make(to - from)
	v.places.Slice(v.span.order, from, to)
	vector.CopyInts(memory.Cast[int32](v.listed), &v.places)
	if part := v.span.part; part.HasDeletes() {
		for i, row := range v.listed {
			if deleted := vector.Bitmap(part.Deleted(int(row / vector.BlockRows))); deleted != nil && deleted.Has(int(row%vector.BlockRows)) {
				mask.Clear(i)
			}
		}
	}
	for i, column := range v.block.Columns {
		v.columns[i].gather(column, v.listed)
	}
}
