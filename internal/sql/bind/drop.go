package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// maxListed is the most dependents that a message lists, as in PostgreSQL.
const maxListed = 100

// DropTables returns the catalog without some tables, or some views.
func (e *Env) DropTables(s *parse.DropTable) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	kind := "table"
	if s.View {
		kind = "view"
		e.checkViews()
	}
	var objects []catalog.Object
	for _, name := range s.Tables {
		name.Pos = nowhere
		schema := e.holder(name)
		if schema == nil {
			e.failOrSkip(e.missing(kind, name), s.IfExists)
			continue
		}
		table := schema.Tables[name.Name]
		switch {
		case table == nil:
			panic(notA(kind, name.Name).WithHint("Use DROP INDEX to remove an index."))
		case table.Kind() != kind:
			panic(notA(kind, name.Name).WithHint("%s", dropHint(table)))
		case e.Role != nil && !e.Role.Owns(schema.Access):
			e.mustOwn(table.Access, kind, table.Name)
		}
		objects = append(objects, catalog.Object{Table: table.ID})
	}
	return e.DropObjects(objects, s.Cascade)
}

func dropHint(table *catalog.Table) string {
	return fmt.Sprintf("Use DROP %s to remove a %s.", strings.ToUpper(table.Kind()), table.Kind())
}

// DropObjects returns the catalog without some tables, views and policies.
func (e *Env) DropObjects(objects []catalog.Object, cascade bool) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	return e.Catalog.Drop(append(e.dependents(cascade, objects...), objects...)...), nil
}

// DropSchemas returns the catalog without some schemas.
func (e *Env) DropSchemas(s *parse.DropSchema) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	var names []string
	var contents []catalog.Object
	for _, name := range s.Names {
		switch schema := e.Catalog.Schemas[name]; {
		case schema == nil:
			e.failOrSkip(undefinedSchema(name), s.IfExists)
		case schema.Temporary:
			panic(pgerr.Unsupported("dropping a temporary schema"))
		case !slices.Contains(names, name):
			e.mustOwn(schema.Access, "schema", name)
			names, contents = append(names, name), append(contents, schema.Contents()...)
		}
	}
	list := make([]catalog.Dependency, len(contents))
	for i, o := range contents {
		list[i].Dependent = o
	}
	what := several
	if len(names) == 1 {
		what = "schema " + names[0]
	}
	e.cascade(what, append(list, e.Catalog.Dependents(contents...)...), s.Cascade)
	next := e.Catalog
	for i := 0; i < len(names) && err == nil; i++ {
		next, err = next.DropSchema(names[i])
	}
	return next, err
}

// several stands in a message for more than one object to drop.
const several = ""

// dependents returns what must go with some objects, if cascade allows it.
func (e *Env) dependents(cascade bool, objects ...catalog.Object) (dependents []catalog.Object) {
	what, list := several, e.Catalog.Dependents(objects...)
	if len(objects) == 1 {
		what = e.describe(objects[0])
	}
	e.cascade(what, list, cascade)
	for _, d := range list {
		dependents = append(dependents, d.Dependent)
	}
	return dependents
}

// cascade tells of what a drop takes with it, or refuses the drop. A dependency
// on nothing is one on its object's schema.
func (e *Env) cascade(what string, list []catalog.Dependency, allowed bool) {
	if len(list) == 0 {
		return
	}
	if !allowed {
		message := "cannot drop " + what + " because other objects depend on it"
		if what == several {
			message = "cannot drop desired object(s) because other objects depend on them"
		}
		panic(pgerr.New(pgerr.DependentObjectsStillExist, "%s", message).WithDetail("%s", listed(list, e.describeDependency)).
			WithHint("Use DROP ... CASCADE to drop the dependent objects too."))
	}
	if e.ViewsOff && slices.ContainsFunc(list, func(d catalog.Dependency) bool { return e.Catalog.Table(d.Dependent.Table).View != nil }) {
		e.checkViews()
	}
	lines := listed(list, func(d catalog.Dependency) string { return "drop cascades to " + e.describe(d.Dependent) })
	notice := pgerr.New(pgerr.SuccessfulCompletion, "%s", lines)
	if len(list) > 1 {
		notice = pgerr.New(pgerr.SuccessfulCompletion, "drop cascades to %d other objects", len(list)).WithDetail("%s", lines)
	}
	e.Notices = append(e.Notices, notice)
}

func listed(list []catalog.Dependency, line func(catalog.Dependency) string) string {
	var lines []string
	for _, d := range list[:min(len(list), maxListed)] {
		lines = append(lines, line(d))
	}
	if len(list) > maxListed {
		lines = append(lines, fmt.Sprintf("and %d more", len(list)-maxListed))
	}
	return strings.Join(lines, "\n")
}

func (e *Env) describeDependency(d catalog.Dependency) string {
	if d.On.Table == 0 {
		return e.describe(d.Dependent) + " depends on schema " + e.Catalog.Schema(e.Catalog.Table(d.Dependent.Table).Schema).Name
	}
	return e.describe(d.Dependent) + " depends on " + e.describe(d.On)
}

// describe names an object as PostgreSQL's messages do.
func (e *Env) describe(o catalog.Object) string {
	table := e.Catalog.Table(o.Table)
	whole := table.Kind() + " " + e.spell(table, false)
	switch {
	case o.Column != 0:
		return "column " + table.Columns[table.Position(o.Column)].Name + " of " + whole
	case o.Key:
		return "constraint " + table.KeyName + " on " + whole
	case o.Policy != "":
		return "policy " + o.Policy + " on " + whole
	}
	return whole
}

// spell returns a table's name, with its schema's if that is asked for or needed.
func (e *Env) spell(table *catalog.Table, qualified bool) string {
	schema := e.Catalog.Schema(table.Schema)
	if !qualified && e.holder(parse.TableName{Name: table.Name}) == schema {
		return parse.Quote(table.Name)
	}
	return parse.Quote(schema.Name) + "." + parse.Quote(table.Name)
}

// dropPart takes with a column or a key of the table what depends on it.
func (a *alteration) dropPart(part catalog.Object, cascade bool) {
	part.Table = a.table.ID
	a.result.Cascade = a.dependents(cascade, part)
	a.table.Policies = slices.Clone(a.Catalog.Drop(a.result.Cascade...).Table(a.table.ID).Policies)
}

// checkRetype refuses a new type for a column that a view or a policy reads.
func (a *alteration) checkRetype(column *catalog.Column) {
	list := a.Catalog.Dependents(catalog.Object{Table: a.table.ID, Column: column.ID})
	if len(list) == 0 {
		return
	}
	user, dependent := "in a policy definition", a.describe(list[0].Dependent)
	if list[0].Dependent.Policy == "" {
		user, dependent = "by a view or rule", "rule _RETURN on "+dependent
	}
	panic(pgerr.New(pgerr.FeatureNotSupported, "cannot alter type of a column used %s", user).
		WithDetail(`%s depends on column "%s"`, dependent, column.Name))
}
