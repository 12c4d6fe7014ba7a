package ship

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The positions of the table's columns. Its key and sort key are the first two, and
// amount has an index.
const (
	tenant = iota
	id
	amount
	note
)

var (
	bigint   = types.Of(types.Int8)
	byAmount = []catalog.ColumnID{amount + 1}
)

// fixture is a broker with one table, and a stream to a worker.
type fixture struct {
	testing.TB
	dir   string
	store *storage.Store
	db    *storage.Database
	def   *catalog.Table
	run   exec.Run

	sender   *Sender
	receiver *Receiver
	columns  plan.Columns
	// pieces counts those of the last shipment.
	pieces int
}

func newFixture(t testing.TB) *fixture {
	pool := memory.NewPool(1 << 30)
	f := &fixture{TB: t, dir: t.TempDir()}
	var err error
	f.store, err = storage.Open(f.dir, storage.Options{Memory: pool})
	f.check(err)
	f.db, err = f.store.Database(1)
	f.check(err)
	f.run = exec.Run{Env: &eval.Env{Env: function.Env{Context: context.Background()}}, Arena: pool.NewArena(), Scheduler: exec.NewScheduler(2)}
	t.Cleanup(func() {
		f.run.Scheduler.Close()
		f.check(f.store.Close())
		pool.Close()
	})
	f.connect(storage.NewBorrower(blob.Dir(f.dir), f.store.CacheDir()), true)
	f.alter(func(d *catalog.Database) (*catalog.Database, error) {
		return d.CreateTable(catalog.DefaultSchema, catalog.Table{
			Name: "t", KeyName: "t_pkey", Key: []catalog.ColumnID{1, 2}, SortKey: []catalog.ColumnID{1, 2},
			Indexes: []catalog.Index{{Name: "by_amount", Columns: byAmount}},
			Columns: []catalog.Column{{Name: "tenant", Type: bigint}, {Name: "id", Type: bigint}, {Name: "amount", Type: bigint}, {Name: "note", Type: types.Of(types.Text)}},
		})
	})
	return f
}

func (f *fixture) check(errs ...error) {
	f.Helper()
	for _, err := range errs {
		if err != nil {
			f.Fatal(err)
		}
	}
}

func (f *fixture) connect(borrower *storage.Borrower, sharesCache bool) {
	f.Cleanup(borrower.Close)
	f.sender, f.receiver = NewSender(sharesCache), NewReceiver(borrower)
}

func (f *fixture) alter(change func(*catalog.Database) (*catalog.Database, error)) {
	txn := f.db.Begin()
	f.check(txn.Alter(f.Context(), change), txn.Commit())
	s := f.db.Snapshot()
	defer s.Release()
	f.def = s.Catalog().Schemas[catalog.DefaultSchema].Table("t")
}

// write replaces the rows of some ids. Each belongs to one of ten tenants.
func (f *fixture) write(txn *storage.Txn, from, to int64, amountOf func(id int64) int64) {
	var classes []types.Class
	for _, c := range f.def.Columns {
		classes = append(classes, c.Type.Class())
	}
	b := vector.NewBatch(classes, nil)
	for i := from; i < to; i++ {
		b.Columns[tenant].AppendInt(i % 10)
		b.Columns[id].AppendInt(i)
		b.Columns[amount].AppendInt(amountOf(i))
		if i%7 == 0 {
			b.Columns[note].AppendNull()
		} else {
			b.Columns[note].AppendText(fmt.Sprint("a note that is long ", i%(to/3+1)))
		}
		for _, added := range b.Columns[note+1:] {
			added.AppendInt(-i)
		}
		b.Rows++
	}
	w := txn.Write(f.Context(), f.def, storage.Replace)
	defer w.Close()
	f.check(w.Append(b))
	_, err := w.Finish()
	f.check(err)
}

func (f *fixture) upsert(from, to int64, amountOf func(id int64) int64) {
	txn := f.db.Begin()
	f.write(txn, from, to, amountOf)
	f.check(txn.Commit())
}

func itself(id int64) int64 { return id }

// A condition is on the columns of a scan.
type condition func(column func(position int) plan.Expr) plan.Expr

func constant(i int64) plan.Expr { return &plan.Const{Value: types.IntValue(i), Of: bigint} }

func compare(position int, op plan.CompareOp, value int64) condition {
	return func(column func(int) plan.Expr) plan.Expr {
		return &plan.Compare{Op: op, Left: column(position), Right: constant(value)}
	}
}

// scan returns one that yields all columns.
func (f *fixture) scan(conditions ...condition) *plan.Node {
	op := &plan.Scan{Table: f.def}
	for _, c := range f.def.Columns {
		op.Columns = append(op.Columns, f.columns.Add(plan.ColumnInfo{Type: c.Type}))
	}
	for _, c := range conditions {
		op.Filter = append(op.Filter, c(func(position int) plan.Expr { return f.columns.Ref(op.Columns[position]) }))
	}
	return &plan.Node{Op: op, Output: op.Columns}
}

func opOf(scan *plan.Node) *plan.Scan { return scan.Op.(*plan.Scan) }

func (f *fixture) union(inputs ...*plan.Node) *plan.Node {
	op := &plan.UnionAll{Columns: f.scan().Output}
	for _, input := range inputs {
		op.Sources = append(op.Sources, input.Output)
	}
	return &plan.Node{Op: op, Inputs: inputs, Output: op.Columns}
}

func (f *fixture) rows(fragment *plan.Node, snapshot *storage.Snapshot) (rows []string) {
	f.Helper()
	q := &plan.Query{Root: fragment, Columns: &f.columns}
	for _, id := range fragment.Output {
		q.Result = append(q.Result, plan.ResultColumn{ID: id})
	}
	program, run := exec.Compile(q, false), f.run
	run.Snapshot = snapshot
	run.Env.Renew()
	program.Start(run)
	defer program.Stop()
	for {
		batch, err := program.Next()
		if f.check(err); batch == nil {
			return rows
		}
		for i := range batch.Rows {
			var row []byte
			for j, column := range batch.Columns {
				if row = append(row, '|'); !column.IsNull(i) {
					row = types.AppendText(row, column.Value(i), f.columns.Type(fragment.Output[j]), nil)
				}
			}
			rows = append(rows, string(row))
		}
	}
}

// deliver gives the receiver a shipment.
func (f *fixture) deliver(packer *Packer, order Order) Counts {
	f.Helper()
	order.Env, f.pieces = f.run.Env, 0
	order.Env.Renew()
	add := func(piece []byte) error {
		if f.pieces++; len(piece) > PieceBytes {
			f.Errorf("a piece has %d bytes", len(piece))
		}
		return f.receiver.Add(f.run.Arena, piece)
	}
	last, counts, err := packer.Pack(f.sender, order, add)
	f.check(err, add(last))
	return counts
}

// ship runs a fragment in the worker, which must answer as the broker does, in the
// same order. The snapshot is the latest unless order has one.
func (f *fixture) ship(fragment *plan.Node, order Order) (Counts, []string) {
	f.Helper()
	if order.Snapshot == nil {
		order.Snapshot = f.db.Snapshot()
		defer order.Snapshot.Release()
	}
	counts := f.deliver(NewPacker(fragment, &f.columns), order)
	defer f.run.Arena.Release()
	defer f.receiver.Close()
	lent, err := f.receiver.Open(ScansOf(fragment))
	f.check(err)
	got, want := f.rows(fragment, lent), f.rows(fragment, order.Snapshot.Divided(order.Share))
	if !slices.Equal(got, want) {
		f.Fatalf("the worker has %d rows, the broker %d:\n%.300s\n%.300s", len(got), len(want), strings.Join(got, " "), strings.Join(want, " "))
	}
	return counts, got
}
