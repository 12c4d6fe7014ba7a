package function

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// maxStripBytes bounds a strip, which is on the heap.
const maxStripBytes = 256 << 10

// strip builds the short texts of a batch end to end. Their views are made afterwards,
// since reading a text that was just written stalls the processor.
type strip struct {
	bytes []byte
	// texts has where each row's starts, as a Head, and where it ends, as a Tail.
	texts []vector.View
}

func (s *strip) begin(out *vector.Vector, rows int) {
	s.bytes, s.texts = s.bytes[:0], vector.Make[vector.View](out, rows)
}

// put takes the strip with a row's text appended.
func (s *strip) put(row int, longer []byte) {
	s.texts[row], s.bytes = vector.View{Head: uint64(len(s.bytes)), Tail: uint64(len(longer))}, longer
}

func (s *strip) end(out *vector.Vector) {
	for row, at := range s.texts {
		s.texts[row] = vector.NewView(vector.Borrow(s.bytes[at.Head:at.Tail]), int(at.Head))
	}
	out.ShareBytes(s.bytes)
}

// spellingLoop spells values that are held as integers, and a run of equal ones once.
func spellingLoop(from types.Kind) func(types.Type) shortcut {
	of := types.Of(from)
	return func(types.Type) shortcut {
		var s strip
		var scratch []int64
		return func(env *Env, args []*vector.Vector, out *vector.Vector) bool {
			v := args[0]
			if v.Class() == types.TextClass || !v.Layout().IsInt() || v.Display() != nil || int(v.Scale()) >= len(types.Pow10) || v.Scale() < 0 {
				return false
			}
			values := v.Int64s(&scratch)
			s.begin(out, len(values))
			for row, value := range values {
				switch {
				case v.IsNull(row):
					s.put(row, s.bytes)
				case row > 0 && value == values[row-1] && !v.IsNull(row-1):
					s.texts[row] = s.texts[row-1]
				case from == types.Numeric:
					s.put(row, types.AppendShortDecimal(s.bytes, value, v.Scale()))
				default:
					s.put(row, types.AppendInteger(s.bytes, value, of, env.Zone))
				}
			}
			s.end(out)
			return true
		}
	}
}

func joiningLoop(types.Type) shortcut {
	var s strip
	var c call
	var left, right stretch[string]
	return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
		c.args = args
		rows := args[0].Len()
		s.begin(out, rows)
		for c.row = 0; c.row < rows; c.row += stretchRows {
			left.read(&c, &text, 0)
			right.read(&c, &text, 1)
			for i := range min(stretchRows, rows-c.row) {
				if len(s.bytes)+len(left[i])+len(right[i]) > maxStripBytes {
					return false
				}
				s.put(c.row+i, append(append(s.bytes, left[i]...), right[i]...))
			}
		}
		s.end(out)
		return true
	}
}
