package plan

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
)

// Operands returns the direct operands of e, which the caller must not change.
// That of a subquery is its Value; its plan is not an operand.
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Call:
		return e.Args
	case *Compare:
		return []Expr{e.Left, e.Right}
	case *And:
		return e.Terms
	case *Or:
		return e.Terms
	case *Not:
		return []Expr{e.Input}
	case *IsNull:
		return []Expr{e.Input}
	case *In:
		return append([]Expr{e.Input}, e.List...)
	case *Case:
		operands := make([]Expr, 0, 2*len(e.Arms)+1)
		for _, arm := range e.Arms {
			operands = append(operands, arm.When, arm.Then)
		}
		return append(operands, e.Else)
	case *Coalesce:
		return e.Args
	case *Subquery:
		if e.Value != nil {
			return []Expr{e.Value}
		}
	}
	return nil
}

// MapOperands returns e with f applied to each direct operand, or e itself if
// f changes none.
func MapOperands(e Expr, f func(Expr) Expr) Expr {
	old := Operands(e)
	var operands []Expr
	for i, operand := range old {
		if mapped := f(operand); mapped != operand {
			if operands == nil {
				operands = slices.Clone(old)
			}
			operands[i] = mapped
		}
	}
	if operands == nil {
		return e
	}
	return withOperands(e, operands)
}

func withOperands(e Expr, operands []Expr) Expr {
	switch e := e.(type) {
	case *Call:
		return &Call{Fn: e.Fn, Args: operands, Of: e.Of, Where: e.Where, Secret: e.Secret}
	case *Compare:
		return &Compare{Op: e.Op, Left: operands[0], Right: operands[1]}
	case *And:
		return &And{Terms: operands}
	case *Or:
		return &Or{Terms: operands}
	case *Not:
		return &Not{Input: operands[0]}
	case *IsNull:
		return &IsNull{Input: operands[0]}
	case *In:
		return &In{Input: operands[0], List: operands[1:]}
	case *Case:
		arms := make([]Arm, len(e.Arms))
		for i := range arms {
			arms[i] = Arm{When: operands[2*i], Then: operands[2*i+1]}
		}
		return &Case{Arms: arms, Else: operands[len(operands)-1], Of: e.Of}
	case *Coalesce:
		return &Coalesce{Args: operands, Of: e.Of}
	case *Subquery:
		return &Subquery{Kind: e.Kind, Input: e.Input, Value: operands[0]}
	}
	return e
}

// Contains reports whether match holds for e or for anything within it.
func Contains(e Expr, match func(Expr) bool) bool {
	if match(e) {
		return true
	}
	var operands []Expr
	switch e := e.(type) {
	case *Column, *Const, *Param:
	case *Call:
		operands = e.Args
	// For these three, Operands would have to make a list.
	case *Compare:
		return Contains(e.Left, match) || Contains(e.Right, match)
	case *In:
		if operands = e.List; Contains(e.Input, match) {
			return true
		}
	case *Case:
		return slices.ContainsFunc(e.Arms, func(arm Arm) bool { return Contains(arm.When, match) || Contains(arm.Then, match) }) ||
			Contains(e.Else, match)
	default:
		operands = Operands(e)
	}
	for _, operand := range operands {
		if Contains(operand, match) {
			return true
		}
	}
	return false
}

// Weight measures the work that expressions cause before they run. Each term counts once, and
// once more for each eight levels above it, as each of those may ask what it holds.
func Weight(exprs ...Expr) int { return eighths(exprs, 8) / 8 }

func eighths(exprs []Expr, each int) (sum int) {
	for _, e := range exprs {
		sum += each + eighths(Operands(e), each+1)
	}
	return sum
}

// ColumnsOf returns the columns that the expressions read, outside the plans
// of their subqueries.
func ColumnsOf(exprs ...Expr) ColumnSet {
	var ids []ColumnID
	for _, e := range exprs {
		Contains(e, func(e Expr) bool {
			if c, ok := e.(*Column); ok {
				ids = append(ids, c.ID)
			}
			return false
		})
	}
	return SetOf(ids...)
}

// IsVolatile reports whether e may give another value each time.
func IsVolatile(e Expr) bool { return Contains(e, isVolatileCall) }

func isVolatileCall(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Fn.Volatility == function.Volatile
}

// IsConstant reports whether e has one value throughout an execution.
func IsConstant(e Expr) bool {
	return !Contains(e, func(e Expr) bool {
		switch e.(type) {
		case *Column, *Subquery:
			return true
		}
		return isVolatileCall(e)
	})
}

// CanFail reports whether e may raise an error that depends on the row.
func CanFail(e Expr) bool {
	fails, _ := canFail(e)
	return fails
}

// canFail also reports, unless e can fail, whether it is not constant.
func canFail(e Expr) (fails, varies bool) {
	switch e.(type) {
	case *Column:
		return false, true
	case *Subquery:
		return true, true
	}
	call, isCall := e.(*Call)
	varies = isVolatileCall(e)
	for i, operand := range Operands(e) {
		fails, operandVaries := canFail(operand)
		if fails || operandVaries && isCall && call.Fn.CanFailByRow(func(arg int) bool { return arg == i }) {
			return true, true
		}
		varies = varies || operandVaries
	}
	return varies && isCall && call.Fn.CanFailByRow(func(int) bool { return false }), varies
}

// Equal reports whether two expressions are the same. Where that rests on two
// literals being alike, slots records a guard.
func Equal(a, b Expr, slots *Slots) bool {
	var pairs [][2]int
	if !equal(a, b, slots, &pairs) {
		return false
	}
	for _, pair := range pairs {
		slots.guardAlike(pair[0], pair[1])
	}
	return true
}

func equal(a, b Expr, slots *Slots, pairs *[][2]int) bool {
	if a == b {
		return true
	}
	if a.Type() != b.Type() || !sameHead(a, b, slots, pairs) {
		return false
	}
	return slices.EqualFunc(Operands(a), Operands(b), func(a, b Expr) bool { return equal(a, b, slots, pairs) })
}

// sameHead compares two expressions apart from their operands.
func sameHead(a, b Expr, slots *Slots, pairs *[][2]int) bool {
	switch a := a.(type) {
	case *Column:
		b, ok := b.(*Column)
		return ok && a.ID == b.ID
	case *Const:
		b, ok := b.(*Const)
		return ok && a.Value == b.Value
	case *Param:
		b, ok := b.(*Param)
		if ok {
			*pairs = append(*pairs, [2]int{a.Slot, b.Slot})
		}
		return ok && slots.alike(a.Slot, b.Slot)
	case *Call:
		b, ok := b.(*Call)
		return ok && a.Fn == b.Fn
	case *Compare:
		b, ok := b.(*Compare)
		return ok && a.Op == b.Op
	case *And:
		return is[*And](b)
	case *Or:
		return is[*Or](b)
	case *Not:
		return is[*Not](b)
	case *IsNull:
		return is[*IsNull](b)
	case *In:
		return is[*In](b)
	case *Case:
		return is[*Case](b)
	case *Coalesce:
		return is[*Coalesce](b)
	}
	return false
}

func is[T Expr](e Expr) bool {
	_, ok := e.(T)
	return ok
}
