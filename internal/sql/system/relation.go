package system

import (
	"iter"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// relation is one of the server's own.
type relation struct {
	*class
	// rows is nil for a relation of things that Terrace does not have.
	rows func(*scan)
	// fixed is a row with the values that never vary, and varying lists the other columns.
	fixed   []types.Value
	varying []int
	// subject is the column that names the table of which a row tells, or -1.
	subject int
}

// relations holds them by oid.
var relations = map[oid]*relation{}

// define adds a relation that anyone may read, with PostgreSQL's oid for it.
//
// Columns is a list with commas, of which each entry has names and then their type.
// A type may be followed by "=value", or by "?" for NULL: every row then has that
// value, and rows leaves those columns out. A star marks the column that has the oid
// or the name of the table of which a row tells.
//
// A new column must come last, since stored views know columns by their places.
func (n *namespace) define(id oid, name string, rows func(*scan), columns string) {
	table := &catalog.Table{ID: catalog.TableID(id - catalog.FirstOID), Name: name, Access: ownAccess(catalog.Select)}
	r := &relation{class: &class{oid: id, name: name, kind: viewKind, schema: n, table: table}, rows: rows, subject: -1}
	if id < firstViewOID {
		r.kind = tableKind
	}
	for entry := range strings.SplitSeq(columns, ",") {
		entry, constant, isConstant := strings.Cut(entry, "=")
		words := strings.Fields(entry)
		typeName, isNull := strings.CutSuffix(words[len(words)-1], "?")
		t, value := builtinType(typeName), null
		if isConstant {
			value = must(types.Parse(constant, t, nil))
		}
		for _, word := range words[:len(words)-1] {
			word, isSubject := strings.CutPrefix(word, "*")
			if isSubject {
				r.subject = len(r.fixed)
			}
			if !isConstant && !isNull {
				r.varying = append(r.varying, len(r.fixed))
			}
			r.fixed = append(r.fixed, value)
			table.Columns = append(table.Columns, catalog.Column{ID: catalog.ColumnID(len(r.fixed)), Name: word, Type: t})
		}
	}
	relations[id], n.classes[name] = r, r.class
}

// scan is one reading of a relation.
type scan struct {
	*Source
	relation *relation
	demand   plan.Demand
	row      []types.Value
	out      func([]types.Value)
}

// emit yields a row, given the columns that vary.
func (s *scan) emit(values ...types.Value) {
	if len(values) != len(s.relation.varying) {
		panic(pgerr.Internal("a row of %s has %d values for %d columns", s.relation.name, len(values), len(s.relation.varying)))
	}
	for i, position := range s.relation.varying {
		if only := s.demand.Equal[position]; !only.IsNull() && only != values[i] {
			return
		}
		s.row[position] = values[i]
	}
	s.out(s.row)
}

// ifNeeded computes the value of a costly column, if the statement reads it.
func (s *scan) ifNeeded(column string, compute func() types.Value) types.Value {
	if s.demand.Needed[slices.IndexFunc(s.relation.table.Columns, func(c catalog.Column) bool { return c.Name == column })] {
		return compute()
	}
	return null
}

// classes yields those of some kinds that the reader sees. If the statement asks
// about one table, it yields no other.
func (s *scan) classes(kinds string) iter.Seq[*class] {
	d := s.directory()
	list := d.classes
	if s.relation.subject >= 0 {
		switch subject := s.demand.Equal[s.relation.subject]; subject.Class() {
		case types.IntegerClass:
			list = []*class{d.classByOID[oid(subject.Int())]}
		case types.TextClass:
			list = nil
			for _, n := range d.schemas {
				list = append(list, n.classes[subject.Text()])
			}
		}
	}
	return func(yield func(*class) bool) {
		for _, c := range list {
			if c != nil && strings.Contains(kinds, c.kind) && s.sees(c.schema) && !yield(c) {
				return
			}
		}
	}
}

// constraints yields those of the classes.
func (s *scan) constraints() iter.Seq[*constraint] {
	return func(yield func(*constraint) bool) {
		for c := range s.classes(tableKind) {
			for _, k := range c.constraints {
				if !yield(k) {
					return
				}
			}
		}
	}
}
