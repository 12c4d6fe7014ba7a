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
	join := eachRange(func(in *Sets, i int, out *vector.Vector) error {
		r, texts, delimiters := in.Ranges[i], in.Args[0], in.Args[1]
		buf, size := joined.Items(), 0
		for row := r.From; row < r.To; row++ {
			text, delimiter := texts.Text(row), ""
			if row > r.From && !delimiters.IsNull(row) {
				delimiter = delimiters.Text(row)
			}
			if needed := size + len(delimiter) + len(text); needed > maxTextBytes {
				return errTextTooLong
			} else if needed > len(buf) {
				// The rows so far tell about how long the whole will be.
				expected := needed / (row + 1 - r.From) * (r.To - r.From)
				buf = joined.Resize(out.Arena(), min(max(2*needed, expected+expected/4), maxTextBytes))
			}
			size += copy(buf[size:], delimiter)
			size += copy(buf[size:], text)
		}
		out.AppendText(vector.Borrow(buf[:size]))
		return nil
	})
	return func(env *Env, in *Sets, out *vector.Vector) error {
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
	c.releaseArrays()
	return err
}

func newArrayOfElements(args []types.Type, _ types.Type) Fold {
	c := new(call)
	b := &c.build
	var block vector.Vector
	var scratch []int64
	return eachRange(func(in *Sets, i int, out *vector.Vector) error {
		r, v := in.Ranges[i], in.Args[0]
		if r.To-r.From > types.MaxElements {
			return types.ErrArraySize
		}
		b.Reset(args[0].Kind)
		b.Grow(min(r.To-r.From, maxTextBytes/16))
		for from := r.From; from < r.To && b.Size() <= maxTextBytes; from += vector.BlockRows {
			to := min(from+vector.BlockRows, r.To)
			if v.Class() == types.IntegerClass && v.Nulls() == nil {
				block.Slice(v, from, to)
				b.AppendInts(block.Int64s(&scratch))
				continue
			}
			for row := from; row < to && b.Size() <= maxTextBytes; row++ {
				b.Append(v.Borrowed(row))
			}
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
