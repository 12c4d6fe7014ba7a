package storage

import (
	"runtime"
	"strconv"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

func TestReplayingANewTableCostsTheSameAmongMany(t *testing.T) {
	const runs = 50
	allocated := func(tables int) uint64 {
		var records [][]byte
		first := catalog.New()
		for last := first; len(records) < tables+runs; {
			columns := []catalog.Column{{Name: "a", Type: types.Of(types.Int8)}}
			next, err := last.CreateTable(catalog.DefaultSchema, catalog.Table{Name: "t" + strconv.Itoa(len(records)), Columns: columns})
			check(t, err)
			record, err := next.EncodeChanges(last)
			check(t, err)
			records, last = append(records, record), next
		}
		r := newReplay(&version{catalog: first})
		var before, after runtime.MemStats
		for i, record := range records {
			if i == tables {
				runtime.ReadMemStats(&before)
			}
			check(t, r.applyCatalog(record))
		}
		runtime.ReadMemStats(&after)
		return (after.TotalAlloc - before.TotalAlloc) / runs
	}
	if few, many := allocated(100), allocated(2000); many > 4*few {
		t.Errorf("%d bytes among 2,000 tables, and %d among 100", many, few)
	}
}
