package storage

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func expectCode(t *testing.T, err error, code pgerr.Code) {
	t.Helper()
	if !pgerr.Is(err, code) {
		t.Fatalf("got %v, want %s", err, code)
	}
}

func (f *fixture) alter(def *catalog.Table, edit func(*catalog.Table)) (*catalog.Table, error) {
	txn := f.Begin()
	defer txn.Rollback()
	if err := txn.Alter(f.t.Context(), altering(def, edit)); err != nil {
		return nil, err
	}
	err := txn.Commit()
	return f.def(def.Name), err
}

// beginAt starts a transaction that has read a table.
func (f *fixture) beginAt(level Isolation, read *catalog.Table) (*Txn, []row) {
	txn := f.Begin()
	txn.SetIsolation(level)
	return txn, f.read(txn, read)
}

func (f *fixture) read(txn *Txn, def *catalog.Table) []row {
	s, err := txn.Latest(f.t.Context())
	check(f.t, err)
	defer s.Release()
	txn.Read(def.ID)
	rows, err := scan(s.Table(def.ID))
	check(f.t, err)
	return rows
}

func TestRepeatableReadConflictsWithWritesButNotWithMerges(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	a, b := f.create("hashed"), f.create("searched")
	check(t, f.upsert(a, sequence(0, 10, "old")...), f.upsert(b, sequence(0, 10, "old")...))
	txn, before := f.beginAt(RepeatableRead, a)
	defer txn.Rollback()
	check(t, f.upsert(a, sequence(0, 10, "new")...), f.Vacuum(t.Context(), nil, false))
	check(t, f.delete(txn, b, func(r row) bool { return r.id > 0 }))
	if got := f.read(txn, a); !slices.Equal(got, before) || len(f.read(txn, b)) != 1 {
		t.Fatalf("read %v, then %v", before, got)
	}
	savepoint := txn.Savepoint()
	expectCode(t, txn.Lock(t.Context(), a), pgerr.SerializationFailure)
	txn.RollbackTo(savepoint)
	check(t, f.upsert(a, sequence(0, 1, "free")...), txn.Commit())
	f.expect(b, sequence(0, 1, "old"))
}

func TestOnlySerializablePreventsWriteSkew(t *testing.T) {
	for _, level := range []Isolation{ReadCommitted, RepeatableRead, Serializable} {
		f := start(t, newDisk(), tiny)
		a, b := f.create("hashed"), f.create("searched")
		first, _ := f.beginAt(level, a)
		second, _ := f.beginAt(level, b)
		_, errB := f.write(first, b, Fail, sequence(0, 1, "b"))
		_, errA := f.write(second, a, Fail, sequence(0, 1, "a"))
		check(t, errA, errB, first.Commit())
		if err := second.Commit(); pgerr.Is(err, pgerr.SerializationFailure) != (level == Serializable) {
			t.Errorf("level %d: %v", level, err)
		}
		f.stop()
	}
}

func TestLockTimeoutAndStaleDescription(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		defer f.stop()
		def, holder, waiter := f.create("hashed"), f.Begin(), f.Begin()
		check(t, holder.Alter(t.Context(), altering(def, func(t *catalog.Table) { t.Upsert = true })))
		waiter.LockTimeout = time.Second
		time.AfterFunc(time.Millisecond, func() {
			if !holder.Contended() || waiter.HoldsLocks() {
				t.Error("the holder is not known to be waited for")
			}
		})
		expectCode(t, waiter.Lock(t.Context(), def), pgerr.LockNotAvailable)
		check(t, holder.Commit())
		expectCode(t, waiter.Lock(t.Context(), def), pgerr.SerializationFailure)
		waiter.Rollback()
	})
}

func TestRowIDsSurviveTheStatementsOwnWrites(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	def, txn := f.create("arrival"), f.Begin()
	_, err := f.write(txn, def, Fail, sequence(0, 3, "old"))
	check(t, err, f.delete(txn, def, func(r row) bool {
		r.note = "new"
		_, err := f.write(txn, def, Fail, []row{r})
		return err == nil
	}), txn.Commit())
	f.expect(def, sequence(0, 3, "new"))
}

func TestUniqueIndexLooksOnlyAtLiveRows(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	def := f.create("hashed")
	rows := sequence(0, 120, "a")
	rows[7].at, rows[8].at, rows[9].at = 0, 0, rows[100].at
	check(t, f.upsert(def, rows...))
	addIndex := func(t *catalog.Table) { t.Indexes = shapes["unique"].Indexes }
	_, err := f.alter(def, addIndex)
	if got := pgerr.From(err); got.Message != `could not create unique index "unique_at"` || got.Detail != "Key (at)=(901) is duplicated." {
		t.Fatalf("got %+v", got)
	}
	check(t, f.upsert(def, sequence(9, 10, "b")...))
	def, err = f.alter(def, addIndex)
	check(t, err)
	err = f.upsert(def, row{id: 500, at: 5000}, row{id: 501}, row{id: 499, at: 5000}, row{id: 502, at: 901})
	if refusal, ok := errors.AsType[*DuplicateError](err); !ok || refusal.Row != 2 {
		t.Fatalf("got %#v", err)
	}
}

func TestRewriteKeepsTombstonesOrIsRefused(t *testing.T) {
	f := start(t, newDisk(), tiny)
	def, txn := f.create("versioned"), f.Begin()
	check(t, f.upsert(def, sequence(0, 100, "a")...), f.delete(txn, def, func(r row) bool { return r.id >= 90 }))
	resort := altering(def, func(t *catalog.Table) { t.SortKey = []catalog.ColumnID{2} })
	savepoint, rows := txn.Savepoint(), f.read(txn, def)
	expectCode(t, txn.Alter(t.Context(), resort), pgerr.InternalError)
	txn.RollbackTo(savepoint)
	check(t, txn.Truncate(t.Context(), def, true), txn.Alter(t.Context(), resort))
	_, err := f.write(txn, txn.after.Table(def.ID), Fail, rows)
	check(t, err, txn.Commit())
	f.stop()

	f = start(t, f.disk, tiny)
	defer f.stop()
	txn = f.Begin()
	check(t, txn.Truncate(t.Context(), f.def("versioned"), true))
	widen := altering(def, func(t *catalog.Table) { t.Columns[0].Type = types.Of(types.Int8) })
	expectCode(t, txn.Alter(t.Context(), widen), pgerr.ObjectNotInPrerequisiteState)
	txn.Rollback()
	check(t, f.upsert(f.def("versioned"), row{tenant: 95 % 3, id: 95, at: 1}))
	f.expect(def, sequence(0, 90, "a"))
}

func TestRowsAndTombstonesExpireByThemselves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		defer f.stop()
		def, err := f.alter(f.create("versioned"), func(t *catalog.Table) {
			t.Columns[2].Type = types.Of(types.TimestampTZ)
			t.Retention, t.RetentionColumn, t.TombstoneRetention = 10*time.Hour, 3, time.Hour
		})
		check(t, err)
		var rows []row
		for id := range int64(60) {
			rows = append(rows, row{id: id, at: types.TimestampFrom(time.Now().Add(time.Duration(id+1) * time.Hour))})
		}
		txn := f.Begin()
		check(t, f.upsert(def, rows...), f.delete(txn, def, func(r row) bool { return r.id == 59 }), txn.Commit())
		rows[59].at--
		check(t, f.upsert(def, rows[59]))
		f.expect(def, rows[:59])

		time.Sleep(15*time.Hour + 30*time.Minute)
		if left := f.table(tombstonesOf(def)).Rows(); left != 0 {
			t.Fatalf("%d tombstones are left", left)
		}
		check(t, f.upsert(def, rows[59]))
		f.expect(def, rows[5:])
	})
}

func TestTemporaryTablesDoNotOutliveTheProcess(t *testing.T) {
	f := start(t, newDisk(), tiny)
	def, txn := f.create("hashed"), f.Begin()
	check(t, txn.Alter(t.Context(), func(d *catalog.Database) (*catalog.Database, error) {
		d, name := d.CreateTemporarySchema()
		table := def.Clone()
		table.ID = 0
		return d.CreateTable(name, table)
	}), txn.Commit())
	check(t, f.upsert(f.durable.Load().tables[1].def, sequence(0, 100, "a")...))
	f.stop()
	f = start(t, f.disk, tiny)
	v := f.durable.Load()
	if f.stop(); len(v.catalog.Schemas) != 1 || len(v.tables) != 1 || len(f.names(t, f.dir+"/segments")) != 0 {
		t.Fatalf("%v and %v are left", v.catalog.Schemas, f.names(t, f.dir))
	}
}

func TestUniqueIndexFindsADuplicateAcrossManySegments(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	def := f.create("unique")
	check(t, f.upsert(def, sequence(0, 400, "a")...), f.upsert(def, sequence(0, 500, "b")...))
	// The value is that of a row in the table, and of one in the load.
	for _, id := range []int64{3, 510} {
		rows := sequence(500, 900, "c")
		rows[300].at = sequence(id, id+1, "")[0].at
		if err := f.upsert(def, rows...); !pgerr.Is(err, pgerr.UniqueViolation) {
			t.Errorf("repeating row %d: %v", id, err)
		}
	}
	f.expect(def, sequence(0, 500, "b"))
}
