package feed

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

func put(t *Table, rows ...string) (err error) {
	for i := 0; i < len(rows) && err == nil; i++ {
		err = t.Put(fields(rows[i]))
	}
	return err
}

func TestCommitsWhileTheSourceWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t)
		id := h.create(define("t", 1, "id"))
		h.must(h.run(func(f *Feed) error {
			table, err := f.Open(id, nil)
			h.must(cmp.Or(err, put(table, "1"), f.Mark([]byte("a"), time.Now())))
			synctest.Wait()
			h.wantRows(id, "1")

			// A transaction that has begun holds up none before it.
			h.must(cmp.Or(put(table, "2"), f.Mark([]byte("b"), time.Now()), put(table, "3")))
			time.Sleep(longPause)
			h.wantRows(id, "1", "2")

			h.must(cmp.Or(f.Mark([]byte("c"), time.Now()), f.Flush(), f.Mark([]byte("d"), time.Time{})))
			if time.Sleep(longPause); f.Durable() != "c" {
				t.Errorf("a position alone was committed at once: %q", f.Durable())
			}
			if time.Sleep(idlePause); f.Durable() != "d" {
				t.Errorf("the durable position is %q", f.Durable())
			}
			return put(table, "4")
		}))
		h.wantRows(id, "1", "2", "3")
		if s := h.Monitor.Status(); s.Changes != 3 || s.Commits != 4 {
			t.Errorf("the status is %+v", s)
		}
	})
}

func TestOthersEndARun(t *testing.T) {
	for name, interfere := range map[string]func(*harness, catalog.TableID){
		"seek": func(h *harness, _ catalog.TableID) {
			h.commit(func(txn *storage.Txn) error {
				return Seek(h.Context(), txn, h.Subscription.ID, func(string) (string, error) { return "elsewhere", nil })
			})
		},
		"edition": func(h *harness, _ catalog.TableID) {
			h.alter(func(d *catalog.Database) (*catalog.Database, error) {
				s := *h.Subscription
				s.Edition++
				return d.PutSubscription(s)
			})
		},
		"drop": func(h *harness, _ catalog.TableID) {
			h.alter(func(d *catalog.Database) (*catalog.Database, error) {
				return d.DropSubscription(h.Subscription.ID), nil
			})
		},
		"name": func(h *harness, id catalog.TableID) {
			h.alter(func(d *catalog.Database) (*catalog.Database, error) {
				def := d.Table(id).Clone()
				def.Columns[1].Name = "other"
				return d.AlterTable(def)
			})
		},
		"column": func(h *harness, id catalog.TableID) {
			h.alter(func(d *catalog.Database) (*catalog.Database, error) {
				def := d.Table(id).Clone()
				def.Columns = def.Columns[:1]
				return d.AlterTable(def)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			id := h.create(define("t", 1, "id", "n"))
			h.must(h.change(id, nil, func(*Table) error { return nil }))
			h.wantFailure(h.change(id, nil, func(t *Table) error {
				interfere(h, id)
				return put(t, "1 1")
			}), pgerr.SerializationFailure, false)
			h.restart()
			h.wantRows(id)
		})
	}
}

func TestColumnsThatAreNotOpen(t *testing.T) {
	h := newHarness(t)
	def := define("t", 1, "id", "n", "own", "twice")
	def.Columns[2].Default, def.Columns[3].Generated, def.Columns[3].Reads = "7", "n * 2", []catalog.ColumnID{2}
	id := h.create(def)
	h.must(h.change(id, nil, func(t *Table) error { return put(t, "1 1 1", "2 2 2") }))
	h.must(h.change(id, []string{"n", "id"}, func(t *Table) error {
		return cmp.Or(put(t, "5 1", "6 1", "3 3"), t.Update(fields("- 2"), fields("= 4")))
	}))
	h.wantRows(id, "1 6 1 12", "3 3 7 6", "4 2 2 4")
}

func TestLastingErrors(t *testing.T) {
	h := newHarness(t)
	id := h.create(define("t", 1, "id", "n"))
	for row, code := range map[string]pgerr.Code{"x 1": pgerr.InvalidTextRepresentation, "- 1": pgerr.NotNullViolation, "1 =": pgerr.DataException} {
		h.wantFailure(h.change(id, nil, func(t *Table) error { return put(t, "2 2", row) }), code, true)
	}
	h.wantFailure(h.change(id, []string{"other"}, nil), pgerr.UndefinedColumn, true)
	h.wantRows(id)
}

func TestForeignKeysHoldAtTheCommit(t *testing.T) {
	h := newHarness(t)
	parentID, def := h.create(define("parent", 1, "id")), define("child", 1, "id", "parent")
	def.ForeignKeys = []catalog.ForeignKey{{
		Name: "k", Columns: []catalog.ColumnID{2}, Table: parentID, Referenced: []catalog.ColumnID{1}, OnDelete: catalog.Restrict, OnUpdate: catalog.NoAction,
	}}
	childID := h.create(def)
	change := func(work func(parent, child *Table) error) error {
		return h.change(parentID, nil, func(parent *Table) error {
			child, err := parent.feed.Open(childID, nil)
			return cmp.Or(err, work(parent, child))
		})
	}
	h.must(change(func(parent, child *Table) error { return cmp.Or(put(child, "1 1", "2 2"), put(parent, "1", "2")) }))
	h.must(change(func(parent, child *Table) error {
		return cmp.Or(parent.Delete(fields("2")), child.Delete(fields("2 -")))
	}))
	h.wantFailure(change(func(parent, _ *Table) error { return parent.Delete(fields("1")) }), pgerr.ForeignKeyViolation, true)
	h.wantFailure(change(func(parent, _ *Table) error { return parent.Truncate() }), pgerr.ForeignKeyViolation, true)
	h.wantFailure(change(func(_, child *Table) error { return put(child, "3 3") }), pgerr.ForeignKeyViolation, true)
	h.must(h.produce(childID, "put 4 9", "put 5 1"))
	h.wantRows(childID, "1 1", "5 1")
}

func TestLoadReplacesATableAtOnce(t *testing.T) {
	h := newHarness(t)
	var id catalog.TableID
	h.must(h.run(func(f *Feed) error {
		def, err := f.Create("other", define("t", 1, "id", "n"))
		h.must(err)
		id = def.ID
		table, err := f.Open(id, nil)
		h.must(cmp.Or(err, put(table, "1 1"), f.SetState(id, TableState{State: Stale, Detail: "why"}), f.Mark([]byte("a"), time.Time{}), f.Flush()))

		next := def.Clone()
		next.Columns[1].Type = types.Of(types.Text)
		_, err = f.Load(t.Context(), &next, nil, strings.NewReader("2\ta\n2\tb\n"))
		h.wantFailure(err, pgerr.UniqueViolation, true)
		if _, err = f.Load(t.Context(), &next, nil, iotest.ErrReader(errCut)); !errors.Is(err, errCut) || IsLasting(err) {
			t.Errorf("a broken stream gave %v", err)
		}
		load, err := f.Load(t.Context(), &next, nil, strings.NewReader("3\tc\n2\t\\N\n"))
		h.must(err)
		defer load.Close()
		h.must(cmp.Or(table.Truncate(), f.Alter(func(d *catalog.Database) (*catalog.Database, error) { return d.AlterTable(next) })))
		table, err = f.Open(id, nil)
		h.must(cmp.Or(err, table.Replace(load), put(table, "3 d", "4 e"), f.SetState(id, TableState{State: Following})))
		h.wantRows(id, "1 1")
		return f.Mark([]byte("b"), time.Time{})
	}))
	h.restart()
	h.wantRows(id, "2 -", "3 d", "4 e")
	h.commit(func(txn *storage.Txn) error { return Recopy(t.Context(), txn, h.Subscription.ID, id) })
	if p := h.progress(); p.Position != "b" || p.Tables[id].State != Wanted || !h.catalog().Subscriptions[0].Writes(id) {
		t.Errorf("the progress is %+v", p)
	}
	h.must(h.change(id, nil, func(t *Table) error { return t.feed.Forget(id) }))
	if p := h.progress(); len(p.Tables) > 0 || h.catalog().Subscriptions[0].Writes(id) {
		t.Errorf("the table was not forgotten: %+v", p)
	}
}

func TestDeletesFromAWideTableWithoutAKey(t *testing.T) {
	h := newHarness(t)
	var columns []string
	for i := range 200 {
		columns = append(columns, fmt.Sprint("c", i))
	}
	id, a, b := h.create(define("t", 0, columns...)), strings.Repeat("2 ", 199)+"-", strings.Repeat("1 ", 199)+"1"
	h.must(h.change(id, nil, func(t *Table) error { return put(t, a, b, a, a) }))
	h.must(h.Database.Checkpoint(t.Context()))
	h.must(h.change(id, nil, func(t *Table) error { return cmp.Or(t.Delete(fields(a)), t.Delete(fields(a))) }))
	h.wantRows(id, a, b)
}

func TestAChangeAllocatesNothing(t *testing.T) {
	h := newHarness(t)
	def := define("t", 1, "id", "text", "at", "amount")
	def.Columns[2].Type, def.Columns[3].Type = types.Of(types.TimestampTZ), types.Of(types.Numeric)
	row, position := fields("1 longer-than-twelve-bytes 2026-01-02T03:04:05.678+00 12.50"), []byte("0/1")
	id := h.create(def)
	h.must(h.change(id, nil, func(table *Table) error {
		// The applier allocates, so it must wait.
		table.feed.turn.Lock()
		defer table.feed.turn.Unlock()
		if n := testing.AllocsPerRun(5000, func() { _ = cmp.Or(table.Put(row), table.feed.Mark(position, time.Time{})) }); n > 0 {
			t.Errorf("a change takes %v allocations", n)
		}
		return nil
	}))
}
