package write

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// doNothing is ON CONFLICT DO NOTHING where storage cannot do it alone. It holds
// all rows that the table admits, since they may conflict with each other.
type doNothing struct{ arbiters [][]catalog.ColumnID }

func (d doNothing) apply(j *job, source Source) (int64, error) {
	var (
		admitted *vector.Batch
		some     subset
		rows     []uint32
	)
	err := j.proposed(source, func(batch *vector.Batch) error {
		taken := make(vector.Bitmap, vector.Words(batch.Rows))
		for _, arbiter := range d.arbiters {
			matches, err := j.txn.FindBy(j.env.Context, j.table, arbiter, j.columns(batch, arbiter).Columns)
			if err != nil {
				return err
			}
			for _, row := range matches.Rows() {
				taken.Set(int(row))
			}
		}
		if rows = rowsWhere(rows, batch.Rows, func(row int) bool { return !taken.Has(row) }); len(rows) == 0 {
			return nil
		}
		if admitted == nil {
			admitted = vector.NewBatch(batch.Classes(), j.env.Arena)
		}
		admitted.Append(some.of(batch, rows))
		return nil
	})
	if admitted == nil || err != nil {
		return 0, err
	}
	claim, before := d.claims(j, admitted), 0
	return 0, flow.Each(blocksOf(admitted).Next, func(batch *vector.Batch) error {
		rows = rowsWhere(rows, batch.Rows, func(row int) bool { return claim(before + row) })
		if before += batch.Rows; len(rows) == 0 {
			return nil
		}
		return j.emit(some.of(batch, rows))
	})
}

// claims returns a function that gives a row its keys, and reports whether they
// were all free. A row that is refused takes none of them.
func (d doNothing) claims(j *job, all *vector.Batch) func(row int) bool {
	// A key is known by the first row that has it.
	firsts, taken := make([][]uint32, len(d.arbiters)), make([][]bool, len(d.arbiters))
	for i, arbiter := range d.arbiters {
		firsts[i] = new(memory.Buffer[uint32]).Make(j.env.Arena, all.Rows)
		taken[i] = new(memory.Buffer[bool]).Zeroed(j.env.Arena, all.Rows)
		for row := range firsts[i] {
			firsts[i][row] = uint32(row)
		}
		for earlier, later := range repeats(j.columns(all, arbiter), j.env.Arena) {
			firsts[i][later] = firsts[i][earlier]
		}
	}
	return func(row int) bool {
		for i, first := range firsts {
			if taken[i][first[row]] {
				return false
			}
		}
		for i, first := range firsts {
			taken[i][first[row]] = true
		}
		return true
	}
}
