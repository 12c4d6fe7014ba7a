package eval_test

import (
	"testing"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func TestCallRunsOnceForEachUsedEntry(t *testing.T) {
	text, integer := types.Of(types.Text), types.Of(types.Int4)
	cast, _ := function.Cast(text, integer, function.Explicit)
	counting, computed := *cast, 0
	counting.New = func(args []types.Type, result types.Type) function.Kernel {
		inner := cast.New(args, result)
		return func(env *function.Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			computed += rows
			return inner(env, rows, args, out)
		}
	}
	entries := vector.New(types.TextClass, nil)
	for _, entry := range []string{"unused", "1", "2", "3"} {
		entries.AppendText(entry)
	}
	dict, env := vector.NewDictionary(entries, false), newEnv()
	e := eval.Compile(&plan.Call{Fn: &counting, Args: []plan.Expr{&plan.Column{ID: 1, Of: text}}, Of: integer}, input[:1])
	for _, codes := range [][]int8{{2, 2, 0, 1, 2}, {1, 3, 0, 3}} {
		v := vector.New(types.TextClass, nil)
		copy(vector.Make[int8](v, len(codes)), codes)
		v.SetNull(2)
		v.SetDictionary(dict)
		got, err := e.Eval(env, &vector.Batch{Rows: len(codes), Columns: []*vector.Vector{v}})
		if err != nil {
			t.Fatal(err)
		}
		for row, code := range codes {
			if got.IsNull(row) != (code == 0) || code != 0 && got.Int(row) != int64(code) {
				t.Errorf("row %d of %v is %v", row, codes, got.Value(row))
			}
		}
	}
	if computed != 3 {
		t.Errorf("%d values were computed, want 3", computed)
	}
}
