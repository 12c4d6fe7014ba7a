//go:build integration

package integration

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
)

// TestReadersSeeWholeWrites moves amounts between rows while the table is flushed
// and compacted. Every snapshot must have each row once, and a total of zero.
func TestReadersSeeWholeWrites(t *testing.T) {
	const (
		rows   = 200_000
		writes = 300
		move   = `INSERT INTO t SELECT id, ($1::int + id) % 50, amount + 1 - 2 * (id % 2) FROM t WHERE id / 2 % 997 = $1`
	)
	s := serve(t, t.TempDir())
	conn := s.connect()
	execute(t, conn, "CREATE TABLE t (id int PRIMARY KEY, bin int, amount int) WITH (upsert = true, sort_key = 'bin')")
	execute(t, conn, "INSERT INTO t SELECT g, g % 50, 0 FROM generate_series(0, $1 - 1) g", rows)

	var (
		others sync.WaitGroup
		done   atomic.Bool
	)
	repeat := func(sql string) {
		conn := s.connect()
		others.Go(func() {
			for !done.Load() {
				// A query answers with a row only if something is wrong.
				if tag, err := conn.Exec(t.Context(), sql); err != nil || tag.RowsAffected() > 0 {
					t.Errorf("%s: %v, %v", sql, tag, err)
					return
				}
			}
		})
	}
	repeat(fmt.Sprintf("SELECT 1 FROM t HAVING count(*) <> %d OR sum(amount) <> 0", rows))
	repeat("SELECT 1 FROM t GROUP BY id HAVING count(*) > 1")
	repeat("SELECT 1 FROM t a LEFT JOIN t b ON b.id = a.id + 1 WHERE a.id % 2 = 0 AND a.amount + b.amount IS DISTINCT FROM 0")
	repeat("CHECKPOINT")
	repeat("VACUUM")
	defer others.Wait()
	defer done.Store(true)

	var moved int64
	for i := range writes {
		tag, err := conn.Exec(t.Context(), move, i%100)
		if err != nil {
			t.Fatal(err)
		}
		moved += tag.RowsAffected()
	}
	expect(t, conn, moved, "SELECT sum(abs(amount)) FROM t")
}
