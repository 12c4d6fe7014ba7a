package wire

import (
	"math"
	"reflect"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// These have forms that their fields do not give.
var (
	valueType    = reflect.TypeFor[types.Value]()
	enumType     = reflect.TypeFor[*types.Enumeration]()
	functionType = reflect.TypeFor[*function.Function]()
)

// An encoder panics with a *pgerr.Error at what has no wire form.
type encoder struct {
	out     []byte
	depth   int
	imports []plan.Expr
	// slots gives the fragment's slot for each of the broker's that it reads.
	slots map[int]int
}

// message appends the fields of a struct that are not zero.
func (e *encoder) message(v reflect.Value) {
	for i, f := range forms[v.Type()].fields {
		if f.index >= 0 && !v.Field(f.index).IsZero() {
			e.field(protowire.Number(i+1), v.Field(f.index))
		}
	}
}

func (e *encoder) field(number protowire.Number, v reflect.Value) {
	if v.Kind() != reflect.Slice {
		e.element(number, v)
		return
	}
	for i := range v.Len() {
		e.element(number, v.Index(i))
	}
}

func (e *encoder) element(number protowire.Number, v reflect.Value) {
	switch {
	case v.Kind() == reflect.Bool:
		e.out = appendVarint(e.out, number, protowire.EncodeBool(v.Bool()))
	case v.CanInt():
		e.out = appendVarint(e.out, number, protowire.EncodeZigZag(v.Int()))
	case v.CanUint():
		e.out = appendVarint(e.out, number, v.Uint())
	case v.CanFloat():
		e.out = protowire.AppendFixed64(protowire.AppendTag(e.out, number, protowire.Fixed64Type), math.Float64bits(v.Float()))
	default:
		if e.depth++; e.depth > maxDepth {
			panic(errTooDeep)
		}
		e.out = protowire.AppendTag(e.out, number, protowire.BytesType)
		start := len(e.out)
		e.body(v)
		e.out = prefixLength(e.out, start)
		e.depth--
	}
}

// body appends a value that has a length, without that.
func (e *encoder) body(v reflect.Value) {
	switch {
	case v.Type() == valueType:
		e.out = AppendValue(e.out, v.Interface().(types.Value))
	case v.Type() == enumType:
		e.out = append(e.out, v.Interface().(*types.Enumeration).Definition()...)
	case v.Type() == functionType:
		f := v.Interface().(*function.Function)
		signature, ok := f.Signature()
		if !ok {
			panic(pgerr.Internal("a worker cannot call %s", f.Name))
		}
		e.out = append(e.out, signature...)
	case v.Kind() == reflect.String:
		e.out = append(e.out, v.String()...)
	case v.Kind() == reflect.Slice:
		e.field(1, v)
	case v.Kind() == reflect.Interface:
		e.choice(v)
	default:
		e.message(reflect.Indirect(v))
	}
}

func (e *encoder) choice(v reflect.Value) {
	chosen := v.Elem()
	if expr, ok := v.Interface().(plan.Expr); ok {
		chosen = reflect.ValueOf(e.imported(expr))
	}
	number, ok := numbers[chosen.Type().Elem()]
	if !ok {
		panic(pgerr.Internal("a worker cannot run a %s", chosen.Type()))
	}
	e.element(protowire.Number(number), chosen)
}

// imported returns a slot of the fragment in place of what only the broker knows.
func (e *encoder) imported(expr plan.Expr) plan.Expr {
	slot := len(e.imports)
	switch expr := expr.(type) {
	case *plan.Param:
		if known, ok := e.slots[expr.Slot]; ok {
			return &plan.Param{Slot: known, Of: expr.Of}
		}
		e.slots[expr.Slot] = slot
	case *plan.Call:
		if !expr.Fn.AsksSession || !plan.IsConstant(expr) {
			return expr
		}
	default:
		return expr
	}
	e.imports = append(e.imports, expr)
	return &plan.Param{Slot: slot, Of: expr.Type()}
}

func appendVarint(dst []byte, number protowire.Number, n uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(dst, number, protowire.VarintType), n)
}

// prefixLength puts the length of what follows start in front of it.
func prefixLength(b []byte, start int) []byte {
	var length [10]byte
	return slices.Insert(b, start, protowire.AppendVarint(length[:0], uint64(len(b)-start))...)
}
