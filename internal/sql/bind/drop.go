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

// DropTables returns the catalog without some relations or types of one kind.
func (e *Env) DropTables(s *parse.DropTable) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	if s.Kind == parse.ViewObject {
		e.checkViews()
	}
	var objects []catalog.Object
	for _, name := range s.Tables {
		name.Pos = nowhere
		if o := e.droppable(string(s.Kind), name); o != (catalog.Object{}) {
			objects = append(objects, o)
		} else {
			e.failOrSkip(e.missing(string(s.Kind), name), s.IfExists)
		}
	}
	return e.DropObjects(objects, s.Cascade)
}

// droppable returns the object with a name, if there is one. Its schema's owner may drop it too.
func (e *Env) droppable(kind string, name parse.TableName) catalog.Object {
	mustOwn := func(schema catalog.SchemaID, access catalog.Access) {
		if e.Role != nil && !e.Role.Owns(e.Catalog.Schema(schema).Access) {
			e.mustOwn(access, kind, name.Name)
		}
	}
	if kind == "type" {
		enum := e.findEnum(name)
		if enum == nil {
			return catalog.Object{}
		}
		mustOwn(enum.Schema, enum.Access)
		return catalog.Object{Enum: enum.ID}
	}
	schema := e.holder(name)
	if schema == nil {
		return catalog.Object{}
	}
	if found := kindIn(schema, name.Name); found != kind {
		panic(notA(kind, name.Name).WithHint("%s", dropHint(found)))
	}
	table := schema.Table(name.Name)
	if mustOwn(schema.ID, table.Access); e.isIdentity(table) {
		panic(required("sequence "+e.spell(table, false), e.describe(catalog.Object{Table: table.Sequence.OwnerTable, Column: table.Sequence.OwnerColumn})))
	}
	return catalog.Object{Table: table.ID}
}

func dropHint(kind string) string {
	if kind == "index" {
		return "Use DROP INDEX to remove an index."
	}
	return fmt.Sprintf("Use DROP %s to remove a %s.", strings.ToUpper(kind), kind)
}

// required is the error for dropping what is a part of something else.
func required(part, whole string) *pgerr.Error {
	return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop %s because %s requires it", part, whole).WithHint("You can drop %s instead.", whole)
}

// DropObjects returns the catalog without some relations, types and policies.
func (e *Env) DropObjects(objects []catalog.Object, cascade bool) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	next := e.without(cascade, objects...)
	return next, checkStillStored(e.Catalog, next)
}

// checkStillStored refuses a cascade that takes a column by which a table's rows are kept.
func checkStillStored(before, after *catalog.Database) error {
	for old, now := range before.ChangedTables(after) {
		if now != nil && slices.ContainsFunc(slices.Concat(old.Key, old.SortKey, []catalog.ColumnID{old.VersionColumn}), func(id catalog.ColumnID) bool {
			return id != 0 && now.Position(id) < 0
		}) {
			return pgerr.Unsupported(`a cascade to a key column of table "` + old.Name + `"`).WithHint("Drop the column first.")
		}
	}
	return nil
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
	if err != nil {
		return nil, err
	}
	return next, checkStillStored(e.Catalog, next)
}

// several stands in a message for more than one object to drop.
const several = ""

// without returns the catalog without some objects and, if cascade allows it, their dependents.
func (e *Env) without(cascade bool, objects ...catalog.Object) *catalog.Database {
	what := several
	if len(objects) == 1 {
		what = e.describe(objects[0])
	}
	e.cascade(what, e.Catalog.Dependents(objects...), cascade)
	return e.Catalog.Drop(objects...)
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
	if e.ViewsOff && slices.ContainsFunc(list, func(d catalog.Dependency) bool {
		return d.Dependent.Enum == 0 && e.Catalog.Table(d.Dependent.Table).View != nil
	}) {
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

// dropPart drops a part of the table, with what depends on it.
func (a *alteration) dropPart(part catalog.Object, cascade bool) {
	part.Table = a.table.ID
	a.adopt(a.b.without(cascade, part), nil)
	*a.table = a.b.Catalog.Table(a.table.ID).Clone()
}

// checkRetype refuses a new type for a column that a view, a policy or a generated column reads.
func (a *alteration) checkRetype(column *catalog.Column) {
	read := catalog.Object{Table: a.table.ID, Column: column.ID}
	for _, d := range a.b.Catalog.Dependents(read) {
		user, dependent := "in a policy definition", a.b.describe(d.Dependent)
		switch {
		case d.On != read || d.Dependent.ForeignKey != "":
			continue
		case d.Dependent.Column != 0:
			panic(pgerr.New(pgerr.FeatureNotSupported, "cannot alter type of a column used by a generated column").
				WithDetail(`Column "%s" is used by generated column "%s".`, column.Name, a.table.Columns[a.table.Position(d.Dependent.Column)].Name))
		case d.Dependent.Policy == "":
			user, dependent = "by a view or rule", "rule _RETURN on "+dependent
		}
		panic(pgerr.New(pgerr.FeatureNotSupported, "cannot alter type of a column used %s", user).
			WithDetail(`%s depends on column "%s"`, dependent, column.Name))
	}
}
