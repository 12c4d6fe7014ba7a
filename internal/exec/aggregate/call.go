package aggregate

import (
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/order"
)

// A call says where a pile has what one aggregate reads.
type call struct {
	plan.Aggregation
	of      types.Type
	sources []source
	// filter is a column of the rows, or none.
	filter int
}

// A source is a column of a pile's rows or, for an argument that has one value
// in a group, a carried one.
type source struct {
	column    int
	isCarried bool
}

func (g *Gather) newCall(a plan.Aggregation) call {
	c := call{Aggregation: a, of: g.site.Columns.Type(a.ID), filter: none}
	if a.Filter != nil {
		c.filter = internExpr(&g.kept, a.Filter)
	}
	direct, filtered := a.Fn.DirectArgs(), a.Filtered()
	for i, arg := range a.Args {
		if i < direct || i > direct && plan.IsConstant(arg) && (a.Filter == nil || isLeaf(arg)) {
			c.sources = append(c.sources, source{column: intern(&g.carried, arg), isCarried: true})
		} else {
			c.sources = append(c.sources, source{column: internExpr(&g.kept, filtered[i])})
		}
		if a.Distinct && len(a.Order) == 0 {
			c.Order = append(c.Order, plan.ArgKey{Arg: i})
		}
	}
	return c
}

func isLeaf(e plan.Expr) bool { return len(plan.Operands(e)) == 0 }

// A folder computes one call for a stretch of a pile's groups at a time.
type folder struct {
	*call
	site *flow.Site
	fold function.Fold
	sets function.Sets
	out  vector.Vector

	// args has room for each of the call's, in the order of some rows.
	args         []vector.Vector
	sorter       order.Sorter
	keys         []order.Key
	groups       vector.Vector
	kept, sorted memory.Buffer[uint32]
}

func newFolder(site *flow.Site, c *call) *folder {
	f := &folder{call: c, site: site, args: make([]vector.Vector, len(c.Args))}
	f.sorter = order.Sorter{Arena: site.Arena, Check: func() { site.Env.CheckCancel() }}
	f.out.Init(c.of.Class(), site.Arena)
	f.groups.Init(types.IntegerClass, site.Arena)
	var argTypes []types.Type
	for i, arg := range c.Args {
		f.args[i].Init(arg.Type().Class(), site.Arena)
		if i < c.Fn.DirectArgs() {
			f.sets.Direct = &f.args[i]
		} else if i < len(c.Fn.Args) {
			f.sets.Args = append(f.sets.Args, &f.args[i])
		}
		argTypes = append(argTypes, arg.Type())
	}
	if newFold, own := c.Fn.Aggregate.NewFold, argTypes[:len(c.Fn.Args)]; newFold != nil {
		f.fold = newFold(own, c.of)
	} else {
		f.fold = NewReducer(c.Fn, own, c.of, site.Arena).fold()
	}
	return f
}

// run makes f.out the results of the groups from from up to to.
func (f *folder) run(p *pile, from, to int) error {
	rows, direct := f.choose(p, p.starts.Items()[from:to+1]), f.Fn.DirectArgs()
	if f.sets.Unsorted = f.canSelect(p); f.sets.Unsorted {
		f.sets.Descending = f.Order[0].Descending
	} else if len(f.Order) > 0 && len(rows) > 1 {
		rows = f.sort(p, rows)
	}
	for i, s := range f.sources[:len(f.Fn.Args)] {
		switch {
		case i < direct:
			f.args[i].Slice(p.carried.Columns[s.column], from, to)
		case s.isCarried:
			repeat(&f.args[i], p.carried.Columns[s.column].Value(from), len(rows))
		case p.keys == 0 && len(f.Order) == 0 && len(rows) == p.rows.Rows:
			f.args[i].Alias(p.rows.Columns[s.column])
		default:
			f.args[i].Gather(p.rows.Columns[s.column], rows)
		}
	}
	f.out.Reset()
	return eval.Conceal(f.Secret, func() error { return f.fold(&f.site.Env.Env, &f.sets, &f.out) })
}

// repeat is Fill, but gives a text one byte for each row.
func repeat(v *vector.Vector, value types.Value, rows int) {
	if value.Class() != types.TextClass {
		v.Fill(value, rows)
		return
	}
	entries := vector.New(types.TextClass, nil)
	entries.AppendValue(value)
	clear(vector.Make[int8](v, rows))
	v.SetDictionary(vector.NewDictionary(entries, true))
}

// choose returns the rows that the call takes, and sets each group's range of them.
func (f *folder) choose(p *pile, starts []uint32) []uint32 {
	var filter *vector.Vector
	var nulls vector.Bitmap
	if f.filter != none {
		filter = p.rows.Columns[f.filter]
	}
	if len(f.Fn.Args) > 0 && !f.Fn.SeesNulls {
		nulls = p.rows.Columns[f.sources[f.Fn.DirectArgs()].column].Nulls()
	}
	all := p.listed.Items()[starts[0]:starts[len(starts)-1]]
	f.sets.Ranges = f.sets.Ranges[:0]
	for i, start := range starts[:len(starts)-1] {
		f.sets.Ranges = append(f.sets.Ranges, function.Range{From: int(start - starts[0]), To: int(starts[i+1] - starts[0])})
	}
	if filter == nil && nulls == nil {
		return all
	}
	kept := f.kept.Make(f.site.Arena, len(all))[:0]
	for i, r := range f.sets.Ranges {
		from := len(kept)
		for _, morsel := range flow.Morsels(f.site.Env, all[r.From:r.To]) {
			for _, row := range morsel {
				if (nulls == nil || !nulls.Has(int(row))) && (filter == nil || filter.Int(int(row)) != 0 && !filter.IsNull(int(row))) {
					kept = append(kept, row)
				}
			}
		}
		f.sets.Ranges[i] = function.Range{From: from, To: len(kept)}
	}
	return kept
}

func (f *folder) canSelect(p *pile) bool {
	if !f.Fn.Aggregate.Selects || len(f.Order) != 1 || f.Order[0].Arg != f.Fn.DirectArgs() {
		return false
	}
	v := p.rows.Columns[f.sources[f.Order[0].Arg].column]
	return v.Class() != types.TextClass && v.Display() == nil && (v.Layout().IsInt() || v.Layout() == vector.Float64)
}

// sort returns the rows in the call's order within each range, and for a
// distinct call without those that repeat the one before.
func (f *folder) sort(p *pile, rows []uint32) []uint32 {
	f.keys = f.keys[:0]
	if len(f.sets.Ranges) > 1 {
		groups := vector.Make[int16](&f.groups, len(rows))
		for i, r := range f.sets.Ranges {
			for row := r.From; row < r.To; row++ {
				groups[row] = int16(i)
			}
		}
		f.keys = append(f.keys, order.Key{Values: &f.groups})
	}
	leading := len(f.keys)
	for _, key := range f.Order {
		if s := f.sources[key.Arg]; !s.isCarried {
			f.site.Env.CheckCancel()
			f.args[key.Arg].Gather(p.rows.Columns[s.column], rows)
			f.keys = append(f.keys, order.Key{Values: &f.args[key.Arg], Descending: key.Descending, NullsFirst: key.NullsFirst})
		}
	}
	if len(f.keys) == leading {
		return rows
	}
	permutation, sorted := f.sorter.Sort(f.keys), f.sorted.Make(f.site.Arena, len(rows))[:0]
	for i, r := range f.sets.Ranges {
		from := len(sorted)
		for at := r.From; at < r.To; at++ {
			if at%vector.BlockRows == 0 {
				f.site.Env.CheckCancel()
			}
			if !f.Distinct || at == r.From || differ(f.keys[leading:], int(permutation[at-1]), int(permutation[at])) {
				sorted = append(sorted, rows[permutation[at]])
			}
		}
		f.sets.Ranges[i] = function.Range{From: from, To: len(sorted)}
	}
	return sorted
}

func differ(keys []order.Key, i, j int) bool {
	return slices.ContainsFunc(keys, func(key order.Key) bool { return vector.Compare(key.Values, i, key.Values, j) != 0 })
}
