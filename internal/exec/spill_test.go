package exec_test

import (
	"context"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

func (b *bench) call(name string, args ...plan.Expr) plan.Expr {
	fn, err := function.Resolve(name, []types.Type{bigint, bigint})
	if err != nil {
		b.Fatal(err)
	}
	return &plan.Call{Fn: fn, Args: args, Of: bigint}
}

// modulo returns the integers from 1 to n, each after its remainder by m.
func (b *bench) modulo(n, m int64) *plan.Node {
	input, id := b.series(n), b.column()
	op := &plan.Project{Computed: []plan.Assignment{{ID: id, Expr: b.call("%", b.columns.Ref(input.Output[0]), constant(m))}}}
	return &plan.Node{Op: op, Inputs: []*plan.Node{input}, Output: []plan.ColumnID{id, input.Output[0]}}
}

func (b *bench) aggregate(input *plan.Node, streaming, distinct bool) *plan.Node {
	op, arg := &plan.Aggregate{Keys: input.Output[:1], Streaming: streaming}, b.columns.Ref(input.Output[1])
	n := &plan.Node{Op: op, Inputs: []*plan.Node{input}, Output: slices.Clone(op.Keys)}
	for _, fn := range []*function.Function{function.CountValues, function.CountValues.Merger(), function.Max} {
		op.Aggregates = append(op.Aggregates, plan.Aggregation{ID: b.column(), Fn: fn, Args: []plan.Expr{arg}, Distinct: distinct && fn == function.CountValues})
		n.Output = append(n.Output, op.Aggregates[len(op.Aggregates)-1].ID)
	}
	return n
}

func TestAggregatesAndSortsMatchAModel(t *testing.T) {
	b := newBench(t, 256<<20)
	for _, keys := range []int{3, 900, 30_000} {
		rows := b.randomRows(7000, keys, 1<<33, true)
		var plain, distinct []row
		for i, r := range rows {
			if i == 0 || r[0] != rows[i-1][0] {
				plain, distinct = append(plain, row{r[0], 0, 0, 0}), append(distinct, row{r[0], 0, 0, 0})
			}
			p, d := plain[len(plain)-1], distinct[len(plain)-1]
			p[1], p[2], p[3] = p[1]+1, p[2]+r[1], r[1]
			if d[2], d[3] = p[2], p[3]; i == 0 || !slices.Equal(r, rows[i-1]) {
				d[1]++
			}
		}
		b.expect("streaming aggregate", b.aggregate(b.values(rows), true, false), plain, 1)

		shuffled := slices.Clone(rows)
		b.Shuffle(len(rows), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		b.expect("hash aggregate", b.aggregate(b.values(shuffled), false, false), plain, 0)
		b.expect("distinct aggregate", b.aggregate(b.values(shuffled), false, true), distinct, 0)

		input := b.values(shuffled)
		order := []plan.SortKey{{Column: input.Output[0]}, {Column: input.Output[1]}}
		b.expect("sort", &plan.Node{Op: &plan.Sort{Keys: order}, Inputs: []*plan.Node{input}, Output: input.Output}, rows, 2)
		top := &plan.TopN{Keys: order, Count: constant(2500), Offset: constant(7)}
		b.expect("top-N", &plan.Node{Op: top, Inputs: []*plan.Node{input}, Output: input.Output}, rows[7:2507], 2)

		partly := &plan.Node{Op: &plan.Sort{Keys: order[:1]}, Inputs: []*plan.Node{input}, Output: input.Output}
		top = &plan.TopN{Keys: order, Count: constant(20), Sorted: 1}
		b.expect("top-N of partly sorted rows", &plan.Node{Op: top, Inputs: []*plan.Node{partly}, Output: input.Output}, rows[:20], 2)
	}
}

// Each of these plans needs several times the memory that it has, unless it spills.
func TestLargeOperatorsSpillWithinTheLimit(t *testing.T) {
	const n = 1_200_000
	b := newBench(t, 12<<20)
	skewed, probe, shuffled := b.modulo(n, 1), b.modulo(2, 2), b.modulo(n, 1009)
	join := &plan.HashJoin{Keys: []plan.JoinKey{{Left: probe.Output[0], Right: skewed.Output[0]}}}
	for name, root := range map[string]*plan.Node{
		"aggregate":   b.aggregate(b.modulo(n, n), false, false),
		"sort":        {Op: &plan.Sort{Keys: []plan.SortKey{{Column: shuffled.Output[0]}}}, Inputs: []*plan.Node{shuffled}, Output: shuffled.Output},
		"skewed join": {Op: join, Inputs: []*plan.Node{probe, skewed}, Output: skewed.Output},
	} {
		program, dir := b.compile(root), b.run.Spill
		var rows, sum int64
		if err := b.each(program, func(r row) { rows, sum = rows+1, sum+r[len(r)-1] }); err != nil || rows != n || sum != n*(n+1)/2 {
			t.Errorf("%s: %d rows with sum %d, error %v", name, rows, sum, err)
		}

		ctx, cancel := context.WithCancel(context.Background())
		b.run.Env.Context = ctx
		if err := b.each(program, func(row) { cancel() }); !pgerr.Is(pgerr.From(err), pgerr.QueryCanceled) {
			t.Errorf("%s, cancelled: got %v", name, err)
		}
		cancel()

		b.run.Env.Context, b.run.Spill = context.Background(), nil
		if err := b.each(program, func(row) {}); !pgerr.Is(err, pgerr.OutOfMemory) {
			t.Errorf("%s, with nowhere to spill: got %v, want 53200", name, err)
		}
		b.run.Spill = dir
	}
}

func TestAnEstimateCannotExhaustMemory(t *testing.T) {
	const groups, gap = 2000, 7000
	b := newBench(t, 12<<20)
	input, key := b.series(groups), b.column()
	spread := &plan.Project{Computed: []plan.Assignment{{ID: key, Expr: b.call("*", b.columns.Ref(input.Output[0]), constant(gap))}}}
	root := b.aggregate(&plan.Node{Op: spread, Inputs: []*plan.Node{input}, Output: []plan.ColumnID{key, input.Output[0]}}, false, false)
	root.Rows = 1e9
	rows := 0
	if err := b.each(b.compile(root), func(row) { rows++ }); err != nil || rows != groups {
		t.Errorf("%d rows, error %v", rows, err)
	}
}
