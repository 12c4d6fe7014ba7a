package feed

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

// harness is a database with one subscription.
type harness struct {
	testing.TB
	dir   string
	store *storage.Store
	Config
}

func newHarness(t testing.TB) *harness {
	h := &harness{TB: t, dir: t.TempDir(), Config: Config{Memory: memory.NewPool(4 << 30), Monitor: new(Monitor)}}
	h.open()
	t.Cleanup(func() {
		h.must(h.store.Close())
		if used := h.Memory.Used(); used != 0 {
			t.Errorf("%d bytes are still in use", used)
		}
		h.Memory.Close()
	})
	h.alter(func(d *catalog.Database) (*catalog.Database, error) {
		return d.PutSubscription(catalog.Subscription{Name: "s"})
	})
	return h
}

func (h *harness) must(err error) {
	if h.Helper(); err != nil {
		h.Fatal(err)
	}
}

func (h *harness) open() {
	var err error
	h.store, err = storage.Open(h.dir, storage.Options{Memory: h.Memory})
	h.must(err)
	h.Database, err = h.store.Database(1)
	h.must(err)
}

// restart leaves the store to recover from its log.
func (h *harness) restart() {
	h.must(h.store.Close())
	h.open()
}

func (h *harness) commit(work func(*storage.Txn) error) {
	h.Helper()
	txn := h.Database.Begin()
	defer txn.Rollback()
	h.must(work(txn))
	h.must(txn.Commit())
}

func (h *harness) alter(alter func(*catalog.Database) (*catalog.Database, error)) {
	h.Helper()
	h.commit(func(txn *storage.Txn) error { return txn.Alter(h.Context(), alter) })
	h.Subscription = cmp.Or(h.catalog().SubscriptionNamed("s"), h.Subscription)
}

func (h *harness) catalog() *catalog.Database {
	snapshot := h.Database.Snapshot()
	defer snapshot.Release()
	return snapshot.Catalog()
}

// define describes a table whose columns are integers, but for those whose names end in "text".
func define(name string, keys int, columns ...string) catalog.Table {
	def := catalog.Table{Name: name}
	for i, column := range columns {
		kind, id := types.Int4, catalog.ColumnID(i+1)
		if strings.HasSuffix(column, "text") {
			kind = types.Text
		}
		def.Columns = append(def.Columns, catalog.Column{ID: id, Name: column, Type: types.Of(kind), NotNull: i < keys})
		if i < keys {
			def.Key, def.KeyName = append(def.Key, id), name+"_pkey"
		}
	}
	return def
}

func (h *harness) create(def catalog.Table) catalog.TableID {
	h.alter(func(d *catalog.Database) (*catalog.Database, error) { return d.CreateTable(catalog.DefaultSchema, def) })
	return h.catalog().Schemas[catalog.DefaultSchema].Table(def.Name).ID
}

type sourceFunc func(*Feed) error

func (run sourceFunc) Run(_ context.Context, f *Feed) error { return run(f) }

func (h *harness) run(source sourceFunc) error { return Run(h.Context(), h.Config, source) }

// change runs a source that opens a table, does some work, and marks it.
func (h *harness) change(id catalog.TableID, columns []string, work func(*Table) error) error {
	return h.run(func(f *Feed) error {
		t, err := f.Open(id, columns)
		if err == nil {
			err = work(t)
		}
		if err != nil {
			return err
		}
		return f.Mark([]byte(f.Position()+"."), time.Time{})
	})
}

// fields reads values that are parted by spaces. A dash is NULL, = Unchanged and ? Default.
func fields(text string) (row []Field) {
	for _, word := range strings.Fields(text) {
		row = append(row, Field{Kind: map[string]Kind{"-": Null, "=": Unchanged, "?": Default}[word], Text: []byte(word)})
	}
	return row
}

// rowsOf returns a table's rows as fields reads them, sorted.
func rowsOf(snapshot *storage.Snapshot, id catalog.TableID) (rows []string, err error) {
	def := snapshot.Catalog().Table(id)
	err = scan(snapshot.Table(id), catalog.ColumnID(len(def.Columns)), func(r ledgerRow) bool {
		words := make([]string, len(r.columns))
		for i, v := range r.columns {
			if words[i] = "-"; !v.IsNull(r.row) {
				words[i] = string(types.AppendText(nil, v.Value(r.row), def.Columns[i].Type, time.UTC))
			}
		}
		rows = append(rows, strings.Join(words, " "))
		return true
	})
	slices.Sort(rows)
	return rows, err
}

func (h *harness) wantRows(id catalog.TableID, want ...string) {
	h.Helper()
	snapshot := h.Database.Snapshot()
	defer snapshot.Release()
	got, err := rowsOf(snapshot, id)
	if h.must(err); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		h.Fatalf("the table has %q, not %q", got, want)
	}
}

func (h *harness) progress() Progress {
	snapshot := h.Database.Snapshot()
	defer snapshot.Release()
	progress, err := ProgressOf(snapshot, h.Subscription.ID)
	h.must(err)
	return progress
}

func (h *harness) rejections() (all []Rejection) {
	snapshot := h.Database.Snapshot()
	defer snapshot.Release()
	for r, err := range Rejections(snapshot, h.Subscription.ID) {
		h.must(err)
		all = append(all, r)
	}
	return all
}

func (h *harness) wantFailure(err error, code pgerr.Code, lasting bool) {
	if h.Helper(); !pgerr.Is(err, code) || IsLasting(err) != lasting {
		h.Fatalf("got %v (lasting: %t), not %s (lasting: %t)", err, IsLasting(err), code, lasting)
	}
}

// decoder reads records such as "put 1 2" and "delete 1 -", or several parted by semicolons.
type decoder struct{ id catalog.TableID }

func (d decoder) Decode(f *Feed, records []Record) error {
	t, err := f.Open(d.id, nil)
	if err != nil {
		return err
	}
	return addRecords(t, records)
}

func addRecords(t *Table, records []Record) error {
	c := t.newChanges()
	var origins []Record
	for _, r := range records {
		for change := range strings.SplitSeq(string(r.Value), ";") {
			verb, text, _ := strings.Cut(change, " ")
			if bad := t.parse(&t.new, fields(text), false); bad != nil {
				if err := t.feed.Reject(r, bad); err != nil {
					return err
				}
				continue
			}
			c.appendRow(map[string]Op{"put": Put, "delete": Delete}[verb], &t.new)
			origins = append(origins, r)
		}
	}
	return t.Add(Changes{Batch: c.Batch, Ops: c.ops, Gaps: c.gaps, Records: origins})
}

func recordsOf(values ...string) (records []Record) {
	for i, value := range values {
		records = append(records, Record{Topic: "t", Offset: int64(i), Value: []byte(value)})
	}
	return records
}

func (h *harness) produce(id catalog.TableID, values ...string) error {
	return h.change(id, nil, func(t *Table) error { return addRecords(t, recordsOf(values...)) })
}
