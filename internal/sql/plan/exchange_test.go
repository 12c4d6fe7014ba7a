package plan

import (
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/sql/function"
)

func TestPushable(t *testing.T) {
	call := func(fn function.Function, arg Expr) Expr { return &Call{Fn: &fn, Args: []Expr{arg}, Of: Boolean} }
	column := &Column{ID: 1, Of: Boolean}
	var (
		plain    = call(function.Function{}, column)
		failing  = call(function.Function{CanFail: true}, column)
		volatile = call(function.Function{Volatility: function.Volatile}, column)
		asking   = call(function.Function{AsksSession: true}, column)
		setting  = call(function.Function{AsksSession: true, CanFail: true}, Bool(true))
	)
	for name, c := range map[string]struct{ conditions, pushable, rest []Expr }{
		"all":                   {[]Expr{plain, failing, setting}, []Expr{plain, failing, setting}, nil},
		"volatile":              {[]Expr{volatile, plain}, []Expr{plain}, []Expr{volatile}},
		"asks for each row":     {[]Expr{asking, setting}, []Expr{setting}, []Expr{asking}},
		"fails before a guard":  {[]Expr{failing, volatile}, []Expr{failing}, []Expr{volatile}},
		"fails after its guard": {[]Expr{asking, failing, plain}, []Expr{plain}, []Expr{asking, failing}},
	} {
		if pushable, rest := Pushable(c.conditions); !slices.Equal(pushable, c.pushable) || !slices.Equal(rest, c.rest) {
			t.Errorf("%s: got %v and %v, want %v and %v", name, pushable, rest, c.pushable, c.rest)
		}
	}
}
