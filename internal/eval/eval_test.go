package eval_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

var input = []plan.ColumnID{1, 2}

func newEnv() *eval.Env {
	env := &eval.Env{Env: function.Env{Context: context.Background()}}
	env.Renew()
	return env
}

// maker makes random conditions over two columns of one type.
type maker struct {
	*rand.Rand
	of    types.Type
	batch *vector.Batch
}

func (m maker) constant() plan.Expr {
	source := m.batch.Columns[0]
	if m.IntN(3) == 0 {
		source = vectortest.Random(m.Rand, m.of.Kind, 1)
	}
	return &plan.Const{Value: source.Value(m.IntN(source.Len())), Of: m.of}
}

func (m maker) value(depth int) plan.Expr {
	switch pick := m.IntN(8); {
	case pick == 0 && depth > 0:
		return &plan.Case{Arms: []plan.Arm{{When: m.condition(depth - 1), Then: m.value(depth - 1)}}, Else: m.value(depth - 1), Of: m.of}
	case pick == 1 && depth > 0:
		return &plan.Coalesce{Args: []plan.Expr{m.value(depth - 1), m.value(depth - 1)}, Of: m.of}
	case pick < 5:
		return m.constant()
	default:
		return &plan.Column{ID: input[m.IntN(2)], Of: m.of}
	}
}

func (m maker) condition(depth int) plan.Expr {
	switch pick := m.IntN(9); {
	case pick == 0 && depth > 0:
		return &plan.And{Terms: []plan.Expr{m.condition(depth - 1), m.condition(depth - 1)}}
	case pick == 1 && depth > 0:
		return &plan.Or{Terms: []plan.Expr{m.condition(depth - 1), m.condition(depth - 1)}}
	case pick == 2 && depth > 0:
		return &plan.Not{Input: m.condition(depth - 1)}
	case pick == 3:
		return &plan.IsNull{Input: m.value(depth)}
	case pick == 4:
		return &plan.In{Input: m.value(depth), List: []plan.Expr{m.constant(), m.constant(), m.value(0)}}
	default:
		return &plan.Compare{Op: plan.CompareOp(m.IntN(8)), Left: m.value(depth), Right: m.value(depth)}
	}
}

// naive evaluates e for one row, by the book.
func naive(e plan.Expr, in *vector.Batch, row int) types.Value {
	var args []types.Value
	for _, operand := range plan.Operands(e) {
		args = append(args, naive(operand, in, row))
	}
	switch e := e.(type) {
	case *plan.Const:
		return e.Value
	case *plan.Column:
		return in.Columns[e.ID-1].Value(row)
	case *plan.Case:
		if args[0].Bool() {
			return args[1]
		}
		return args[2]
	case *plan.Coalesce:
		if args[0].IsNull() {
			return args[1]
		}
		return args[0]
	case *plan.IsNull:
		return types.BoolValue(args[0].IsNull())
	case *plan.Not:
		return compare(plan.Eq, args[0], types.BoolValue(false))
	case *plan.And:
		return decide(args, false)
	case *plan.Or:
		return decide(args, true)
	case *plan.In:
		for i := 1; i < len(args); i++ {
			args[i] = compare(plan.Eq, args[0], args[i])
		}
		return decide(args[1:], true)
	default:
		return compare(e.(*plan.Compare).Op, args[0], args[1])
	}
}

func decide(terms []types.Value, decisive bool) types.Value {
	if slices.Contains(terms, types.BoolValue(decisive)) {
		return types.BoolValue(decisive)
	}
	if slices.Contains(terms, types.Value{}) {
		return types.Value{}
	}
	return types.BoolValue(!decisive)
}

func compare(op plan.CompareOp, a, b types.Value) types.Value {
	if !a.IsNull() && !b.IsNull() {
		c := types.Compare(a, b)
		return types.BoolValue([]bool{c == 0, c != 0, c < 0, c <= 0, c > 0, c >= 0, c == 0, c != 0}[op])
	}
	if op < plan.NotDistinct {
		return types.Value{}
	}
	return types.BoolValue((a.IsNull() == b.IsNull()) == (op == plan.NotDistinct))
}

func TestConditionsMatchRowByRowLogic(t *testing.T) {
	for seed := range uint64(6000) {
		r := rand.New(rand.NewPCG(seed, 0))
		kind, rows := vectortest.Kind(r), 1+r.IntN(100)
		in := &vector.Batch{Rows: rows, Columns: []*vector.Vector{vectortest.Random(r, kind, rows), vectortest.Random(r, kind, rows)}}
		m, env := maker{Rand: r, of: types.Of(kind), batch: in}, newEnv()
		terms := []plan.Expr{m.condition(3), m.condition(1)}
		both := &plan.And{Terms: terms}
		got, err := eval.Compile(both, input).Eval(env, in)
		if err != nil {
			t.Fatal(err)
		}
		mask, err := eval.NewFilter(terms, input).Mask(env, in)
		if err != nil {
			t.Fatal(err)
		}
		for row := range rows {
			if want := naive(both, in, row); got.Value(row) != want || mask.Has(row) != want.Bool() {
				t.Fatalf("seed %d, row %d: value %v and filter %v, want %v", seed, row, got.Value(row), mask.Has(row), want)
			}
		}
	}
}

func TestOnlyOpenRowsCanFail(t *testing.T) {
	text, integer := types.Of(types.Text), types.Of(types.Int4)
	entries, notes, ids := vector.New(types.TextClass, nil), vector.New(types.TextClass, nil), vector.New(types.IntegerClass, nil)
	for _, entry := range []string{"7", "guarded", "unused"} {
		entries.AppendText(entry)
	}
	vector.Wrap(notes, []int8{0, 1, 0})
	notes.SetDictionary(vector.NewDictionary(entries, true))
	vector.Wrap(ids, []int8{1, 2, 1})

	cast, _ := function.Cast(text, integer, function.Explicit)
	one := &plan.Const{Value: types.IntValue(1), Of: integer}
	rows, err := eval.NewFilter([]plan.Expr{
		&plan.Compare{Op: plan.Eq, Left: &plan.Column{ID: 1, Of: integer}, Right: one},
		&plan.Compare{Op: plan.Gt, Left: &plan.Call{Fn: cast, Args: []plan.Expr{&plan.Column{ID: 2, Of: text}}, Of: integer}, Right: one},
	}, input).Select(newEnv(), &vector.Batch{Rows: 3, Columns: []*vector.Vector{ids, notes}})
	if err != nil || !slices.Equal(rows, []uint32{0, 2}) {
		t.Errorf("got rows %v and error %v, want [0 2]", rows, err)
	}
}
