package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// CreateView returns the catalog with a new or replaced view. If that needs a
// schema for temporary tables, it makes one and sets Temporary.
func (e *Env) CreateView(s *parse.CreateView) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	e.checkViews()
	d := definition{b: e.binder(), table: &catalog.Table{Name: s.Name.Name, View: new(catalog.View), Access: e.newOwner()}}
	d.defineView(s)
	temporary := s.Temporary
	if !temporary && d.readsTemporary() {
		temporary = true
		e.Notices = append(e.Notices, pgerr.New(pgerr.SuccessfulCompletion, `view "%s" will be a temporary view`, s.Name.Name))
	}
	s.Name.Pos = nowhere
	d.schema = e.madeSchema(s.Name, temporary)
	d.setOptions(s.Options)
	if old := d.schema.Table(s.Name.Name); s.Replace && d.schema.Has(s.Name.Name) {
		return e.Catalog.AlterTable(d.replacement(old))
	}
	return e.Catalog.CreateTable(d.schema.Name, *d.table)
}

func (d *definition) defineView(s *parse.CreateView) {
	var fields []field
	view := d.table.View
	view.Query = *d.b.draft(s.Text, s.Start, func() {
		d.b.frame.nesting, d.b.expansions = 1, 1
		fields = d.b.settled(d.b.query(nil, s.Query)).fields
	})
	if len(s.Columns) > len(fields) {
		panic(pgerr.New(pgerr.SyntaxError, "CREATE VIEW specifies more column names than columns"))
	}
	for _, f := range renamed(fields, s.Columns) {
		d.addColumn(f.name, f.expr.Type())
		view.Names = append(view.Names, f.name)
	}
}

func (d *definition) readsTemporary() bool {
	own := d.b.Catalog.Schemas[d.b.Temporary]
	return own != nil && slices.ContainsFunc(d.b.accesses, func(a *access) bool { return a.table.Schema == own.ID })
}

// replacement returns a view with the new query, which may only add columns.
func (d *definition) replacement(old *catalog.Table) catalog.Table {
	if old == nil || old.View == nil {
		panic(notA("view", d.table.Name))
	}
	d.b.mustOwn(old.Access, "view", old.Name)
	columns := d.table.Columns
	if len(columns) < len(old.Columns) {
		panic(pgerr.New(pgerr.InvalidTableDefinition, "cannot drop columns from view"))
	}
	for i, was := range old.Columns {
		switch now := columns[i]; {
		case now.Name != was.Name:
			panic(pgerr.New(pgerr.InvalidTableDefinition, `cannot change name of view column "%s" to "%s"`, was.Name, now.Name).
				WithHint("Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead."))
		case now.Type != was.Type:
			panic(pgerr.New(pgerr.InvalidTableDefinition, `cannot change data type of view column "%s" from %s to %s`, was.Name, was.Type, now.Type))
		}
	}
	if i := slices.IndexFunc(d.b.accesses, func(a *access) bool { return a.table == old }); i >= 0 {
		panic(viewCycle(old).WithWhere("%s", d.b.accesses[i].frame.where))
	}
	view := old.Clone()
	view.View, view.Columns = d.table.View, append(view.Columns, columns[len(old.Columns):]...)
	return view
}

func viewCycle(view *catalog.Table) *pgerr.Error {
	return pgerr.New(pgerr.InvalidObjectDefinition, `infinite recursion detected in rules for relation "%s"`, view.Name)
}

var viewOptions = map[string]tableOption{
	"security_invoker": viewFlag(func(v *catalog.View) *bool { return &v.Invoker }),
	"security_barrier": viewFlag(func(v *catalog.View) *bool { return &v.Barrier }),
}

func viewFlag(flag func(*catalog.View) *bool) tableOption {
	set := func(t *catalog.Table, on bool) {
		t.View = new(*t.View)
		*flag(t.View) = on
	}
	return tableOption{
		func(t *catalog.Table, o parse.Option) { set(t, optionBool(o)) },
		func(t *catalog.Table) { set(t, false) },
	}
}

// checkAction refuses what a relation of its kind cannot have done to it.
func checkAction(table *catalog.Table, action parse.TableAction) {
	suits := table.IsTable()
	switch action.(type) {
	case *parse.Rename, *parse.SetSchema:
		suits = true
	case *parse.RenameColumn, *parse.RenameConstraint, *parse.SetOptions:
		suits = table.Sequence == nil
	case *parse.SetLogged, *parse.SequenceOptions:
		suits = table.View == nil
	case *parse.SetDefault:
		if table.View != nil {
			panic(pgerr.Unsupported("a default for a view's column"))
		}
	}
	if !suits {
		panic(notFor("ALTER action "+actionName(action)+` cannot be performed on relation "%s"`, table))
	}
}

func actionName(action parse.TableAction) string {
	switch action.(type) {
	case *parse.AddColumn:
		return "ADD COLUMN"
	case *parse.DropColumn:
		return "DROP COLUMN"
	case *parse.AddConstraint:
		return "ADD CONSTRAINT"
	case *parse.DropConstraint:
		return "DROP CONSTRAINT"
	case *parse.SetRowSecurity:
		return "ROW SECURITY"
	}
	return "ALTER COLUMN"
}

func notFor(format string, table *catalog.Table) *pgerr.Error {
	return pgerr.New(pgerr.WrongObjectType, format, table.Name).WithDetail("This operation is not supported for %ss.", table.Kind())
}
