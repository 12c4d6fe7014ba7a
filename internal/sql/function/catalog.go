package function

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Register adds functions that a higher package defines, while that is initialized.
func Register(functions ...*Function) {
	for _, f := range family("The catalog", functions) {
		registry[f.Name] = append(registry[f.Name], f)
	}
}

// RegisterSet is Register for a function of one argument that asks the session and
// returns rows, all of which f appends to out.
func RegisterSet(name string, arg types.Kind, columns []Column, f func(env *Env, arg types.Value, out []*vector.Vector) error) {
	set := rowsOf(name, kinds(arg), types.Record, func(c *call, out []*vector.Vector) error {
		return f(c.env, c.args[0].Value(c.row), out)
	}).yielding(columns...)
	set.Volatility, set.AsksSession = Stable, true
	Register(set)
}

// RegisterCast is Register for an implicit cast.
func RegisterCast(f *Function) {
	declaredCasts[[2]types.Kind{f.Args[0], f.Result}] = declaredCast{Implicit, f}
}

// All yields each function, operator, aggregate and window function that a statement can
// call, under each of its names, in the order of those.
func All() iter.Seq2[string, *Function] {
	named := maps.Clone(registry)
	for _, others := range []map[string][]*Function{aggregates, windows} {
		for name, overloads := range others {
			named[name] = slices.Concat(named[name], overloads)
		}
	}
	for alias, name := range aliases {
		named[alias] = named[name]
	}
	return func(yield func(string, *Function) bool) {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			for _, f := range named[name] {
				if !strings.Contains(name, " ") && !yield(name, f) {
					return
				}
			}
		}
	}
}

// catalogSets returns the set-returning functions that come with PostgreSQL's catalog.
func catalogSets() []*Function {
	column := func(name string, kind types.Kind) Column { return Column{Name: name, Type: types.Of(kind)} }
	return []*Function{
		rowsOf(parse.InformationSchema+"._pg_expandarray", kinds(types.AnyArray), types.Record, func(c *call, out []*vector.Vector) error {
			for i, v := range c.array(0).All() {
				out[0].AppendValue(v)
				out[1].AppendValue(types.IntValue(int64(i + 1)))
			}
			return nil
		}).yieldingBy(func(args []types.Type) []Column { return []Column{{"x", args[0].Elem()}, column("n", types.Int4)} }).infallible(),
		rowsOf("pg_options_to_table", kinds(types.Text.Array()), types.Record, func(c *call, out []*vector.Vector) error {
			for _, v := range c.array(0).All() {
				name, value, _ := strings.Cut(v.Text(), "=")
				out[0].AppendText(name)
				out[1].AppendText(value)
			}
			return nil
		}).yielding(column("option_name", types.Text), column("option_value", types.Text)).infallible(),
		rowsOf("pg_get_keywords", nil, types.Record, keywordRows).yielding(column("word", types.Text), column("catcode", types.InternalChar),
			column("barelabel", types.Bool), column("catdesc", types.Text), column("baredesc", types.Text)).infallible(),
		// There are no partitions and no extensions.
		rowsOf("pg_partition_ancestors", kinds(types.RegClass), types.RegClass, noRows).yielding(column("relid", types.RegClass)).infallible(),
		rowsOf("pg_available_extensions", nil, types.Record, noRows).
			yielding(column("name", types.Name), column("default_version", types.Text), column("comment", types.Text)).infallible(),
	}
}

func noRows(*call, []*vector.Vector) error { return nil }

func keywordRows(_ *call, out []*vector.Vector) error {
	for _, k := range parse.Keywords() {
		code, category, label := "U", "unreserved", "requires AS"
		switch {
		case !k.Column && !k.Function:
			code, category = "R", "reserved"
		case !k.Column:
			code, category = "T", "reserved (can be function or type name)"
		case !k.Function:
			code, category = "C", "unreserved (cannot be function or type name)"
		}
		if k.BareLabel {
			label = "can be bare label"
		}
		text := types.TextValue
		for i, v := range []types.Value{text(k.Word), text(code), types.BoolValue(k.BareLabel), text(category), text(label)} {
			out[i].AppendValue(v)
		}
	}
	return nil
}
