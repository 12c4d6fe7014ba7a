package exec_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// A row is integers, of which null stands for NULL.
type row []int64

const null = 1 << 62

var bigint = types.Of(types.Int8)

// bench builds and runs physical plans over rows of integers.
type bench struct {
	*testing.T
	*rand.Rand
	columns plan.Columns
	run     exec.Run
	pool    *memory.Pool
	dir     string
}

func newBench(t *testing.T, limit int64) *bench {
	t.Helper()
	b := &bench{T: t, Rand: rand.New(rand.NewPCG(1, 2)), pool: memory.NewPool(limit), dir: filepath.Join(t.TempDir(), "spill")}
	dir, err := spill.OpenDir(b.dir)
	if err != nil {
		t.Fatal(err)
	}
	env := &eval.Env{Env: function.Env{Context: context.Background()}}
	b.run = exec.Run{Env: env, Arena: b.pool.NewArena(), Scheduler: exec.NewScheduler(3), Spill: dir}
	t.Cleanup(b.run.Scheduler.Close)
	t.Cleanup(b.pool.Close)
	return b
}

func (b *bench) column() plan.ColumnID { return b.columns.Add(plan.ColumnInfo{Type: bigint}) }

func constant(i int64) plan.Expr {
	if i == null {
		return &plan.Const{Of: bigint}
	}
	return &plan.Const{Value: types.IntValue(i), Of: bigint}
}

// values returns a node that yields rows of two columns.
func (b *bench) values(rows []row) *plan.Node {
	op := &plan.Values{Columns: []plan.ColumnID{b.column(), b.column()}}
	for _, r := range rows {
		op.Rows = append(op.Rows, []plan.Expr{constant(r[0]), constant(r[1])})
	}
	return &plan.Node{Op: op, Output: op.Columns}
}

// series returns a node that yields the integers from 1 to n.
func (b *bench) series(n int64) *plan.Node {
	op := plan.Repeat(b.column(), constant(1), constant(n))
	one := &plan.Node{Op: &plan.Values{Rows: [][]plan.Expr{nil}}}
	return &plan.Node{Op: op, Inputs: []*plan.Node{one}, Output: []plan.ColumnID{op.Columns()[0]}}
}

// each runs a program, hands each row to take, and checks that nothing is left behind.
func (b *bench) each(program *exec.Program, take func(row)) error {
	b.Helper()
	b.run.Env.Renew()
	program.Start(b.run)
	defer func() {
		program.Stop()
		b.run.Arena.Release()
		if files, err := os.ReadDir(b.dir); err != nil || len(files) > 0 || b.pool.Used() > 0 {
			b.Errorf("left behind: files %v (%v), %d bytes", files, err, b.pool.Used())
		}
	}()
	for {
		batch, err := program.Next()
		if batch == nil {
			return err
		}
		r := make(row, len(batch.Columns))
		for i := range batch.Rows {
			for j, column := range batch.Columns {
				if r[j] = null; !column.IsNull(i) {
					r[j] = column.Int(i)
				}
			}
			take(r)
		}
	}
}

func (b *bench) compile(root *plan.Node) *exec.Program {
	q := &plan.Query{Root: root, Columns: &b.columns}
	for _, id := range root.Output {
		q.Result = append(q.Result, plan.ResultColumn{ID: id})
	}
	return exec.Compile(q, false)
}

// expect runs one program spilling and not, inline and in the pool. It must give
// want each time, in order as far as its first ordered columns go.
func (b *bench) expect(what string, root *plan.Node, want []row, ordered int) {
	b.Helper()
	program := b.compile(root)
	want = slices.SortedFunc(slices.Values(want), slices.Compare)
	for mode := range 4 {
		b.run.Spill.Eager, b.run.Scheduler.Eager = mode%2 == 0, mode < 2
		where := fmt.Sprintf("%s, spilling %v, in the pool %v", what, b.run.Spill.Eager, b.run.Scheduler.Eager)
		var got []row
		if err := b.each(program, func(r row) { got = append(got, slices.Clone(r)) }); err != nil {
			b.Fatalf("%s: %v", where, err)
		}
		if !slices.IsSortedFunc(got, func(x, y row) int { return slices.Compare(x[:ordered], y[:ordered]) }) {
			b.Fatalf("%s: rows are out of order", where)
		}
		if slices.SortFunc(got, slices.Compare); !slices.EqualFunc(got, want, slices.Equal) {
			b.Fatalf("%s: got %d rows, want %d others", where, len(got), len(want))
		}
	}
}

// randomRows returns rows in order, whose first columns have so many values,
// either close together or far apart, and perhaps NULL.
func (b *bench) randomRows(n, keys int, spread int64, nulls bool) []row {
	rows := make([]row, n)
	for i := range rows {
		if rows[i] = (row{int64(b.IntN(keys)) * spread, int64(b.IntN(1000))}); nulls && b.IntN(20) == 0 {
			rows[i][0] = null
		}
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}
