package scan

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var parsed atomic.Int64

// Parsed returns how many documents this process has parsed for derived columns.
func Parsed() int64 { return parsed.Load() }

// Deriver computes one derived column of a scan, for one goroutine. It implements
// storage.Deriver, once it has been named for the execution.
type Deriver struct {
	site   *flow.Site
	source catalog.ColumnID
	class  types.Class
	expr   *eval.Expr
	in     *vector.Batch

	// recipe starts with the signatures of the calls, which take so many bytes.
	// The values of their constants follow.
	recipe     []byte
	signatures int
	constants  []*eval.Constant
	name       storage.DerivedName
}

// derivation returns the expression by which a scan derives a column, or nil for a stored one.
func derivation(op *plan.Scan, id plan.ColumnID) plan.Expr {
	if i := slices.IndexFunc(op.Derived, func(a plan.Assignment) bool { return a.ID == id }); i >= 0 {
		return op.Derived[i].Expr
	}
	return nil
}

func storedAs(op *plan.Scan, id plan.ColumnID) catalog.ColumnID {
	return op.Table.Columns[slices.Index(op.Columns, id)].ID
}

func newDeriver(site *flow.Site, op *plan.Scan, e plan.Expr) *Deriver {
	input := []plan.ColumnID{plan.DocumentOf(e).ID}
	d := &Deriver{site: site, source: storedAs(op, input[0]), class: e.Type().Class(), expr: eval.Compile(e, input), in: site.NewBatch(input)}
	for call, ok := e.(*plan.Call); ok; call, ok = call.Args[0].(*plan.Call) {
		signature, _ := call.Fn.Signature()
		d.recipe = binary.AppendUvarint(append(d.recipe, signature...), uint64(len(call.Args)))
		for _, arg := range call.Args[1:] {
			d.constants = append(d.constants, eval.NewConstant(arg))
		}
	}
	d.signatures = len(d.recipe)
	return d
}

// rename takes the constants of an execution. As names are trusted, their hash is cryptographic.
func (d *Deriver) rename() error {
	d.recipe = append(d.recipe[:d.signatures], 0)
	for _, constant := range d.constants {
		value, err := constant.Value(d.site.Env)
		if err != nil {
			return err
		}
		d.recipe = binary.AppendVarint(append(d.recipe, byte(value.Class())), value.Int())
		d.recipe = append(binary.AppendUvarint(d.recipe, uint64(len(value.Text()))), value.Text()...)
	}
	sum := sha256.Sum256(d.recipe)
	d.name = storage.DerivedName(sum[:])
	return nil
}

// Source implements storage.Deriver.
func (d *Deriver) Source() catalog.ColumnID { return d.source }

// Name implements storage.Deriver.
func (d *Deriver) Name() storage.DerivedName { return d.name }

// Derive implements storage.Deriver.
func (d *Deriver) Derive(source *vector.Vector) (_ *vector.Vector, err error) {
	defer pgerr.Recover(&err)
	values := vector.New(d.class, nil)
	for from := 0; from < source.Len(); from += vector.BlockRows {
		values.Append(d.slice(source, from, min(from+vector.BlockRows, source.Len())))
	}
	return values, nil
}

// slice derives up to a block of rows. The result is valid until the next call.
func (d *Deriver) slice(source *vector.Vector, from, to int) *vector.Vector {
	d.in.Columns[0].Slice(source, from, to)
	return d.compute()
}

// gather is slice for listed rows.
func (d *Deriver) gather(source *vector.Vector, rows []uint32) *vector.Vector {
	d.in.Columns[0].Gather(source, rows)
	return d.compute()
}

func (d *Deriver) compute() *vector.Vector {
	d.in.Rows = d.in.Columns[0].Len()
	parsed.Add(int64(d.in.Rows))
	values, err := d.expr.Eval(d.site.Env, d.in)
	if err != nil {
		panic(pgerr.From(err))
	}
	return values
}

// An input is one of a scan's columns in the current part. If the part does not keep a
// derived one, Column is its source, and pending derives the rows that are read.
type input struct {
	*cache.Column
	deriver, pending *Deriver
}

func (in *input) load(sp *span, id catalog.ColumnID) (err error) {
	if in.deriver != nil {
		in.pending = nil
		if in.Column, err = sp.part.Derived(in.deriver, sp.to-sp.from); in.Column != nil || err != nil {
			return err
		}
		in.pending, id = in.deriver, in.deriver.source
	}
	in.Column, err = sp.part.Column(id)
	return err
}

func (in *input) zones() []cache.Zone {
	if in.pending != nil {
		return nil
	}
	return in.Zones
}

func (in *input) slice(out *vector.Vector, from, to int) {
	if in.pending != nil {
		out.Slice(in.pending.slice(&in.Values, from, to), 0, to-from)
		return
	}
	out.Slice(&in.Values, from, to)
}

func (in *input) gather(out *vector.Vector, rows []uint32) {
	if in.pending != nil {
		out.Slice(in.pending.gather(&in.Values, rows), 0, len(rows))
		return
	}
	out.Gather(&in.Values, rows)
}
