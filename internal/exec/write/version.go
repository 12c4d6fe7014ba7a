package write

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// contend is an upsert with RETURNING into a table with a version column. It
// holds its rows, since only the finished write shows which of them have won.
func contend(j *job, source Source) (int64, error) {
	return 0, j.proposed(source, func(batch *vector.Batch) error {
		if j.contenders == nil {
			j.contenders = vector.NewBatch(batch.Classes(), j.env.Arena)
		}
		j.contenders.Append(batch)
		return j.store(batch)
	})
}

// timely returns a batch without the rows that would bring a deleted key back
// with a lower version. Only rows that pass isInserted are weighed.
func (j *job) timely(batch *vector.Batch, isInserted func(row int) bool) (*vector.Batch, error) {
	late, err := j.txn.Late(j.env.Context, j.table, batch)
	if len(late) == 0 || err != nil {
		return batch, err
	}
	kept := make(vector.Bitmap, vector.Words(batch.Rows)).Fill(batch.Rows)
	for _, row := range late {
		if isInserted(int(row)) {
			kept.Clear(int(row))
		}
	}
	rest := vector.NewBatch(batch.Classes(), nil)
	rest.Compress(batch, kept)
	return rest, nil
}

// keepWinners returns the contenders that the table now has. A tie goes to the
// later row, so the best for a key has won if the stored version is its own.
func (j *job) keepWinners() error {
	var (
		some   subset
		rows   []uint32
		before int
	)
	position := j.table.Position(j.table.VersionColumn)
	beaten := j.beaten(j.contenders.Columns[position])
	return flow.Each(blocksOf(j.contenders).Next, func(batch *vector.Batch) error {
		matches, err := j.txn.Find(j.env.Context, j.table, j.columns(batch, j.table.Key).Columns)
		lost := beaten[before:]
		if before += batch.Rows; err != nil || len(matches.Rows()) == 0 {
			return err
		}
		stored, err := matches.Fetch(j.table.VersionColumn)
		if err != nil {
			return err
		}
		rows = rows[:0]
		for i, row := range matches.Rows() {
			if !lost[row] && vector.Compare(stored, i, batch.Columns[position], int(row)) == 0 {
				rows = append(rows, row)
			}
		}
		if len(rows) == 0 {
			return nil
		}
		return j.keep(some.of(batch, rows))
	})
}

// beaten marks the contenders that lose to another with their key.
func (j *job) beaten(versions *vector.Vector) []bool {
	beaten := new(memory.Buffer[bool]).Zeroed(j.env.Arena, j.contenders.Rows)
	best, last := -1, -1
	for earlier, later := range repeats(j.columns(j.contenders, j.table.Key), j.env.Arena) {
		if int(earlier) != last {
			best = int(earlier)
		}
		if last = int(later); vector.Compare(versions, last, versions, best) >= 0 {
			beaten[best], best = true, last
		} else {
			beaten[last] = true
		}
	}
	return beaten
}
