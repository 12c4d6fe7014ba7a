package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// level is one SELECT, which owns FROM items and aggregates.
type level struct {
	depth int
	// first is a column from before the level began; its own all come later.
	first plan.ColumnID
	// clause names the clause being bound, if that allows no aggregates.
	clause string
	// noSeries is why a set-returning function cannot stand here, if it cannot.
	noSeries     string
	ranges       []*rangeVar
	aggregations []plan.Aggregation
	groupings    []groupingCall
	windows      windowing
	// alike gives the positions of the aggregations whose arguments and filter have some hash.
	alike map[uint64][]int
	// direct holds the aggregations' direct arguments, of which a group must have one value.
	direct []plan.Expr
	// order is that of its ORDER BY, once its rows are sorted.
	order []plan.SortKey
	// locking holds its own locking clauses.
	locking []parse.Locking
	sets    []*set
}

// scope is what a place in a query can name. A nil scope is empty.
type scope struct {
	parent *scope
	level  *level
	ranges []*rangeVar
	// ctes holds the entries of a WITH clause, of which this scope adds the first visible to its parent.
	ctes    map[string]*cte
	visible int
}

// rangeVar is a FROM item.
type rangeVar struct {
	name string
	// schema is set for a table that has no alias.
	schema string
	table  *catalog.Table
	fields []field
	// row holds the columns of table, in its order, and access their record.
	row    []field
	access *access
	// qualified hides the fields from a bare name, as a join around them does.
	qualified bool
	// origin is the item of which this is a qualified copy, or else itself.
	origin *rangeVar
	// scalar marks a function of one column, for which the item's name stands.
	scalar bool
	// present, if set, is NULL just where there is no row of the item. Under an outer
	// join, padded computes it once something needs it.
	padded  *plan.Project
	present plan.ColumnID
}

func newRange(name string, fields []field) *rangeVar {
	r := &rangeVar{name: name, fields: fields}
	r.origin = r
	return r
}

// reference records that an expression reads a column.
type reference struct {
	column *plan.Column
	level  *level
	// from is nil for an aggregate's column.
	from *rangeVar
	at   place
}

// open returns the scope of a new level within s.
func (b *binder) open(s *scope) *scope {
	l := &level{first: b.newest}
	if s != nil {
		l.depth = s.level.depth + 1
	}
	return &scope{parent: s, level: l}
}

// seeing returns s with other FROM items in view.
func (s *scope) seeing(ranges []*rangeVar) *scope {
	return &scope{parent: s.parent, level: s.level, ranges: ranges}
}

// within runs bind for a clause that allows neither aggregates nor series.
func within[T any](s *scope, clause string, bind func() T) T {
	l := s.level
	oldClause, oldSeries := l.clause, l.noSeries
	l.clause, l.noSeries = clause, "set-returning functions are not allowed in "+clause
	result := bind()
	l.clause, l.noSeries = oldClause, oldSeries
	return result
}

// isLocal reports whether a column is in the rows of a level, not of one around it.
func (b *binder) isLocal(l *level, id plan.ColumnID) bool {
	owner := b.aggregates[id]
	return id > l.first && (owner == nil || owner.depth >= l.depth)
}

func (b *binder) refer(l *level, from *rangeVar, id plan.ColumnID, at place) *plan.Column {
	column := b.columns.Ref(id)
	b.refs = append(b.refs, reference{column: column, level: l, from: from, at: at})
	return column
}

// value reads a field of a FROM item. A table holds a regclass and its kin with the
// name that it had when written, so that is looked up again.
func (b *binder) value(l *level, r *rangeVar, f field, at place) plan.Expr {
	column := b.refer(l, r.origin, b.read(f), at)
	if !column.Of.Kind.Elem().IsReg() || f.use == nil || !f.use.of.table.IsTable() || b.isSystem(f.use.of.table) {
		return column
	}
	number := types.Of(types.OID)
	if column.Of.Kind.IsArray() {
		number = number.Array()
	}
	return b.coerce(b.coerce(column, number), column.Of)
}

// forget drops the references to a level that were made since mark.
func (b *binder) forget(l *level, mark int) {
	kept := slices.DeleteFunc(b.refs[mark:], func(r reference) bool { return r.level == l })
	b.refs = b.refs[:mark+len(kept)]
}

func (b *binder) columnRef(s *scope, ref *parse.ColumnRef) plan.Expr {
	if ref.Star {
		in, r := b.findRange(s, ref.Table)
		return b.wholeRow(in.level, r, ref)
	}
	if ref.Table.Name != "" {
		in, r := b.findRange(s, ref.Table)
		f := r.find(ref, nil)
		if f == nil {
			panic(undefinedColumn(s, ref))
		}
		b.trace.mention(ref, in, *f)
		return b.value(in.level, r, *f, ref)
	}
	for in := s; in != nil; in = in.parent {
		if r, f := in.findColumn(ref); f != nil {
			b.trace.mention(ref, in, *f)
			return b.value(in.level, r, *f, ref)
		}
	}
	for in := s; in != nil; in = in.parent {
		if i := slices.IndexFunc(in.ranges, func(r *rangeVar) bool { return r.name == ref.Name }); i >= 0 {
			return b.wholeRow(in.level, in.ranges[i], ref)
		}
	}
	panic(undefinedColumn(s, ref))
}

// findColumn looks for a bare name at the level of s alone.
func (s *scope) findColumn(ref *parse.ColumnRef) (from *rangeVar, f *field) {
	for _, r := range s.ranges {
		if r.qualified {
			continue
		}
		if found := r.find(ref, f); found != f {
			from, f = r, found
		}
	}
	return from, f
}

// find returns the column with a name, or else found, the match so far.
func (r *rangeVar) find(ref *parse.ColumnRef, found *field) *field {
	for i, f := range r.fields {
		if f.name != ref.Name {
			continue
		}
		if found != nil {
			panic(errorAt(ref, pgerr.AmbiguousColumn, `column reference "%s" is ambiguous`, ref.Name))
		}
		found = &r.fields[i]
	}
	return found
}

func (b *binder) findRange(s *scope, name parse.TableName) (*scope, *rangeVar) {
	if b.frame.kept == nil {
		b.path(name)
	}
	for in := s; in != nil; in = in.parent {
		var found *rangeVar
		for _, r := range in.ranges {
			if r.name != name.Name || name.Schema != "" && name.Schema != r.schema {
				continue
			}
			if found != nil {
				panic(errorAt(name, pgerr.AmbiguousAlias, `table reference "%s" is ambiguous`, name.Name))
			}
			found = r
		}
		if found != nil {
			return in, found
		}
	}
	panic(undefinedRange(s, name))
}

// expand returns the columns that * or t.* stands for.
func (b *binder) expand(s *scope, star *parse.ColumnRef) (fields []field) {
	ranges := slices.DeleteFunc(slices.Clone(s.ranges), func(r *rangeVar) bool { return r.qualified })
	if star.Table.Name != "" {
		var named *rangeVar
		s, named = b.findRange(s, star.Table)
		ranges = []*rangeVar{named}
	} else if len(s.ranges) == 0 {
		panic(errorAt(star, pgerr.SyntaxError, "SELECT * with no tables specified is not valid"))
	}
	var shown []field
	for _, r := range ranges {
		b.widen(len(r.fields))
		shown = append(shown, r.fields...)
		for _, f := range r.fields {
			fields = append(fields, field{name: f.name, expr: b.value(s.level, r, f, star), at: star})
		}
	}
	b.trace.mention(star, s, shown...)
	return fields
}
