package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/tenant"
)

// access records what is done with a table or a view in one place that names it.
// Privileges are checked, and dependencies found, by these.
type access struct {
	table *catalog.Table
	frame *frame
	// role is the one whose rights apply, or nil if none are needed.
	role  *tenant.Role
	needs catalog.Privilege
	uses  []use
	// row has a field for each column of the table, once the text sees them.
	row []field
	// key says that a GROUP BY relies on the primary key.
	key bool
	// whole says that a stored text reads whole rows, with columns newer than itself.
	whole bool
	// syntax is set for an item of a FROM, and reference for one in the catalog's text.
	syntax    *parse.TableRef
	reference *catalog.Reference
}

// use records what is done with a column.
type use struct {
	of *access
	// name is the one by which the text knows the column, and position its place
	// in the table: -1 if it has been dropped.
	name     string
	position int
	needs    catalog.Privilege
}

func (u *use) need(p catalog.Privilege) {
	if u != nil {
		u.needs |= p
		u.of.needs |= p
	}
}

// access begins a record. With a reference, the table has just the columns that
// it had then, under the names that they had.
func (b *binder) access(table *catalog.Table, reference *catalog.Reference) *access {
	a := &access{table: table, frame: b.frame, role: b.frame.role, reference: reference}
	b.accesses = append(b.accesses, a)
	if reference == nil {
		a.uses = make([]use, len(table.Columns))
		for i, c := range table.Columns {
			a.uses[i] = use{of: a, name: c.Name, position: i}
		}
		return a
	}
	// Both lists are in the order of their ids, and new columns come last.
	next := 0
	for _, c := range reference.Columns {
		u := use{of: a, name: c.Name, position: -1}
		if next < len(table.Columns) && table.Columns[next].ID == c.ID {
			u.position = next
			next++
		}
		a.uses = append(a.uses, u)
	}
	return a
}

// expose returns a row of the table, in its order, as the text sees it.
func (a *access) expose(name string, row []field) *rangeVar {
	v := newRange(name, make([]field, len(a.uses)))
	v.table, v.row, v.access, a.row = a.table, row, a, row
	for i := range a.uses {
		u := &a.uses[i]
		// A dropped column only keeps a place: the text is known not to read it.
		v.fields[i] = field{name: u.name, expr: &plan.Column{}, at: nowhere, use: u}
		if u.position >= 0 {
			v.fields[i].expr = row[u.position].expr
		}
	}
	return v
}

// checkPrivileges comes last, since any other fault of a statement comes first.
func (b *binder) checkPrivileges() {
	for _, a := range b.accesses {
		if err := a.check(); err != nil {
			panic(err)
		}
		if b.NoPolicies && a.isSecured() {
			panic(pgerr.New(pgerr.InsufficientPrivilege, `query would be affected by row-level security policy for table "%s"`, a.table.Name))
		}
		if b.Latest != nil {
			b.checkLatest(a)
		}
	}
}

func (a *access) check() *pgerr.Error {
	for _, p := range [...]catalog.Privilege{catalog.Select, catalog.Insert, catalog.Update, catalog.Delete} {
		if a.role != nil && a.needs&p != 0 && !a.role.Can(a.table.Access, p) && !a.columnsPermit(p) {
			err := pgerr.New(pgerr.InsufficientPrivilege, "permission denied for %s %s", a.table.Kind(), a.table.Name)
			err.Where = a.frame.where
			return err
		}
	}
	return nil
}

// columnsPermit reports whether each column that needs a privilege has it, or,
// as for count(*), if none needs it, whether any has.
func (a *access) columnsPermit(p catalog.Privilege) bool {
	has := func(c catalog.Column) bool { return a.role.CanColumn(a.table, &c, p) }
	lacks := func(u use) bool { return u.needs&p != 0 && !has(a.table.Columns[u.position]) }
	if a.whole && p == catalog.Select && slices.ContainsFunc(a.table.Columns, func(c catalog.Column) bool { return !has(c) }) {
		return false
	}
	return !slices.ContainsFunc(a.uses, lacks) && slices.ContainsFunc(a.table.Columns, has)
}

// meetsHidden reports whether the text at hand is computed over values that the role
// may not read: that of a policy or a barrier view, or a check or a generated column
// of a hidden table.
func (b *binder) meetsHidden() bool {
	for f := b.frame; f != nil && f.table != nil; f = f.outer {
		if f.table.View == nil || f.table.View.Barrier {
			return true
		}
	}
	s := b.stored
	return s != nil && s.kept && s.row != nil && s.row.table != nil && b.isHidden(s.row.table)
}

func (e *Env) mustOwn(object catalog.Access, kind, name string) {
	if e.Role != nil {
		check(nowhere, e.Role.CheckOwns(object, parse.ObjectKind(kind), name))
	}
}

func (e *Env) may(schema *catalog.Schema, p catalog.Privilege) bool {
	return e.Role == nil || e.Role.Can(schema.Access, p)
}

func (e *Env) checkSchema(schema *catalog.Schema, p catalog.Privilege, at place) {
	if !e.may(schema, p) {
		panic(errorAt(at, pgerr.InsufficientPrivilege, "permission denied for schema %s", schema.Name))
	}
}

// newOwner returns the access of a table or a view that the statement creates.
func (e *Env) newOwner() catalog.Access {
	if e.Role == nil {
		return catalog.Access{}
	}
	return catalog.Access{Owner: e.Role.ID}
}
