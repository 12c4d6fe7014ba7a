package function

import (
	"slices"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// arrayScratch is the room in which a call site works on arrays.
type arrayScratch struct {
	// build is where an array result is built; it is copied before the next row.
	build  types.ArrayBuilder
	dims   [types.MaxDims]types.Dim
	values []types.Value
	places []int
	// standIn counts many values, which are on the heap, against the statement's memory.
	standIn memory.Buffer[byte]
}

const (
	keptValues = 1 << 10
	valueBytes = 64
)

// load fills values with the elements of an array.
func (c *call) load(a types.Array) {
	if a.Len() > keptValues {
		c.standIn.Make(c.out.Arena(), a.Len()*valueBytes)
	}
	c.values = slices.Grow(c.values[:0], a.Len())
	for _, v := range a.All() {
		c.spend(stepsPerLookup)
		c.values = append(c.values, v)
	}
}

// releaseArrays lets go of unusually large buffers, and of the arguments' bytes.
func (s *arrayScratch) releaseArrays() {
	if s.build.Size() > keptBuffer || cap(s.values) > keptValues {
		s.standIn.Free()
		*s = arrayScratch{}
	}
	clear(s.values[:cap(s.values)])
}

var anyArrayResult = textShape(types.AnyArray)

// arrayShape is for arguments that are arrays with elements of a kind. An array
// that is a result has a textShape, and comes from finish.
func arrayShape(elem types.Kind) shape[types.Array] {
	get := func(v *vector.Vector, row int) types.Array { return types.ReadArray(v.Text(row), elem) }
	return shape[types.Array]{kind: elem.Array(), get: get}
}

// array returns an argument that is an array of any type. NULL reads as empty.
func (c *call) array(arg int) types.Array {
	return types.ReadArray(c.args[arg].Value(c.row).Text(), c.argTypes[arg].Kind.Elem())
}

// unchanged returns an argument of TextClass as the result.
func (c *call) unchanged(arg int) (string, error) {
	if c.args[arg].IsNull(c.row) {
		return "", errNull
	}
	return c.args[arg].Text(c.row), nil
}

// finish returns the array that c.build holds, as a result.
func (c *call) finish(dims ...types.Dim) (string, error) {
	switch _, err := types.CheckDims(dims...); {
	case err != nil:
		return "", err
	case c.build.Len() > types.MaxElements:
		return "", types.ErrArraySize
	case c.build.Size() > maxTextBytes:
		return "", errTextTooLong
	}
	return vector.Borrow(c.build.Finish(dims...)), nil
}

// eachElement returns the cast between arrays that applies a cast to their elements.
func eachElement(cast *Function, from, to types.Kind) *Function {
	f := *cast
	f.Name, f.Args, f.Result, f.Monotonic = "_"+cast.Name, kinds(from), to, false
	f.Relabel = cast.Relabel && (from.Elem() == to.Elem() || from.Elem().IsString())
	if f.Relabel {
		return &f
	}
	f.New = func(args []types.Type, result types.Type) Kernel {
		source, target := args[0].Elem(), result.Elem()
		convert := cast.New([]types.Type{source}, target)
		given, converted := []*vector.Vector{new(vector.Vector)}, new(vector.Vector)
		return rowwise("", f.Args, textShape(to), func(c *call) (string, error) {
			a := c.array(0)
			given[0].Init(source.Class(), c.out.Arena())
			given[0].Reset()
			converted.Init(target.Class(), c.out.Arena())
			for _, v := range a.All() {
				if c.spend(stepsPerLookup); !v.IsNull() {
					given[0].AppendValue(v)
				}
			}
			if err := convert(c.env, given[0].Len(), given, converted); err != nil {
				return "", err
			}
			c.build.Reset(target.Kind)
			next := 0
			for _, v := range a.All() {
				if c.spend(stepsPerLookup); !v.IsNull() {
					v, next = converted.Value(next), next+1
				}
				c.build.Append(v)
			}
			return c.finish(a.AppendDims(c.dims[:0])...)
		}).New(args, result)
	}
	f.CanFail = true
	return &f
}
