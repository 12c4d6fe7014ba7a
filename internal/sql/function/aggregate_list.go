package function

import (
	"slices"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func listAggregates() []*Function {
	elements := folding("array_agg", types.AnyArray, kinds(types.AnyNonArray), newArrayOfElements)
	arrays := folding("array_agg", types.AnyArray, kinds(types.AnyArray), newArrayOfArrays)
	elements.SeesNulls, arrays.SeesNulls = true, true
	return []*Function{
		folding("string_agg", types.Text, kinds(types.Text, types.Text), newJoiner),
		folding("string_agg", types.Bytea, kinds(types.Bytea, types.Bytea), newJoiner),
		elements, arrays,
	}
}

// eachRange is a fold that gives NULL for no rows, and has f append each other result.
func eachRange(f func(in *Sets, i int, out *vector.Vector) error) Fold {
	return func(env *Env, in *Sets, out *vector.Vector) error {
		for i, r := range in.Ranges {
			if r.From == r.To {
				out.AppendNull()
				continue
			}
			if r.To-r.From >= rowsPerCheck || i%rowsPerCheck == rowsPerCheck-1 {
				env.CheckCancel()
			}
			if err := f(in, i, out); err != nil {
				return err
			}
		}
		return nil
	}
}

// newJoiner puts each row's delimiter before its text, but for the first.
func newJoiner([]types.Type, types.Type) Fold {
	var joined memory.Buffer[byte]
	var texts, delimiters vector.Vector
	join := eachRange(func(in *Sets, i int, out *vector.Vector) error {
		r := in.Ranges[i]
		views, between := vector.Data[vector.View](&texts)[r.From:r.To], vector.Data[vector.View](&delimiters)[r.From:r.To]
		parted := func(row int) bool { return row > 0 && !delimiters.IsNull(r.From+row) }
		size := 0
		for row := range views {
			if size += views[row].Len(); parted(row) {
				size += between[row].Len()
			}
		}
		if size > maxTextBytes {
			return errTextTooLong
		}
		buf := joined.Make(out.Arena(), size)[:0]
		for row := range views {
			if parted(row) {
				buf = append(buf, between[row].Text(delimiters.Bytes())...)
			}
			buf = append(buf, views[row].Text(texts.Bytes())...)
		}
		out.AppendText(vector.Borrow(buf))
		return nil
	})
	return func(env *Env, in *Sets, out *vector.Vector) error {
		texts.Init(types.TextClass, out.Arena())
		delimiters.Init(types.TextClass, out.Arena())
		texts.Decode(in.Args[0])
		delimiters.Decode(in.Args[1])
		defer joined.Free()
		return join(env, in, out)
	}
}

// appendArray appends the array that c has built.
func (c *call) appendArray(out *vector.Vector, dims ...types.Dim) error {
	array, err := c.finish(dims...)
	if err == nil {
		out.AppendText(array)
	}
	c.release()
	return err
}

func newArrayOfElements(args []types.Type, _ types.Type) Fold {
	c := new(call)
	b := &c.build
	return eachRange(func(in *Sets, i int, out *vector.Vector) error {
		r, v := in.Ranges[i], in.Args[0]
		if r.To-r.From > types.MaxElements {
			return types.ErrArraySize
		}
		b.Reset(args[0].Kind)
		for row := r.From; row < r.To && b.Size() <= maxTextBytes; row++ {
			b.Append(v.Borrowed(row))
		}
		return c.appendArray(out)
	})
}

// newArrayOfArrays stacks arrays of one shape along a new first dimension.
func newArrayOfArrays(args []types.Type, _ types.Type) Fold {
	c := new(call)
	b := &c.build
	var dims, own []types.Dim
	return eachRange(func(in *Sets, i int, out *vector.Vector) error {
		r, v := in.Ranges[i], in.Args[0]
		b.Reset(args[0].Kind.Elem())
		dims = append(dims[:0], types.Dim{Lower: 1, Len: r.To - r.From})
		for row := r.From; row < r.To && b.Size() <= maxTextBytes; row++ {
			if v.IsNull(row) {
				return pgerr.New(pgerr.NullValueNotAllowed, "cannot accumulate null arrays")
			}
			a := types.ReadArray(v.Text(row), args[0].Kind.Elem())
			switch own = a.AppendDims(own[:0]); {
			case row == r.From && len(own) == 0:
				return pgerr.New(pgerr.ArraySubscriptError, "cannot accumulate empty arrays")
			case row == r.From:
				dims = append(dims, own...)
			case !slices.Equal(own, dims[1:]):
				return pgerr.New(pgerr.ArraySubscriptError, "cannot accumulate arrays of different dimensionality")
			}
			b.AppendAll(a)
		}
		return c.appendArray(out, dims...)
	})
}
