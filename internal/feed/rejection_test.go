package feed

import (
	"bytes"
	"cmp"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

func (h *harness) wantRejected(want ...string) {
	h.Helper()
	var got []string
	for _, r := range h.rejections() {
		got = append(got, string(r.Code)+" "+string(r.Value))
	}
	if !slices.Equal(got, want) {
		h.Fatalf("%q are rejected, not %q", got, want)
	}
}

func (h *harness) replay(id catalog.TableID, wantApplied, wantLeft int64) {
	h.Helper()
	h.commit(func(txn *storage.Txn) error {
		applied, left, err := Replay(h.Context(), h.Config, txn, decoder{id})
		if applied != wantApplied || left != wantLeft {
			h.Errorf("%d were applied and %d left, not %d and %d", applied, left, wantApplied, wantLeft)
		}
		return err
	})
}

func TestReplay(t *testing.T) {
	h := newHarness(t)
	def := define("t", 1, "id", "n")
	def.Checks = []catalog.Check{{Name: "small", SQL: "n < 10", Columns: []catalog.ColumnID{2}}}
	id := h.create(def)
	h.must(h.produce(id, "put 1 10", "put 1 1", "put 2 20", "put 2 21", "put 3 x", "delete - -"))
	h.wantRejected("23514 put 1 10", "23514 put 2 20", "23514 put 2 21", "22P02 put 3 x", "23502 delete - -")
	h.alter(func(d *catalog.Database) (*catalog.Database, error) {
		def := d.Table(id).Clone()
		def.Checks = nil
		return d.AlterTable(def)
	})
	h.replay(id, 2, 3)
	h.wantRows(id, "1 1", "2 21")
	h.Overwrite = true
	h.replay(id, 1, 2)
	h.wantRows(id, "1 10", "2 21")
	h.commit(func(txn *storage.Txn) error {
		n, err := Discard(t.Context(), txn, h.Subscription.ID)
		if n != 2 {
			t.Errorf("%d were discarded", n)
		}
		return err
	})
	h.wantRejected()
}

func TestARecordIsRejectedWhole(t *testing.T) {
	h := newHarness(t)
	def := define("t", 0, "id", "n")
	def.Indexes = []catalog.Index{{Name: "u", Columns: []catalog.ColumnID{1}, Unique: true}}
	id := h.create(def)
	h.must(h.produce(id, "put 1 1", "put 2 2", "delete 1 1;put 2 3", "delete 2 2;put 2 4"))
	h.wantRows(id, "1 1", "2 4")
	h.wantRejected("55000 delete 1 1;put 2 3")
}

func TestRecordsAroundTruncations(t *testing.T) {
	h := newHarness(t)
	id := h.create(define("t", 1, "id"))
	records := recordsOf("put 1", "put 2", "put -", "put 3")
	h.must(h.change(id, nil, func(t *Table) error {
		return cmp.Or(t.Truncate(), addRecords(t, records[:1]), t.Truncate(), addRecords(t, records[1:]))
	}))
	h.wantRows(id, "2", "3")
	h.wantRejected("55000 put -")
}

func TestNothingIsRejectedForAnOldDefinition(t *testing.T) {
	h := newHarness(t)
	id := h.create(define("t", 1, "id", "n"))
	h.must(h.produce(id))
	h.wantFailure(h.change(id, nil, func(t *Table) error {
		h.alter(func(d *catalog.Database) (*catalog.Database, error) {
			def := d.Table(id).Clone()
			def.Columns[1].Type = types.Of(types.Text)
			return d.AlterTable(def)
		})
		return addRecords(t, recordsOf("put 1 x"))
	}), pgerr.SerializationFailure, false)
	h.wantRejected()
}

func TestOnlyAStreakStopsAFeed(t *testing.T) {
	h := newHarness(t)
	id := h.create(define("t", 1, "id"))
	almost := append(slices.Repeat([]string{"put x"}, longestStreak-2), "put -")
	h.must(h.produce(id, slices.Concat(almost, []string{"put 1"}, almost, []string{"put 2"})...))
	h.wantFailure(h.produce(id, slices.Concat(almost, []string{"put x", "put 3"})...), pgerr.DataException, true)
	h.wantRows(id, "1", "2", "3")
	if n := len(h.rejections()); n != 3*longestStreak-2 {
		t.Errorf("%d records were kept", n)
	}
}

func TestTooManyRejectionsStopAFeed(t *testing.T) {
	h := newHarness(t)
	id := h.create(define("t", 1, "id"))
	records := recordsOf(slices.Repeat([]string{"put x", "put x", "put x", "put x", "put 1"}, mostRejections/4)...)
	h.must(h.change(id, nil, func(t *Table) (err error) {
		for some := range slices.Chunk(records, 500) {
			err = cmp.Or(err, addRecords(t, some))
		}
		return err
	}))
	h.wantFailure(h.produce(id, "put y", "put 2"), pgerr.ProgramLimitExceeded, true)
	h.must(h.produce(id, "put 3"))
	h.wantRows(id, "1", "2", "3")
	if kept := h.rejections(); len(kept) != mostRejections+1 || kept[0].Offset != 0 || kept[0].Key != nil {
		t.Errorf("%d are kept, from %+v on", len(kept), kept[0])
	}
}

func TestReplayBringsNoDeletedRowBack(t *testing.T) {
	h := newHarness(t)
	def := define("t", 1, "id", "n")
	def.Checks = []catalog.Check{{Name: "small", SQL: "n < 10", Columns: []catalog.ColumnID{2}}}
	id := h.create(def)
	records := recordsOf("put 1 10", "put 2 20", "put 3 30", "delete 3 -", "delete 4 -", "put 4 40", "delete 1 -", "put 5 50", "delete 5 -")
	for i := range records {
		records[i].Key = bytes.Fields(records[i].Value)[1]
	}
	records[7].Key = nil
	for _, batch := range [][]Record{records[:6], records[6:8], records[8:]} {
		h.must(h.change(id, nil, func(t *Table) error { return addRecords(t, batch) }))
	}
	h.wantRejected("23514 put 2 20", "55000 put 3 30", "23514 put 4 40", "55000 put 1 10", "55000 put 5 50")
	h.alter(func(d *catalog.Database) (*catalog.Database, error) {
		def := d.Table(id).Clone()
		def.Checks = nil
		return d.AlterTable(def)
	})
	h.replay(id, 2, 3)
	h.wantRows(id, "2 20", "4 40")
	h.Overwrite = true
	h.replay(id, 3, 0)

	h.must(h.produce(id, "put 6 x"))
	h.must(h.change(id, nil, (*Table).Truncate))
	h.wantRejected("55000 put 6 x")
}

func TestTheSourceWinsOverLocalWrites(t *testing.T) {
	h := newHarness(t)
	keyed, keyless, notices := h.create(define("keyed", 1, "id", "n")), h.create(define("keyless", 0, "id", "n")), 0
	h.Notice = func(*pgerr.Error) { notices++ }
	// Here row 1 has another value than on the source, and row 2 is gone.
	for _, id := range []catalog.TableID{keyed, keyless} {
		h.must(h.change(id, nil, func(t *Table) error { return t.Put(fields("1 9")) }))
		h.must(h.change(id, nil, func(t *Table) error {
			return cmp.Or(t.Update(fields("1 1"), fields("1 2")), t.Update(fields("2 1"), fields("2 2")))
		}))
	}
	h.wantRows(keyed, "1 2", "2 2")
	if h.wantRows(keyless, "1 9", "1 2", "2 2"); notices != 1 {
		t.Errorf("%d notices", notices)
	}
	h.wantFailure(h.change(keyed, nil, func(t *Table) error { return t.Put(fields("3 =")) }), pgerr.DataException, true)
}
