package memo

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

var bigint = types.Of(types.Int8)

// generator makes small random queries over tables of random sizes.
type generator struct {
	*rand.Rand
	columns *plan.Columns
	rows    map[*catalog.Table]float64
}

func (g *generator) Rows(table *catalog.Table) float64 { return g.rows[table] }

func (g *generator) Column(table *catalog.Table, id catalog.ColumnID) catalog.ColumnStats {
	return catalog.ColumnStats{Distinct: math.Pow(g.rows[table], 1/float64(id))}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) column() plan.ColumnID { return g.columns.Add(plan.ColumnInfo{Type: bigint}) }

func (g *generator) scan() (*plan.Node, []plan.ColumnID) {
	table := &catalog.Table{
		Columns: []catalog.Column{{ID: 1, Type: bigint}, {ID: 2, Type: bigint}},
		Key:     pick(g, nil, []catalog.ColumnID{1}), SortKey: pick(g, nil, []catalog.ColumnID{1}, []catalog.ColumnID{2, 1}),
	}
	g.rows[table] = math.Pow(10, 1+6*g.Float64())
	ids := []plan.ColumnID{g.column(), g.column()}
	return plan.NewNode(&plan.Scan{Table: table, Columns: ids}), ids
}

func (g *generator) order(ids []plan.ColumnID) (keys []plan.SortKey) {
	descending := g.IntN(3) == 0
	for range 1 + g.IntN(2) {
		keys = append(keys, plan.SortKey{Column: pick(g, ids...), Descending: descending, NullsFirst: descending != (g.IntN(8) == 0)})
	}
	return keys
}

func (g *generator) query(size int) (*plan.Node, []plan.ColumnID) {
	if size == 0 {
		return g.scan()
	}
	input, ids := g.query(size - 1)
	equal := func(right plan.Expr) []plan.Expr {
		return []plan.Expr{&plan.Compare{Op: plan.Eq, Left: g.columns.Ref(pick(g, ids...)), Right: right}}
	}
	ten := &plan.Const{Value: types.IntValue(10), Of: bigint}
	switch g.IntN(7) {
	case 0:
		return plan.NewNode(&plan.Filter{Conditions: equal(ten)}, input), ids
	case 1:
		key, count := pick(g, ids...), g.column()
		return plan.NewNode(&plan.Aggregate{Keys: []plan.ColumnID{key}, Aggregates: []plan.Aggregation{{ID: count, Fn: function.CountRows}}}, input), []plan.ColumnID{key, count}
	case 2:
		return plan.NewNode(&plan.Limit{Count: ten}, plan.NewNode(&plan.Sort{Keys: g.order(ids)}, input)), ids
	case 3:
		other, otherIDs := g.scan()
		union := &plan.UnionAll{Columns: []plan.ColumnID{g.column(), g.column()}, Sources: [][]plan.ColumnID{ids[:2], otherIDs}}
		return plan.NewNode(union, input, other), union.Columns
	}
	other, otherIDs := g.scan()
	join := &plan.Join{Kind: pick(g, plan.InnerJoin, plan.InnerJoin, plan.LeftJoin, plan.FullJoin), On: equal(g.columns.Ref(pick(g, otherIDs...)))}
	return plan.NewNode(join, input, other), slices.Concat(ids, otherIDs)
}

// allCosts returns the cost of every plan that meets a requirement, where no
// exchange is compulsory. It keeps no winners and prunes nothing, and gives up past
// a million plans.
func allCosts(m *Memo, g *group, want required) (costs []float64, ok bool) {
	const most = 1_000_000
	add := func(own float64, inputs []*group, asked ...required) bool {
		totals := []float64{own}
		for i, input := range inputs {
			options, ok := allCosts(m, input, asked[i])
			if !ok || len(costs)+len(totals)*len(options) > most {
				return false
			}
			for j := range options {
				options[j] *= weight(want.distribution, asked[i].distribution)
			}
			totals = sums(totals, options)
		}
		costs = append(costs, totals...)
		return true
	}
	sorting := g.enforcer
	if want.distribution == divided {
		sorting = sorting.Divided()
	}
	want.order = g.Reduce(want.order)
	if len(want.order) > 0 && !add(sorting.For(1), []*group{g}, required{share: 1, distribution: want.distribution}) {
		return nil, false
	}
	if want.distribution == atBroker && m.placement.Spread && (g.partial || m.traitsOf(g).canTravel() && m.traitsOf(g)&large != 0) &&
		!add(cost.Exchange(true, g.shape).For(1), []*group{g}, required{order: want.order, share: 1, distribution: divided}) {
		return nil, false
	}
	if want.distribution == atBroker && m.placement.Spread && m.thinsGroups(g, want) {
		want.distribution = whole
	}
	for _, mem := range g.members {
		asked, delivers := g.ask(nil, mem, want)
		if !delivers {
			continue
		}
		for _, p := range m.placings(g, mem, want.distribution) {
			if work, ok := m.place(mem, p, want.distribution, asked); ok && !add(ownCost(work, want, asked), mem.inputs, asked...) {
				return nil, false
			}
		}
	}
	return costs, true
}

func sums(a, b []float64) []float64 {
	all := make([]float64, 0, len(a)*len(b))
	for _, x := range a {
		for _, y := range b {
			all = append(all, x+y)
		}
	}
	return all
}

// delivered returns the order of a physical node's rows, from the leaves up, and
// checks that it gets the orders that it needs. The node is that of a winner.
func delivered(t *testing.T, m *Memo, g *group, want required, n *plan.Node) props.Order {
	w := m.best(g, want)
	if w.exchange != nil {
		if order := delivered(t, m, g, w.asked[0], n.Inputs[0]); !g.delivers(order, required{order: w.exchange.Merge}) {
			t.Errorf("an exchange merges by %v, and gets %v", w.exchange.Merge, order)
		}
		return w.exchange.Merge
	}
	if w.member == nil {
		delivered(t, m, g, w.asked[0], n.Inputs[0])
		return n.Op.(*plan.Sort).Keys
	}
	if isA[*plan.Sort](w.member) {
		return delivered(t, m, w.member.inputs[0], w.asked[0], n)
	}
	if len(w.member.after) > 0 {
		n = n.Inputs[0]
	}
	var orders []props.Order
	for i, input := range w.member.inputs {
		// An input may know that it has an order in ways that its parent does not.
		order := delivered(t, m, input, w.asked[i], n.Inputs[i])
		if asked := w.asked[i].order; len(asked) > 0 && input.delivers(order, required{order: input.Reduce(asked)}) {
			order = asked
		}
		orders = append(orders, order)
	}
	need := func(i int, order props.Order) {
		if input := w.member.inputs[i]; !input.delivers(orders[i], required{order: input.Reduce(order)}) {
			t.Errorf("%T needs %v of input %d, and gets %v", n.Op, order, i, orders[i])
		}
	}
	switch op := n.Op.(type) {
	case *plan.Scan:
		return scanOrder(op)[:op.OrderedBy]
	case *plan.TopN:
		need(0, op.Keys[:op.Sorted])
		return op.Keys
	case *plan.UnionAll:
		for i, sources := range op.Sources {
			need(i, props.Order(op.Merge).Renamed(op.Columns, sources))
		}
		return op.Merge
	case *plan.Aggregate:
		if !op.Streaming {
			return nil
		}
		need(0, g.leadingOrder(op.Keys, w.order))
	case *plan.HashJoin:
		need(0, op.Order)
		return op.Order
	case *plan.MergeJoin:
		right := slices.Clone(op.Sorted)
		for i, key := range op.Keys {
			right[i].Column = key.Right
		}
		need(0, op.Sorted)
		need(1, right)
	}
	return orders[0]
}

func TestWinnerIsCheapestAndDeliversItsOrder(t *testing.T) {
	const seeds = 3000
	compared := 0
	for seed := range uint64(seeds) {
		gen := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), columns: &plan.Columns{}, rows: map[*catalog.Table]float64{}}
		node, ids := gen.query(gen.IntN(4))
		q, needed := &plan.Query{Columns: gen.columns, Slots: plan.NewSlots(nil)}, plan.SetOf(ids...)
		factory := normalize.NewFactory(t.Context(), q, 0)
		root, _ := factory.Normalize(node, needed)
		noise := pick(gen, nil, gen.Rand)
		m := New(factory, cost.NewEstimator(gen, nil, q.Slots, factory.CheckCancel), q.Columns, nil, noise, Placement{Spread: noise == nil && seed%4 == 0})
		g := m.insert(root, needed)
		want := required{order: g.Reduce(gen.order(ids)), share: pick(gen, 1, 0.001)}

		if costs, ok := allCosts(m, g, want); ok {
			compared++
			if got, least := m.best(g, want).cost, slices.Min(costs); got != least {
				t.Errorf("the winner costs %g, and the cheapest of %d plans %g", got, len(costs), least)
			}
		}
		if order := delivered(t, m, g, want, m.copyOut(g, want, needed)); !g.delivers(order, want) {
			t.Errorf("the plan delivers %v, not %v", order, want.order)
		}
		if t.Failed() {
			t.Fatalf("seed %d: %q", seed, m.Describe())
		}
	}
	if compared < seeds*9/10 {
		t.Errorf("only %d queries were small enough to compare", compared)
	}
}
