package function

import (
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// comparisons holds the comparison operators as functions, which only ANY and ALL need.
var comparisons = func() map[string]*Function {
	byName := map[string]*Function{}
	for name, holds := range map[string][3]bool{
		"<": {true, false, false}, "=": {false, true, false}, ">": {false, false, true},
		">=": {false, true, true}, "<>": {true, false, true}, "<=": {true, true, false},
	} {
		anything := valueShape(types.Unknown)
		byName[name] = binary(name, anything, anything, boolean, func(c *call, a, b types.Value) (bool, error) {
			return holds[c.compare(a, b, c.argTypes[0])+1], nil
		}).infallible()
	}
	return byName
}()

// ResolveQuantified returns the operator of `left op ANY (array)`, and the types
// to which it converts the left operand and the elements.
func ResolveQuantified(op string, left, element types.Type) (*Function, []types.Type, error) {
	if f := comparisons[op]; f != nil {
		left, element, err := ComparisonTypes(op, left, element)
		return f, []types.Type{left, element}, err
	}
	given := []types.Type{left, element}
	f, err := Resolve(op, given)
	if err != nil {
		return nil, nil, err
	}
	if f.Result != types.Bool {
		return nil, nil, pgerr.New(pgerr.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
	}
	return f, f.ArgTypes(given), nil
}

// The quantified comparisons that an IN list can stand for.
var (
	EqualsAny      = Quantified(comparisons["="], false)
	DiffersFromAll = Quantified(comparisons["<>"], true)
)

// quantifiers holds the ANY and ALL of each operator, made when they are first asked for.
var quantifiers sync.Map

// Quantified returns the function that tells whether a strict operator holds
// between a value and any, or all, elements of an array.
func Quantified(op *Function, all bool) *Function {
	pair, ok := quantifiers.Load(op)
	if !ok {
		pair, _ = quantifiers.LoadOrStore(op, [2]*Function{newQuantified(op, " ANY", false), newQuantified(op, " ALL", true)})
	}
	return pair.([2]*Function)[types.BoolValue(all).Int()]
}

func newQuantified(op *Function, suffix string, all bool) *Function {
	f := op.named(op.Name + suffix)
	f.Syntax, f.SeesNulls, f.culprits = OperatorSyntax, true, nil
	f.New = func(args []types.Type, result types.Type) Kernel {
		pair := []types.Type{args[0], args[1].Elem()}
		q := &quantifier{all: all, elem: pair[1], test: op.New(pair, result), pair: []*vector.Vector{{}, {}}}
		return q.run
	}
	return f
}

// quantifier tests the first elements of all rows together, then the second, and
// so on. So the operator sees whole vectors, and a constant array as constants.
type quantifier struct {
	all  bool
	elem types.Type
	test Kernel

	// rest holds the elements that each row has left, and open the rows not yet decided.
	rest         []types.Array
	open, tested []uint32
	unknown      vector.Mask
	pair         []*vector.Vector
	holds        vector.Vector
}

func (q *quantifier) run(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	left, arrays := args[0], args[1]
	answers, unknown := vector.Make[int8](out, rows), q.unknown.Zero(rows)
	out.SetBounds(0, 1)
	otherwise := types.BoolValue(q.all).Int()
	q.rest, q.open = q.rest[:0], q.open[:0]
	for row := range rows {
		var a types.Array
		if !arrays.IsNull(row) {
			a = types.ReadArray(arrays.Text(row), q.elem.Kind)
		}
		if answers[row], q.rest = int8(otherwise), append(q.rest, a); arrays.IsNull(row) || left.IsNull(row) && a.Dims() > 0 {
			unknown.Set(row)
		} else {
			q.open = append(q.open, uint32(row))
		}
	}
	q.pair[0].Init(left.Class(), out.Arena())
	q.pair[1].Init(q.elem.Class(), out.Arena())
	q.holds.Init(types.IntegerClass, out.Arena())
	for len(q.open) > 0 {
		env.CheckCancel()
		if q.advance(unknown); len(q.tested) == 0 {
			continue
		}
		q.pair[0].Gather(left, q.tested)
		if err := q.test(env, len(q.tested), q.pair, &q.holds); err != nil {
			return err
		}
		for i, row := range q.tested {
			if q.holds.IsNull(i) {
				unknown.Set(int(row))
			} else if q.holds.Int(i) != otherwise {
				answers[row], q.rest[row] = int8(1-otherwise), types.Array{}
				unknown.Clear(int(row))
			}
		}
	}
	clear(q.rest)
	out.AddNulls(unknown)
	return nil
}

// advance takes the next element of each open row, and closes those that have none.
func (q *quantifier) advance(unknown vector.Bitmap) {
	open := q.open[:0]
	q.tested = q.tested[:0]
	q.pair[1].Reset()
	for _, row := range q.open {
		element, ok := q.rest[row].Next()
		if !ok {
			continue
		}
		if open = append(open, row); element.IsNull() {
			unknown.Set(int(row))
			continue
		}
		q.tested = append(q.tested, row)
		q.pair[1].AppendValue(element)
	}
	q.open = open
}
