package function

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func arraySets() []*Function {
	return []*Function{
		setOf("unnest", kinds(types.AnyArray), types.AnyElement, func(args []types.Type, _ []Column) Generator {
			return &elements{rest: types.ReadArray("", args[0].Kind.Elem())}
		}).infallible(),
		rowsOf("generate_subscripts", kinds(types.AnyArray, types.Int4), types.Int4, generateSubscripts).infallible(),
		rowsOf("generate_subscripts", kinds(types.AnyArray, types.Int4, types.Bool), types.Int4, generateSubscripts).infallible(),
	}
}

// elements is the generator of unnest.
type elements struct {
	call
	rest types.Array
}

// Start implements Generator.
func (g *elements) Start(env *Env, args []*vector.Vector, row int) error {
	g.start(env, args, row)
	g.rest.Reset(args[0].Text(row))
	return nil
}

// Next implements Generator.
func (g *elements) Next(out []*vector.Vector, room int) (int, error) {
	for n := range room {
		if s, ok := g.rest.NextText(); ok {
			out[0].AppendText(s)
			continue
		}
		v, ok := g.rest.Next()
		if !ok {
			return n, nil
		}
		out[0].AppendValue(v)
	}
	return room, nil
}

func generateSubscripts(c *call, out []*vector.Vector) error {
	a, i := c.array(0), int(c.args[1].Int(c.row))
	if i < 1 || i > a.Dims() {
		return nil
	}
	d := a.Dim(i - 1)
	first, step := d.Lower, 1
	if len(c.args) > 2 && boolean.get(c.args[2], c.row) {
		first, step = d.Upper(), -1
	}
	for n := range d.Len {
		out[0].AppendValue(types.IntValue(int64(first + n*step)))
	}
	return nil
}
