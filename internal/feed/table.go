package feed

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// What a value and a record take in a queue, besides their texts.
const (
	valueBytes  = 16
	recordBytes = 104
)

// Table takes the changes to one table. Each has a field for each of its Columns. Either
// all of them but truncations come with records, or none does.
type Table struct {
	feed    *Feed
	name    string
	columns []catalog.Column
	// inKey marks the columns that name a row, which are all if the table has no key.
	inKey []bool
	keyed bool
	// last is the feed's entry for the table in handles.
	last     **Table
	old, new row

	// queued, which may be nil, and the number of its rows before the last mark are the queue's.
	queued *changes
	marked int
	spare  sync.Pool
	// target is the applier's.
	target *target
}

// row is the fields of one change, parsed.
type row struct {
	values []types.Value
	gaps   []Gap
	bytes  int
}

func newTable(f *Feed, to *target) *Table {
	t := &Table{feed: f, name: to.def.Name, keyed: len(to.def.Key) > 0, target: to}
	for _, position := range to.open {
		column := to.def.Columns[position]
		t.columns, t.inKey = append(t.columns, column), append(t.inKey, !t.keyed || slices.Contains(to.def.Key, column.ID))
	}
	t.old.values, t.new.values = make([]types.Value, len(t.columns)), make([]types.Value, len(t.columns))
	if f.handles[to.def.ID] == nil {
		f.handles[to.def.ID] = new(*Table)
	}
	t.last = f.handles[to.def.ID]
	*t.last = t
	return t
}

// Columns returns those that were opened. The caller must not change them.
func (t *Table) Columns() []catalog.Column { return t.columns }

// Put adds a row, in place of any with the same key. If a field is no value of its type,
// this and the other changes fail with a *FieldError, and do nothing.
func (t *Table) Put(fields []Field) error {
	if err := t.parse(&t.new, fields, false); err != nil {
		return err
	}
	return t.push(size{1, t.new.bytes}, func(c *changes) { c.appendRow(Put, &t.new) })
}

// Delete removes the row that has a key, whose other fields it ignores. In a table
// without a key it removes one row that is equal in all fields.
func (t *Table) Delete(old []Field) error {
	if err := t.parse(&t.old, old, true); err != nil {
		return err
	}
	return t.push(size{1, t.old.bytes}, func(c *changes) { c.appendRow(Delete, &t.old) })
}

// Update is Delete and then Put, with the Unchanged fields taken from the old row.
func (t *Table) Update(old, fields []Field) error {
	if err := cmp.Or(t.parse(&t.old, old, true), t.parse(&t.new, fields, false)); err != nil {
		return err
	}
	t.new.gaps = slices.DeleteFunc(t.new.gaps, func(gap Gap) bool {
		known := gap.Kind == Unchanged && t.inKey[gap.Column]
		if known {
			t.new.values[gap.Column], t.new.bytes = t.old.values[gap.Column], t.new.bytes+len(old[gap.Column].Text)
		}
		return known
	})
	if t.keyed && t.keepsKey() {
		return t.push(size{1, t.new.bytes}, func(c *changes) { c.appendRow(Put, &t.new) })
	}
	return t.push(size{1, t.old.bytes + t.new.bytes}, func(c *changes) {
		c.appendRow(Delete, &t.old)
		c.appendRow(Move, &t.new)
	})
}

func (t *Table) keepsKey() bool {
	for i, inKey := range t.inKey {
		if inKey && t.old.values[i] != t.new.values[i] {
			return false
		}
	}
	return true
}

// Truncate removes all rows.
func (t *Table) Truncate() error {
	clear(t.old.values)
	t.old.gaps = nil
	return t.push(size{1, valueBytes * len(t.columns)}, func(c *changes) { c.appendRow(truncate, &t.old) })
}

// Add copies some changes. If they have records, one that the table refuses is rejected
// by itself. Otherwise it ends the run.
func (t *Table) Add(more Changes) error {
	if more.Batch.Rows == 0 {
		return nil
	}
	added := size{more.Batch.Rows, 0}
	for i := range more.Records {
		// The values of a batch are no longer than the records that they come from, but its
		// vectors may share the bytes of many more.
		added.bytes += 2*more.Records[i].bytes() + valueBytes*len(t.columns)
	}
	if more.Records == nil {
		added.bytes = more.Batch.Size()
	}
	return t.push(added, func(c *changes) { c.append(more) })
}

func (t *Table) push(added size, fill func(*changes)) error {
	// Changes keep their order only within one Table.
	if *t.last != t {
		if err := t.feed.drain(); err != nil {
			return err
		}
		*t.last = t
	}
	return t.feed.added(t.feed.queue.push(t, added, fill))
}

func (t *Table) parse(r *row, fields []Field, keyOnly bool) error {
	r.gaps, r.bytes = r.gaps[:0], valueBytes*len(t.columns)
	for i := range t.columns {
		field := &fields[i]
		switch r.values[i] = (types.Value{}); {
		case field.Kind == Null || keyOnly && !t.inKey[i]:
		case field.Kind == Given:
			var err error
			if r.values[i], err = parseValue(vector.Borrow(field.Text), t.columns[i].Type); err != nil {
				return Lasting(&FieldError{Table: t.name, Column: t.columns[i].Name, Err: pgerr.From(err)})
			}
			r.bytes += len(field.Text)
		case keyOnly:
			return Lasting(&FieldError{Table: t.name, Column: t.columns[i].Name, Err: errNoOldValue})
		default:
			r.gaps = append(r.gaps, Gap{Column: int32(i), Kind: field.Kind})
		}
	}
	return nil
}

var errNoOldValue = pgerr.New(pgerr.DataException, "the change lacks a value that names the old row")

func parseValue(text string, t types.Type) (types.Value, error) {
	if t.Class() == types.TextClass {
		if err := types.CheckText(text); err != nil {
			return types.Value{}, err
		}
	}
	return types.ParseAt(text, t, time.UTC, 0)
}
