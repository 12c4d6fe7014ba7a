package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/vector"
)

// Matches are the live rows that have some keys. They are valid until the
// transaction ends, or next finishes a write to their table.
type Matches struct {
	txn   *Txn
	table *Table
	hits  []hit
	rows  []uint32
	// order has, for each match, its place among the rows of all hits.
	order []uint32
}

// Find locks a table and looks for keys, which are given column by column in
// the order of the primary key, without NULLs.
func (txn *Txn) Find(ctx context.Context, def *catalog.Table, keys []*vector.Vector) (*Matches, error) {
	return txn.FindBy(ctx, def, def.Key, keys)
}

// FindBy is Find for the columns of any unique index. A NULL matches nothing.
func (txn *Txn) FindBy(ctx context.Context, def *catalog.Table, columns []catalog.ColumnID, keys []*vector.Vector) (*Matches, error) {
	c, err := txn.lock(ctx, def)
	if err != nil {
		return nil, err
	}
	var hits []hit
	err = txn.db.guarded(func() (err error) {
		hits, err = c.after.find(columns, keys, nil, nil)
		return err
	})
	return txn.matches(c.after, hits), err
}

// Locate is Find for rows that are given by their catalog.RowID.
func (txn *Txn) Locate(ctx context.Context, def *catalog.Table, rowIDs *vector.Vector) (*Matches, error) {
	c, err := txn.lock(ctx, def)
	if err != nil {
		return nil, err
	}
	hits, err := c.after.locate(rowIDs, true)
	return txn.matches(c.after, hits), err
}

func (txn *Txn) matches(t *Table, hits []hit) *Matches {
	m := &Matches{txn: txn, table: t, hits: hits, rows: probesOf(hits)}
	m.order = make([]uint32, len(m.rows))
	for i := range m.order {
		m.order[i] = uint32(i)
	}
	slices.SortFunc(m.order, func(a, b uint32) int { return cmp.Compare(m.rows[a], m.rows[b]) })
	slices.Sort(m.rows)
	return m
}

// Rows returns the positions of the keys that were found, ascending.
func (m *Matches) Rows() []uint32 { return m.rows }

// Fetch returns a column's value for each of Rows, on the heap.
func (m *Matches) Fetch(id catalog.ColumnID) (*vector.Vector, error) {
	fetched := vector.New(classOf(m.table.def, id), nil)
	return fetched, m.txn.db.guarded(func() error {
		joined, err := m.table.fetch(m.hits, id)
		if err == nil {
			fetched.Gather(joined, m.order)
		}
		return err
	})
}

// FetchAll is Fetch for several columns.
func (m *Matches) FetchAll(ids []catalog.ColumnID) (columns []*vector.Vector, err error) {
	columns = make([]*vector.Vector, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		columns[i], err = m.Fetch(ids[i])
	}
	return columns, err
}
