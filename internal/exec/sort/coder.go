package sort

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/order"
)

// unranked stands in for the dictionary of a column that holds a coder's numbers.
var unranked = vector.NewDictionary(vector.New(types.TextClass, nil), false)

// coder numbers the texts of a key that comes with several dictionaries. Each text is then
// held and sorted once, and the rows are sorted by its rank.
type coder struct {
	column int
	site   *flow.Site
	table  *group.Table
	active bool

	// block has one column, for the table.
	block   *vector.Batch
	numbers vector.Vector
	// entries are those of the latest dictionary, and share the bytes of texts.
	texts, entries      *vector.Vector
	ranks, translations memory.Buffer[int32]
}

// newCoders returns a coder for each key that is text.
func (s *Sort) newCoders() (coders []*coder) {
	for column, class := range s.site.Classes(s.columns) {
		if class == types.TextClass && slices.Contains(s.order.positions, column) {
			coders = append(coders, &coder{column: column, site: s.site})
		}
	}
	return coders
}

// encode returns a block with numbers in place of the texts that the lane holds so.
func (l *lane) encode(in *vector.Batch) *vector.Batch {
	for _, c := range l.coders {
		held, coming := l.rows.Columns[c.column], in.Columns[c.column]
		if !c.active && l.rows.Rows >= vector.BlockRows && held.Dictionary() != coming.Dictionary() &&
			(held.Dictionary() != nil || l.rows.Rows <= flow.MorselRows) {
			c.start(l.rows)
		}
		if c.active {
			l.encoded.Rows, l.encoded.Columns = in.Rows, append(l.encoded.Columns[:0], in.Columns...)
			l.encoded.Columns[c.column], in = c.number(coming, 0, in.Rows), &l.encoded
		}
	}
	return in
}

// start numbers the texts that a lane holds already.
func (c *coder) start(rows *vector.Batch) {
	if classes := []types.Class{types.TextClass}; c.table == nil {
		c.table, c.block = group.NewTable(classes, c.site.Arena), vector.NewBatch(classes, c.site.Arena)
		c.texts, c.entries = vector.New(types.TextClass, c.site.Arena), vector.New(types.TextClass, c.site.Arena)
	}
	c.table.Free()
	c.table.Reset(0)
	c.numbers.Init(types.TextClass, c.site.Arena)
	held, numbered := rows.Columns[c.column], vector.New(types.TextClass, c.site.Arena)
	for from := 0; from < rows.Rows; from += vector.BlockRows {
		c.site.Env.CheckCancel()
		numbered.AppendSharing(c.number(held, from, min(from+vector.BlockRows, rows.Rows)))
	}
	held.Free()
	rows.Columns[c.column], c.active = numbered, true
}

func (c *coder) number(texts *vector.Vector, from, to int) *vector.Vector {
	block := c.block.Columns[0]
	block.Slice(texts, from, to)
	c.block.Rows = to - from
	copy(vector.Make[int32](&c.numbers, to-from), memory.Cast[int32](c.table.Add(c.block).IDs()))
	c.numbers.AddNulls(block.Nulls())
	c.numbers.SetDictionary(unranked)
	return &c.numbers
}

// drain yields the table's texts in the order of their numbers, a block at a time, and frees it.
func (c *coder) drain(yield func(*vector.Batch)) {
	c.table.Seal()
	for from, n := 0, c.table.Len(); from < n; from += vector.BlockRows {
		c.site.Env.CheckCancel()
		c.block.Rows = min(vector.BlockRows, n-from)
		c.table.Keys(c.block.Columns, from, from+c.block.Rows)
		yield(c.block)
	}
	c.table.Free()
	c.active = false
}

// absorb takes the texts of another coder, and turns some of its numbers into c's.
func (c *coder) absorb(other *coder, numbers []int32) {
	translations := c.translations.Make(c.site.Arena, other.table.Len())[:0]
	other.drain(func(texts *vector.Batch) {
		// Without their dictionary, c's table cannot borrow what is about to be freed.
		c.block.Rows = texts.Rows
		c.block.Columns[0].Decode(texts.Columns[0])
		translations = append(translations, memory.Cast[int32](c.table.Add(c.block).IDs())...)
	})
	c.translate(numbers, translations)
	c.translations.Free()
}

func (c *coder) translate(numbers, translations []int32) {
	for _, morsel := range flow.Morsels(c.site.Env, numbers) {
		for i, n := range morsel {
			morsel[i] = translations[n]
		}
	}
}

// rank turns a column of numbers into codes of a sorted dictionary.
func (c *coder) rank(column *vector.Vector, sorter *order.Sorter) {
	// The table may have borrowed the last dictionary, so that goes only afterward.
	texts := vector.New(types.TextClass, c.site.Arena)
	c.drain(func(block *vector.Batch) { texts.Append(block.Columns[0]) })
	c.texts.Free()
	c.entries.Free()
	c.texts = texts
	sorted := sorter.Sort([]order.Key{{Values: texts}})
	ranks := c.ranks.Zeroed(c.site.Arena, len(sorted))
	if texts.IsNull(int(sorted[len(sorted)-1])) {
		sorted = sorted[:len(sorted)-1]
	}
	for rank, number := range sorted {
		ranks[number] = int32(rank)
	}
	c.translate(vector.Data[int32](column), ranks)
	c.ranks.Free()
	if len(sorted) > 0 {
		c.entries.Gather(texts, sorted)
	} else {
		// A code must stand for something, even under a NULL.
		c.entries.AppendText("")
	}
	column.SetBounds(0, int64(c.entries.Len()-1))
	column.SetDictionary(vector.NewDictionary(c.entries, true))
}

// rank readies the lane's rows for sorting.
func (l *lane) rank() {
	for _, c := range l.coders {
		if c.active {
			c.rank(l.rows.Columns[c.column], &l.sorter.Sorter)
		}
	}
}

// size returns about how many bytes the lane needs to hold and sort its rows.
func (l *lane) size() int {
	size := l.rows.Size() + sortBytes*l.rows.Rows
	for _, c := range l.coders {
		if c.active {
			size += 2 * c.table.Size()
		}
	}
	return size
}

// unite gives several lanes the numbers of the first, for each key in which they would
// otherwise differ in their dictionaries.
func unite(lanes []*lane) {
	fullest := slices.MaxFunc(lanes, func(a, b *lane) int { return a.rows.Rows - b.rows.Rows })
	for i, first := range lanes[0].coders {
		dictionary := func(l *lane) *vector.Dictionary { return l.rows.Columns[first.column].Dictionary() }
		if !slices.ContainsFunc(lanes, func(l *lane) bool {
			return l.coders[i].active || l.rows.Rows > 0 && dictionary(fullest) != nil && dictionary(l) != dictionary(fullest)
		}) {
			continue
		}
		for _, l := range lanes {
			c := l.coders[i]
			if !c.active {
				c.start(l.rows)
			}
			if c != first {
				first.absorb(c, vector.Data[int32](l.rows.Columns[c.column]))
			}
		}
	}
}
