package feed

import (
	"cmp"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/catalog"
)

// BenchmarkTransactions applies transactions that update a large and a small table, and append to a third.
func BenchmarkTransactions(b *testing.B) {
	const accounts = 1_000_000
	h := newHarness(b)
	h.must(h.run(func(f *Feed) error {
		var tables []*Table
		for _, def := range []catalog.Table{define("large", 1, "id", "a", "b"), define("small", 1, "id", "a", "b"), define("log", 0, "id", "a", "b")} {
			created, err := f.Create(catalog.DefaultSchema, def)
			h.must(err)
			table, err := f.Open(created.ID, nil)
			h.must(err)
			tables = append(tables, table)
		}
		row := make([]Field, 3)
		put := func(t *Table, id int) error {
			for i, n := range [...]int{id, rand.IntN(10), rand.IntN(10_000)} {
				row[i].Text = strconv.AppendInt(row[i].Text[:0], int64(n), 10)
			}
			return t.Put(row)
		}
		for id := range accounts {
			if err := put(tables[0], id); err != nil {
				return err
			}
		}
		h.must(cmp.Or(f.Mark(nil, time.Time{}), f.Flush()))
		var position []byte
		for n := int64(0); b.Loop(); n++ {
			position = strconv.AppendInt(position[:0], n, 10)
			if err := cmp.Or(put(tables[0], rand.IntN(accounts)), put(tables[1], rand.IntN(100)), put(tables[2], int(n)), f.Mark(position, time.Time{})); err != nil {
				return err
			}
		}
		return nil
	}))
}
