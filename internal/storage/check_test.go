package storage

import (
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// forgedRun returns a run of one column that no write has checked. Zero is NULL.
func forgedRun(def *catalog.Table, numbers ...int64) Run {
	values := vector.New(types.IntegerClass, nil)
	for _, n := range numbers {
		if n == 0 {
			values.AppendNull()
		} else {
			values.AppendInt(n)
		}
	}
	encoded := cache.Encode(values)
	return newRun(def, 0, 1, Part{part: newChunk(def, []*cache.Column{encoded}, encoded)})
}

func TestCheckFindsBrokenInvariants(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	first := []catalog.ColumnID{1}
	keyed := &catalog.Table{
		Columns: []catalog.Column{{ID: 1, Name: "a", Type: types.Of(types.Int8), NotNull: true}},
		Key:     first, KeyName: "key", SortKey: first,
	}
	indexed := &catalog.Table{
		Columns: []catalog.Column{{ID: 1, Name: "a", Type: types.Of(types.Int8)}},
		Indexes: []catalog.Index{{Name: "index", Columns: first, Unique: true}},
	}
	replaced, narrow, crossing := forgedRun(keyed, 1, 2), forgedRun(keyed, 1, 5), forgedRun(keyed, 3, 4)
	replaced.Parts[0].deleted = replaced.Parts[0].deleted.With([]uint32{1})
	narrow.Parts[0].columns[0].hi = types.IntValue(4)
	crossing.Parts = append(crossing.Parts, forgedRun(keyed, 1, 2).Parts...)

	for _, c := range []struct {
		runs []Run
		want string
	}{
		{[]Run{replaced, forgedRun(keyed, 2, 3)}, ""},
		{[]Run{forgedRun(indexed, 2, 0, 0, 1)}, ""},
		{[]Run{forgedRun(keyed, 1, 2), forgedRun(keyed, 2, 3)}, `two rows have the same key of "key"`},
		{[]Run{forgedRun(indexed, 2, 1, 2)}, `two rows have the same key of "index"`},
		{[]Run{forgedRun(keyed, 2, 1)}, "a chunk is not in the order of the sort key"},
		{[]Run{crossing}, "a chunk is not in the order of the sort key"},
		{[]Run{forgedRun(keyed, 1, 0)}, `a chunk has a NULL in column "a", which is NOT NULL`},
		{[]Run{narrow}, `a chunk has a value outside the bounds of column "a"`},
	} {
		var faults []string
		table := tableCheck{
			db: f.Database, def: c.runs[0].Parts[0].def, runs: c.runs, arena: f.store.memory.NewArena(),
			report: func(fault error) { faults = append(faults, fault.Error()) },
		}
		check(t, table.run(t.Context()))
		if got := strings.Join(faults, "; "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
