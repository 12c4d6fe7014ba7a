package parquet

import (
	"time"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// documents puts the leaves of a nested column together as jsonb.
type documents struct {
	root    *parquetio.Node
	zone    *time.Location
	cursors []cursor
	// text is the row so far. A failure ends it, and is kept in err.
	text, scratch []byte
	err           error
	// reserve covers the two in arena.
	reserve parquetio.Reserve
	arena   *memory.Arena
}

// cursor is a place in a leaf's entries, and among its values.
type cursor struct {
	*parquetio.Values
	dense        *vector.Vector
	entry, value int
}

// forJSON returns a leaf as it is decoded for a document, which has room for nanoseconds.
func forJSON(leaf parquetio.Leaf) parquetio.Leaf {
	if leaf.HasNanoseconds() {
		return leaf.For(types.Of(types.Text))
	}
	return leaf
}

// build appends a document, or NULL, for each row of the leaves.
func (d *documents) build(out *vector.Vector, leaves []*parquetio.Values) error {
	d.cursors = d.cursors[:0]
	for _, leaf := range leaves {
		dense, err := leaf.Decode()
		if err != nil {
			return err
		}
		d.cursors = append(d.cursors, cursor{Values: leaf, dense: dense})
	}
	for first := &d.cursors[0]; first.entry < len(first.Definitions); {
		if err := d.row(out); err != nil {
			return &parquetio.RowError{Row: out.Len(), Err: err}
		}
	}
	return nil
}

func (d *documents) row(out *vector.Vector) (err error) {
	isNull := d.level(d.root) < d.root.Definition
	d.text = d.text[:0]
	d.node(d.root)
	for i := range d.cursors {
		if d.cursors[i].repetition() != 0 {
			d.fail(parquetio.ErrLevels)
		}
	}
	switch {
	case d.err != nil:
		return d.err
	case isNull:
		out.AppendNull()
		return nil
	}
	if d.scratch, err = jsondoc.AppendNormal(d.scratch[:0], vector.Borrow(d.text)); err != nil {
		return err
	}
	if err := jsondoc.CheckLimits(vector.Borrow(d.scratch)); err != nil {
		return err
	}
	out.AppendText(vector.Borrow(d.scratch))
	return nil
}

func (d *documents) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// under returns the cursors of a node's leaves.
func (d *documents) under(n *parquetio.Node) []cursor {
	return d.cursors[n.Leaves[0].Chunk-d.root.Leaves[0].Chunk:][:len(n.Leaves)]
}

// level returns the definition level that a node's next value has reached.
func (d *documents) level(n *parquetio.Node) uint8 {
	c := &d.under(n)[0]
	if c.entry == len(c.Definitions) {
		d.fail(parquetio.ErrLevels)
		return 0
	}
	return c.Definitions[c.entry]
}

// repetition returns the level of the next entry, which is zero at the end of a row.
func (c *cursor) repetition() uint8 {
	if c.entry >= len(c.Repetitions) {
		return 0
	}
	return c.Repetitions[c.entry]
}

// skip passes the one entry that each leaf has for a node that is NULL or empty.
func (d *documents) skip(n *parquetio.Node, level uint8) {
	cursors := d.under(n)
	for i := range cursors {
		c := &cursors[i]
		if c.entry == len(c.Definitions) || c.Definitions[c.entry] != level {
			d.fail(parquetio.ErrLevels)
			return
		}
		c.entry++
	}
}

func (d *documents) node(n *parquetio.Node) {
	if len(d.text) > jsondoc.MaxBytes {
		d.fail(jsondoc.CheckLimits(vector.Borrow(d.text)))
	}
	switch level := d.level(n); {
	case d.err != nil:
	case level < n.Definition:
		d.text = append(d.text, "null"...)
		d.skip(n, level)
	case n.Shape == parquetio.Scalar:
		c := &d.under(n)[0]
		d.text = function.AppendJSON(d.text, c.dense.Borrowed(c.value), c.Leaf().Type, d.zone)
		c.entry, c.value = c.entry+1, c.value+1
	case n.Shape == parquetio.Struct:
		d.text = append(d.text, '{')
		for _, field := range n.Children {
			d.text = append(jsondoc.AppendString(jsondoc.AppendComma(d.text), field.Name), ':')
			d.node(field)
		}
		d.text = append(d.text, '}')
	case n.Shape == parquetio.Map:
		d.items(n, level, '{', '}')
	default:
		d.items(n, level, '[', ']')
	}
	d.reserve.Cover(d.arena, 2*cap(d.text))
}

func (d *documents) items(n *parquetio.Node, level uint8, opening, closing byte) {
	d.text = append(d.text, opening)
	if level == n.Definition {
		d.skip(n, level)
	}
	for more := level > n.Definition; more && d.err == nil; more = d.under(n)[0].repetition() == n.Repetition {
		if d.text = jsondoc.AppendComma(d.text); n.Shape == parquetio.Map {
			d.key(n.Children[0])
		}
		d.node(n.Children[len(n.Children)-1])
	}
	d.text = append(d.text, closing)
}

// key appends a map's key. One that is not a string becomes the string of its JSON.
func (d *documents) key(n *parquetio.Node) {
	start := len(d.text)
	if d.node(n); d.err == nil && d.text[start] != '"' {
		d.scratch = append(d.scratch[:0], d.text[start:]...)
		d.text = jsondoc.AppendString(d.text[:start], d.scratch)
	}
	d.text = append(d.text, ':')
}
