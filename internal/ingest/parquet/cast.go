package parquet

import (
	"strings"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// castInput names the one column that a cast reads.
const castInput plan.ColumnID = 1

// cast converts decoded values to the type of a table's column.
type cast struct {
	from, to types.Type
	// call is nil if the types are the same.
	call plan.Expr
}

// block is a batch's rows of one column. Each has its own compiled cast, which owns the result.
type block struct {
	in   vector.Vector
	cast *eval.Expr
	out  *vector.Vector
}

func newCast(from types.Type, target Column) (cast, error) {
	c := cast{from: from, to: target.Type}
	if from == c.to {
		return c, nil
	}
	var input plan.Expr = &plan.Column{ID: castInput, Of: from}
	// A string is read as COPY reads a field. That is its explicit cast, but for the modifier.
	if plain := c.to.Plain(); from.Kind.Elem() == types.Text && !plain.Kind.Elem().IsString() || from.Kind == types.Text && plain.Kind.IsArray() {
		if parse, ok := function.Cast(from, plain, function.Explicit); ok {
			input = &plan.Call{Fn: parse, Args: []plan.Expr{input}, Of: plain}
		}
	}
	assign, ok := function.Cast(input.Type(), c.to, function.Assignment)
	if !ok {
		return c, pgerr.New(pgerr.DatatypeMismatch, `column "%s" is of type %s but the file's column is of type %s`,
			target.Name, c.to.Plain(), from.Plain())
	}
	c.call = &plan.Call{Fn: assign, Args: []plan.Expr{input}, Of: c.to}
	return c, nil
}

// apply converts rows, and leaves them in as many of the blocks as they need.
func (c *cast) apply(env *eval.Env, rows *vector.Vector, blocks []block) error {
	unchanged := c.call == nil || c.keepsText(rows)
	for from := 0; from < rows.Len(); from += vector.BlockRows {
		b, to := &blocks[from/vector.BlockRows], min(from+vector.BlockRows, rows.Len())
		b.in.Init(rows.Class(), nil)
		b.in.Slice(rows, from, to)
		if b.out = &b.in; unchanged {
			continue
		}
		if b.cast == nil {
			b.cast = eval.Compile(c.call, []plan.ColumnID{castInput})
		}
		if err := b.convert(env); err != nil {
			return b.locate(env, rows, from, to, err)
		}
	}
	return nil
}

func (b *block) convert(env *eval.Env) (err error) {
	b.out, err = b.cast.Eval(env, &vector.Batch{Rows: b.in.Len(), Columns: []*vector.Vector{&b.in}})
	return err
}

// locate finds the row that has made a block fail.
func (b *block) locate(env *eval.Env, rows *vector.Vector, from, to int, failure error) error {
	for row := from; row < to; row++ {
		b.in.Init(rows.Class(), nil)
		b.in.AppendRow(rows, row)
		if err := b.convert(env); err != nil {
			return &parquetio.RowError{Row: row, Err: err}
		}
	}
	return failure
}

// keepsText reports whether texts plainly fit a varchar or a char as they are.
// They then stay codes of their dictionary, which the cast would give up.
func (c *cast) keepsText(v *vector.Vector) bool {
	if c.from.Kind != types.Text || c.to.Kind != types.Varchar && c.to.Kind != types.Char {
		return false
	}
	if dictionary := v.Dictionary(); dictionary != nil {
		if v = dictionary.Entries; v.Len() > maxStepRows {
			return false
		}
	}
	limit, limited := c.to.Length()
	views, bytes := vector.Data[vector.View](v), v.Bytes()
	for i := range views {
		if limited && views[i].Len() > limit || c.to.Kind == types.Char && strings.HasSuffix(views[i].Text(bytes), " ") {
			return false
		}
	}
	return true
}
