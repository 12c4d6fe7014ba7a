package function

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// stretchRows is how many rows of an argument are read at a time.
const stretchRows = 32

// stretch holds those rows. Reading them in one loop takes no call for each, and lets
// their misses of the cache overlap.
type stretch[T any] [stretchRows]T

// read takes the rows from the call's own on. Those of a constant serve throughout.
func (s *stretch[T]) read(c *call, of *shape[T], arg int) {
	v := c.args[arg]
	switch dst := s[:min(stretchRows, v.Len()-c.row)]; {
	case c.row > 0 && v.IsConstant():
	case of.load != nil:
		of.load(c, dst, v)
	default:
		c.heavy = c.heavy || v.Layout() == vector.Views
		for i := range dst {
			dst[i] = of.get(v, c.row+i)
		}
	}
}

func (s *stretch[T]) at(row int) T { return s[uint(row)%stretchRows] }

func loadElements[T vector.Element](c *call, dst []T, v *vector.Vector) {
	copy(dst, vector.Data[T](v)[c.row:])
}

func loadInts(c *call, dst []int64, v *vector.Vector) {
	switch v.Layout() {
	case vector.Int8:
		widen(dst, vector.Data[int8](v)[c.row:])
	case vector.Int16:
		widen(dst, vector.Data[int16](v)[c.row:])
	case vector.Int32:
		widen(dst, vector.Data[int32](v)[c.row:])
	default:
		loadElements(c, dst, v)
	}
}

func widen[T int8 | int16 | int32](dst []int64, src []T) {
	for i, n := range src[:len(dst)] {
		dst[i] = int64(n)
	}
}

// touchTexts brings a stretch of the first argument into the cache, if that is text.
func touchTexts(c *call) {
	if len(c.args) > 0 && c.args[0].Class() == types.TextClass {
		var texts stretch[string]
		loadTexts(c, texts[:min(stretchRows, c.args[0].Len()-c.row)], c.args[0])
	}
}

// start moves a generator's call to a row.
func (c *call) start(env *Env, args []*vector.Vector, row int) {
	next := row == 0 || row/stretchRows != c.row/stretchRows
	if c.env, c.args, c.row = env, args, row; next {
		touchTexts(c)
	}
}

func loadTexts(c *call, dst []string, v *vector.Vector) {
	bytes, dict := v.Bytes(), v.Dictionary()
	if dict == nil {
		views := vector.Data[vector.View](v)[c.row:]
		for i := range dst {
			dst[i] = views[i].Text(bytes)
		}
	} else {
		var codes stretch[int64]
		loadInts(c, codes[:len(dst)], v)
		entries := vector.Data[vector.View](dict.Entries)
		for i := range dst {
			dst[i] = entries[codes[i]].Text(bytes)
		}
	}
	touched, size := byte(0), 0
	for _, s := range dst {
		if s != "" {
			touched, size = touched+s[0], size+len(s)
		}
	}
	c.touched, c.heavy = touched, c.heavy || size > stepsPerCheck
}
