package storage

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil)))
	os.Exit(m.Run())
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// memoryMeta is a meta.Store whose updates are durable at once.
type memoryMeta struct {
	mu      sync.Mutex
	entries metaEntries
}

type metaEntries map[string][]byte

func (m *memoryMeta) View(read func(meta.Reader) error) error {
	return m.Update(func(tx meta.Tx) error { return read(tx) })
}

func (m *memoryMeta) Update(change func(meta.Tx) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return change(m.entries)
}

func (m *memoryMeta) Close() error { return nil }

func (e metaEntries) Get(key string) ([]byte, error)     { return e[key], nil }
func (e metaEntries) Put(key string, value []byte) error { e[key] = value; return nil }
func (e metaEntries) Delete(key string) error            { delete(e, key); return nil }

func (e metaEntries) List(prefix string) (found []meta.Entry, _ error) {
	for _, key := range slices.Sorted(maps.Keys(e)) {
		if strings.HasPrefix(key, prefix) {
			found = append(found, meta.Entry{Key: key, Value: e[key]})
		}
	}
	return found, nil
}

// A disk is all that survives a process.
type disk struct {
	files *blobtest.Store
	meta  *memoryMeta
}

func newDisk() disk { return disk{&blobtest.Store{}, &memoryMeta{entries: metaEntries{}}} }

func (d disk) crash(random *rand.Rand) disk {
	d.meta.mu.Lock()
	defer d.meta.mu.Unlock()
	return disk{d.files.Crash(random), &memoryMeta{entries: maps.Clone(d.meta.entries)}}
}

func (d disk) names(t testing.TB, dir string) (names []string) {
	files, err := d.files.List(dir)
	check(t, err)
	for _, f := range files {
		names = append(names, f.Name)
	}
	return names
}

// tiny limits make a few rows go through all that millions would.
var tiny = limits{
	chunk: size{24, 1 << 20}, segment: size{50, 1 << 20}, log: 16 << 10, heap: 1 << 20,
	cache: cache.Limits{Bytes: 1 << 20, Files: 1000},
}

// A fixture is an open store with one database.
type fixture struct {
	disk
	*Database
	t testing.TB
}

func start(t testing.TB, d disk, limits limits) *fixture {
	t.Helper()
	store, err := open(d.files, d.meta, memory.NewPool(256<<20), limits)
	check(t, err)
	db, err := store.Database(7)
	check(t, err)
	return &fixture{disk: d, Database: db, t: t}
}

// stop closes the store, which must then hold nothing.
func (f *fixture) stop() {
	f.t.Helper()
	f.files.SetHook(nil)
	check(f.t, f.store.Close())
	if handles, used := f.files.Handles(), f.store.memory.Used(); handles != 0 || used != 0 {
		f.t.Fatalf("%d files and %d bytes are still held", handles, used)
	}
	f.store.memory.Close()
}

// A row is one of every table in these tests. A zero at is NULL.
type row struct {
	tenant, id, at int64
	note           string
}

type rowKey struct{ tenant, id int64 }

func (r row) key() rowKey { return rowKey{r.tenant, r.id} }

// shapes are the tables' keys and sort keys.
var shapes = map[string]catalog.Table{
	"hashed":   {Key: []catalog.ColumnID{1, 2}, SortKey: []catalog.ColumnID{1, 3}},
	"searched": {Key: []catalog.ColumnID{1, 2}, SortKey: []catalog.ColumnID{1, 2}},
	"by_note":  {Key: []catalog.ColumnID{1, 2}, SortKey: []catalog.ColumnID{4}},
	"keyless":  {SortKey: []catalog.ColumnID{3}},
	"arrival":  {},
	"unique": {
		Key: []catalog.ColumnID{1, 2}, SortKey: []catalog.ColumnID{1, 2},
		Indexes: []catalog.Index{{Name: "unique_at", Columns: []catalog.ColumnID{3}, Unique: true}},
	},
	"versioned": {
		Key: []catalog.ColumnID{1, 2}, SortKey: []catalog.ColumnID{3},
		VersionColumn: 3, TombstoneRetention: catalog.DefaultTombstoneRetention,
	},
}

func createTable(name string) func(*catalog.Database) (*catalog.Database, error) {
	def := shapes[name]
	def.Name, def.KeyName = name, name+"_pkey"
	def.Columns = []catalog.Column{
		{Name: "tenant", Type: types.Of(types.Int4)}, {Name: "id", Type: types.Of(types.Int8)},
		{Name: "at", Type: types.Of(types.Int8)}, {Name: "note", Type: types.Of(types.Text)},
	}
	return func(d *catalog.Database) (*catalog.Database, error) { return d.CreateTable(catalog.DefaultSchema, def) }
}

func (f *fixture) create(name string) *catalog.Table {
	txn := f.Begin()
	check(f.t, txn.Alter(f.t.Context(), createTable(name)), txn.Commit())
	return f.def(name)
}

// def returns the present description of a table.
func (f *fixture) def(name string) *catalog.Table {
	return f.durable.Load().catalog.Schemas[catalog.DefaultSchema].Table(name)
}

// altering returns the change of a table by edit.
func altering(def *catalog.Table, edit func(*catalog.Table)) func(*catalog.Database) (*catalog.Database, error) {
	return func(d *catalog.Database) (*catalog.Database, error) {
		t := d.Table(def.ID).Clone()
		edit(&t)
		return d.AlterTable(t)
	}
}

// delete deletes as a statement does: it locks, scans, and names rows by their ids.
func (f *fixture) delete(txn *Txn, def *catalog.Table, doomed func(row) bool) error {
	if err := txn.Lock(f.t.Context(), def); err != nil {
		return err
	}
	s, err := txn.WriterSnapshot()
	if err != nil {
		return err
	}
	defer s.Release()
	for _, run := range s.Table(def.ID).Runs() {
		for _, p := range run.Parts {
			columns, err := p.keys([]catalog.ColumnID{1, 2, 3, def.Columns[3].ID, catalog.RowID})
			if err != nil {
				return err
			}
			ids := vector.New(types.IntegerClass, nil)
			for i := range p.Rows() {
				if !p.deleted.Has(i) && doomed(rowAt(columns, i)) {
					ids.AppendInt(columns[4].Int(i))
				}
			}
			if err := txn.Delete(f.t.Context(), def, ids, true); err != nil {
				return err
			}
		}
	}
	return nil
}

func batchOf(rows []row) *vector.Batch {
	b := vector.NewBatch([]types.Class{types.IntegerClass, types.IntegerClass, types.IntegerClass, types.TextClass}, nil)
	for _, r := range rows {
		b.Columns[0].AppendInt(r.tenant)
		b.Columns[1].AppendInt(r.id)
		if b.Columns[3].AppendText(r.note); r.at == 0 {
			b.Columns[2].AppendNull()
		} else {
			b.Columns[2].AppendInt(r.at)
		}
	}
	b.Rows = len(rows)
	return b
}

func (f *fixture) write(txn *Txn, def *catalog.Table, mode Mode, rows []row) (int64, error) {
	w := txn.Write(f.t.Context(), def, mode)
	defer w.Close()
	for some := range slices.Chunk(rows, f.store.limits.segment.rows/3+1) {
		if err := w.Append(batchOf(some)); err != nil {
			return 0, err
		}
	}
	return w.Finish()
}

func (f *fixture) upsert(def *catalog.Table, rows ...row) error {
	txn := f.Begin()
	defer txn.Rollback()
	if _, err := f.write(txn, def, Replace, rows); err != nil {
		return err
	}
	return txn.Commit()
}

func sequence(from, to int64, note string) (rows []row) {
	for id := from; id < to; id++ {
		rows = append(rows, row{tenant: id % 3, id: id, at: id*7919%1000 + 1, note: note})
	}
	return rows
}

func (f *fixture) rows(def *catalog.Table) []row {
	f.t.Helper()
	s := f.Snapshot()
	defer s.Release()
	rows, err := scan(s.Table(def.ID))
	check(f.t, err)
	return rows
}

// scan reads a table's live rows through the public interface. Those of a table
// with a sort key come back in a fixed order.
func scan(t *Table) (rows []row, err error) {
	for _, run := range t.Runs() {
		for _, p := range run.Parts {
			columns, err := columnsOf(p)
			if err != nil {
				return nil, err
			}
			for i := range p.Rows() {
				if block := vector.Bitmap(p.Deleted(i / vector.BlockRows)); block == nil || !block.Has(i%vector.BlockRows) {
					rows = append(rows, rowAt(columns, i))
				}
			}
		}
		if err := checkOrders(run); err != nil {
			return nil, err
		}
	}
	if int64(len(rows)) != t.Rows() {
		return nil, fmt.Errorf("found %d rows of %d", len(rows), t.Rows())
	}
	if len(t.def.SortKey) > 0 {
		sortRows(rows)
	}
	return rows, nil
}

// rowAt also reads a tombstone, as a row with no note.
func rowAt(columns key.Columns, i int) row {
	r := row{tenant: columns[0].Int(i), id: columns[1].Int(i), at: columns[2].Value(i).Int()}
	if columns[3].Class() == types.TextClass {
		r.note = columns[3].Value(i).Text()
	}
	return r
}

// columnsOf checks each against its bounds.
func columnsOf(p Part) (columns key.Columns, err error) {
	for _, described := range p.def.Columns {
		column, err := p.Column(described.ID)
		if err != nil {
			return nil, err
		}
		v := &column.Values
		lo, hi, ok := p.Bounds(described.ID)
		for i := range v.Len() {
			if !v.IsNull(i) && (!ok || vector.CompareValue(v, i, lo) < 0 || vector.CompareValue(v, i, hi) > 0) {
				return nil, fmt.Errorf("%v is not within %v and %v", v.Value(i), lo, hi)
			}
		}
		columns = append(columns, v)
	}
	return columns, nil
}

// checkOrders checks the run's own order, and each part's other orders.
func checkOrders(run Run) error {
	def := run.Parts[0].def
	for i, columns := range append([][]catalog.ColumnID{def.SortKey}, indexedBy(def)...) {
		var last key.Columns
		lastRow := 0
		for _, p := range run.Parts {
			keys, badKeys := p.keys(columns)
			order, badOrder := p.Order(columns)
			if err := errors.Join(badKeys, badOrder); err != nil {
				return err
			}
			for place := range p.Rows() {
				row := key.Sorted{Order: order}.Row(place)
				if (i == 0 && last != nil || place > 0) && key.Compare(last, lastRow, keys, row) > 0 {
					return fmt.Errorf("row %d is out of the order of %v", row, columns)
				}
				last, lastRow = keys, row
			}
		}
	}
	return nil
}

func sortRows(rows []row) []row {
	slices.SortFunc(rows, func(a, b row) int {
		if order := slices.Compare([]int64{a.tenant, a.id, a.at}, []int64{b.tenant, b.id, b.at}); order != 0 {
			return order
		}
		return strings.Compare(a.note, b.note)
	})
	return rows
}
