package storage

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/axiomhq/hyperloglog"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// sketchPrecision gives sketches of 2 KiB that err by about 2%.
	sketchPrecision = 11
	// maxBoundBytes keeps long texts out of manifests.
	maxBoundBytes = 64
)

// Stats estimates a column's values without reading a segment. Deleted rows
// count until a merge drops them.
func (t *Table) Stats(id catalog.ColumnID) (catalog.ColumnStats, error) {
	t.statsMu.Lock()
	stats, known := t.stats[id]
	t.statsMu.Unlock()
	if known {
		return stats, nil
	}
	stats, err := t.estimate(id)
	if err != nil {
		return stats, err
	}
	t.statsMu.Lock()
	defer t.statsMu.Unlock()
	if t.stats == nil {
		t.stats = map[catalog.ColumnID]catalog.ColumnStats{}
	}
	t.stats[id] = stats
	return stats, nil
}

func (t *Table) estimate(id catalog.ColumnID) (stats catalog.ColumnStats, err error) {
	if t.rows == 0 {
		return stats, nil
	}
	if id == catalog.RowID {
		return catalog.ColumnStats{Distinct: float64(t.rows)}, nil
	}
	var union hyperloglog.Sketch
	rows, nulls := 0, 0
	for _, run := range t.runs {
		for _, p := range run.Parts {
			c := p.column(id)
			if c == nil {
				return stats, pgerr.Internal("table %q has no column %d", t.def.Name, id)
			}
			if err := union.Merge(c.distinct()); err != nil {
				return stats, pgerr.Internal("merging sketches: %w", err)
			}
			rows, nulls = rows+p.Rows(), nulls+c.nulls
			c.widen(&stats)
		}
	}
	stats.NullFraction = float64(nulls) / float64(rows)
	stats.Distinct = min(float64(union.Estimate()), float64(t.rows), float64(rows-nulls))
	if slices.Equal(t.def.Key, []catalog.ColumnID{id}) {
		stats.Distinct = float64(t.rows)
	}
	return stats, nil
}

func (c *column) widen(stats *catalog.ColumnStats) {
	if c.lo.IsNull() {
		return
	}
	if stats.Min.IsNull() || types.Compare(c.lo, stats.Min) < 0 {
		stats.Min = c.lo
	}
	if stats.Max.IsNull() || types.Compare(c.hi, stats.Max) > 0 {
		stats.Max = c.hi
	}
}

// distinct returns the column's sketch, which must not be changed.
func (c *column) distinct() *hyperloglog.Sketch {
	if c.sketch.Load() == nil {
		c.sketch.Store(sketchOf(&c.values.Values))
	}
	return c.sketch.Load()
}

func sketchOf(v *vector.Vector) *hyperloglog.Sketch {
	sketch, _ := hyperloglog.NewSketch(sketchPrecision, false) // The precision is a valid one.
	if dictionary := v.Dictionary(); dictionary != nil {
		v = dictionary.Entries
	} else if v.Layout().IsInt() {
		v = withoutRepeats(v)
	}
	for from, hashes := range (key.Columns{v}).Hashes() {
		for i, hash := range hashes {
			if !v.IsNull(from + i) {
				sketch.InsertHash(hash)
			}
		}
	}
	return sketch
}

// withoutRepeats returns each integer element once, if their range is so narrow
// that this is quicker than hashing them all, and otherwise v.
func withoutRepeats(v *vector.Vector) *vector.Vector {
	lo, hi := v.Bounds()
	if uint64(hi-lo) >= uint64(v.Len()/2) {
		return v
	}
	seen, block := make([]bool, hi-lo+1), vector.New(v.Class(), nil)
	var scratch []int64
	for from := 0; from < v.Len(); from += vector.BlockRows {
		block.Slice(v, from, min(from+vector.BlockRows, v.Len()))
		for _, element := range block.Int64s(&scratch) {
			seen[element-lo] = true
		}
	}
	block.Reset()
	for i, there := range seen {
		if there {
			block.AppendInt(lo + int64(i))
		}
	}
	block.SetScale(v.Scale())
	return block
}

// summarize finds the bounds and counts the NULLs of the column's values.
func (c *column) summarize(v *vector.Vector) {
	for _, word := range v.Nulls() {
		c.nulls += bits.OnesCount64(word)
	}
	if c.nulls < v.Len() {
		c.lo, c.hi = boundsOf(v)
	}
	if text := c.lo.Text(); v.Class() == types.TextClass && len(text) > maxBoundBytes {
		c.lo = types.TextValue(text[:maxBoundBytes])
	}
	if text := c.hi.Text(); v.Class() == types.TextClass && len(text) > maxBoundBytes {
		c.hi = types.TextValue(shortAbove(text))
	}
}

// shortAbove returns a bound for long bytes: a prefix, and a byte above their next.
func shortAbove(s string) string {
	for i := maxBoundBytes; i < len(s); i++ {
		if s[i] != 0xff {
			return s[:i] + "\xff"
		}
	}
	return strings.Clone(s)
}

// boundsOf needs an encoded column with a value that is not NULL.
func boundsOf(v *vector.Vector) (lo, hi types.Value) {
	if dictionary := v.Dictionary(); dictionary != nil {
		return dictionary.Entries.Value(0), dictionary.Entries.Value(dictionary.Entries.Len() - 1)
	}
	if v.Layout().IsInt() {
		least, most := v.Bounds()
		if v.Class() == types.IntegerClass {
			return types.IntValue(least), types.IntValue(most)
		}
		return types.DecimalValue(types.Decimal{Coef: types.Int128From(least), Scale: v.Scale()}),
			types.DecimalValue(types.Decimal{Coef: types.Int128From(most), Scale: v.Scale()})
	}
	least, most := -1, -1
	for row := range v.Len() {
		switch {
		case v.IsNull(row):
		case least < 0:
			least, most = row, row
		case vector.Compare(v, row, v, least) < 0:
			least = row
		case vector.Compare(v, row, v, most) > 0:
			most = row
		}
	}
	return v.Value(least), v.Value(most)
}
