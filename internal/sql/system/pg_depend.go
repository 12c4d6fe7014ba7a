package system

import "github.com/terrace/terrace/internal/catalog"

func init() {
	pgCatalog.define(2608, "pg_depend", dependRows, "classid objid oid, objsubid int4=0, refclassid refobjid oid, refobjsubid int4, deptype char")
}

// The kinds of dependency.
const (
	normal    = "n"
	automatic = "a"
	internal  = "i"
)

// address names an object by the relation that lists it, and its oid.
type address struct{ list, id oid }

func (s *scan) depend(dependent, on address, column catalog.ColumnID, kind string) {
	s.emit(integer(dependent.list), integer(dependent.id), integer(on.list), integer(on.id), integer(column), text(kind))
}

func (s *scan) dependOnColumns(dependent address, table catalog.TableID, columns []catalog.ColumnID, kind string) {
	for _, column := range pick(len(columns) == 0, []catalog.ColumnID{0}, columns) {
		s.depend(dependent, address{pgClass, table.OID()}, column, kind)
	}
}

func dependRows(s *scan) {
	for c := range s.classes(anyKind) {
		self, t := address{pgClass, c.oid}, c.table
		switch {
		case c.isOwn():
			continue
		case c.constraint != nil:
			s.depend(self, address{pgConstraint, c.constraint.oid}, 0, internal)
			continue
		case c.kind == indexKind:
			s.dependOnColumns(self, t.ID, c.index.Columns, automatic)
			continue
		case c.kind == viewKind:
			s.depend(address{pgRewrite, ruleOID(c)}, self, 0, internal)
			s.definitionDependencies(address{pgRewrite, ruleOID(c)}, &t.View.Query)
		case c.kind == tableKind:
			s.tableDependencies(c)
		case t.Sequence.OwnerTable != 0:
			s.depend(self, address{pgClass, t.Sequence.OwnerTable.OID()}, t.Sequence.OwnerColumn, pick(s.isIdentity(c), internal, automatic))
		}
		s.depend(self, address{pgNamespace, c.schema.oid}, 0, normal)
	}
}

func (s *scan) tableDependencies(c *class) {
	for i := range c.table.Columns {
		if x := &c.table.Columns[i]; defaultOf(x) != "" {
			s.depend(address{pgAttrdef, defaultOID(c, x)}, address{pgClass, c.oid}, x.ID, automatic)
		}
	}
	for _, k := range c.constraints {
		if s.dependOnColumns(address{pgConstraint, k.oid}, c.table.ID, k.columns, automatic); k.foreign != nil {
			s.dependOnColumns(address{pgConstraint, k.oid}, k.foreign.Table, k.foreign.Referenced, normal)
		}
	}
}

func (s *scan) definitionDependencies(dependent address, d *catalog.Definition) {
	for _, r := range d.References {
		var read []catalog.ColumnID
		for _, column := range r.Columns {
			if column.Read {
				read = append(read, column.ID)
			}
		}
		if r.Table.OID() >= catalog.FirstOID {
			s.dependOnColumns(dependent, r.Table, read, normal)
		}
	}
}
