package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
)

func (d *definition) addForeignKeys(constraints []parse.Constraint) {
	defer amendError(withoutPlace)
	for _, c := range constraints {
		if c.References != nil {
			d.addForeignKey(c)
		}
	}
}

func (d *definition) addForeignKey(c parse.Constraint) {
	r, parent := c.References, d.referencedTable(c.References.Table)
	k := catalog.ForeignKey{
		Name: c.Name, Columns: foreignKeyColumns(d.table, c.Columns), Table: parent.ID, Full: r.Full,
		OnUpdate: catalog.Actions[r.OnUpdate], OnDelete: catalog.Actions[r.OnDelete], Nulled: foreignKeyColumns(d.table, r.Nulled),
		Deferrable: c.Deferrable, Deferred: c.Deferred, NotValid: c.NotEnforced || c.NotValid && !d.isNew, NotEnforced: c.NotEnforced,
	}
	if k.Name == "" {
		k.Name = d.derivedName(k.Columns, "fkey", d.hasConstraint)
	}
	d.checkConstraintName(k.Name)
	if i := slices.IndexFunc(k.Nulled, func(id catalog.ColumnID) bool { return !slices.Contains(k.Columns, id) }); i >= 0 {
		panic(pgerr.New(pgerr.InvalidColumnReference, `column "%s" referenced in ON DELETE SET action must be part of foreign key`, r.Nulled[i].Name))
	}
	if k.Referenced = d.referencedColumns(parent, r.Columns); len(k.Referenced) != len(k.Columns) {
		panic(pgerr.New(pgerr.InvalidForeignKey, "number of referencing and referenced columns for foreign key disagree"))
	}
	checkKeyTypes(catalog.Referrer{Child: d.table, ForeignKey: &k}, parent)
	d.checkActions(&k)
	d.table.ForeignKeys = append(d.table.ForeignKeys, k)
	d.touch(parent.ID)
}

// touch gives another table a new description, so that its writers wait, and bind again.
func (d *definition) touch(id catalog.TableID) {
	if id != d.table.ID {
		d.adopt(d.b.Catalog.AlterTable(d.b.Catalog.Table(id).Clone()))
	}
}

func (d *definition) referencedTable(name parse.TableName) *catalog.Table {
	if d.isNew && name.Name == d.table.Name && (name.Schema == "" || d.b.schema(name.Schema) == d.schema) {
		return d.table
	}
	schema, parent := d.b.definedTable(name)
	switch {
	case !parent.IsTable():
		panic(pgerr.New(pgerr.WrongObjectType, `referenced relation "%s" is not a table`, parent.Name))
	case parent.ID == d.table.ID:
		return d.table
	case d.schema.Temporary && !schema.Temporary:
		panic(pgerr.New(pgerr.InvalidTableDefinition, "constraints on temporary tables may reference only temporary tables"))
	case schema.Temporary && !d.schema.Temporary:
		panic(pgerr.New(pgerr.InvalidTableDefinition, "constraints on permanent tables may reference only permanent tables"))
	}
	return parent
}

func foreignKeyColumns(table *catalog.Table, names []parse.Ident) (ids []catalog.ColumnID) {
	if len(names) > maxKeyColumns {
		panic(pgerr.New(pgerr.TooManyColumns, "cannot have more than %d keys in a foreign key", maxKeyColumns))
	}
	for _, name := range names {
		i := columnIndex(table, name.Name)
		if i < 0 {
			panic(pgerr.New(pgerr.UndefinedColumn, `column "%s" referenced in foreign key constraint does not exist`, name.Name))
		}
		ids = append(ids, table.Columns[i].ID)
	}
	return ids
}

func (d *definition) referencedColumns(parent *catalog.Table, names []parse.Ident) []catalog.ColumnID {
	ids := foreignKeyColumns(parent, names)
	if names == nil {
		ids = parent.Key
	}
	switch _, unique := parent.UniqueOn(ids); {
	case len(ids) == 0:
		panic(pgerr.New(pgerr.UndefinedObject, `there is no primary key for referenced table "%s"`, parent.Name))
	case len(asSet(ids)) < len(ids):
		panic(pgerr.New(pgerr.InvalidForeignKey, "foreign key referenced-columns list must not contain duplicates"))
	case !unique:
		panic(pgerr.New(pgerr.InvalidForeignKey, `there is no unique constraint matching given keys for referenced table "%s"`, parent.Name))
	}
	for _, id := range ids {
		if d.b.Role != nil && !d.b.Role.CanColumn(parent, &parent.Columns[parent.Position(id)], catalog.References) {
			panic(pgerr.New(pgerr.InsufficientPrivilege, "permission denied for table %s", parent.Name))
		}
	}
	return ids
}

// checkKeyTypes requires columns whose values are equal just if they are held alike.
func checkKeyTypes(r catalog.Referrer, parent *catalog.Table) {
	for i, id := range r.Columns {
		own, other := r.Child.Columns[r.Child.Position(id)], parent.Columns[parent.Position(r.Referenced[i])]
		from, to := own.Type.Plain(), other.Type.Plain()
		alike := from == to || from.Kind.IsInteger() && to.Kind.IsInteger() || from.Kind.IsString() && to.Kind.IsString()
		if alike && !own.Type.HoldsPadding() {
			continue
		}
		if _, converts := function.Cast(from, to, function.Implicit); converts {
			panic(pgerr.Unsupported("a foreign key from " + from.String() + " to " + to.String()))
		}
		panic(pgerr.New(pgerr.DatatypeMismatch, `foreign key constraint "%s" cannot be implemented`, r.Name).
			WithDetail(`Key columns "%s" of the referencing table and "%s" of the referenced table are of incompatible types: %s and %s.`,
				own.Name, other.Name, from, to))
	}
}

// checkActions keeps a foreign key from setting a generated column.
func (d *definition) checkActions(k *catalog.ForeignKey) {
	var event string
	switch {
	case !slices.ContainsFunc(k.Columns, func(id catalog.ColumnID) bool { return isGenerated(d.table.Columns[d.table.Position(id)]) }):
		return
	case k.OnUpdate != catalog.NoAction && k.OnUpdate != catalog.Restrict:
		event = "UPDATE"
	case k.OnDelete == catalog.SetNull || k.OnDelete == catalog.SetDefault:
		event = "DELETE"
	default:
		return
	}
	panic(pgerr.New(pgerr.SyntaxError, "invalid ON %s action for foreign key constraint containing generated column", event))
}

// planValidations covers each foreign key that is newly valid, or has new values on either side.
func (a *alteration) planValidations() {
	changes := func(ids []catalog.ColumnID) bool {
		return slices.ContainsFunc(ids, func(id catalog.ColumnID) bool { return a.values[id] != nil })
	}
	validate := func(r catalog.Referrer, parent *catalog.Table) {
		if checkKeyTypes(r, parent); !r.NotValid {
			a.result.Validations = append(a.result.Validations, Validation{Table: r.Child.ID, ForeignKey: r.Name, Hidden: a.b.isHidden(r.Child)})
		}
	}
	for _, k := range a.table.ForeignKeys {
		parent := a.b.Catalog.Table(k.Table)
		if k.Table == a.table.ID {
			parent = a.table
		}
		held := slices.ContainsFunc(a.old.table.ForeignKeys, func(old catalog.ForeignKey) bool {
			return !old.NotValid && old.Table == k.Table && old.Full == k.Full && slices.Equal(old.Columns, k.Columns) && slices.Equal(old.Referenced, k.Referenced)
		})
		if !held || changes(k.Columns) || parent == a.table && changes(k.Referenced) {
			validate(catalog.Referrer{Child: a.table, ForeignKey: &k}, parent)
		}
	}
	for _, r := range a.b.Catalog.Referrers(a.table.ID) {
		if r.Child.ID != a.table.ID && changes(r.Referenced) {
			a.touch(r.Child.ID)
			validate(r, a.table)
		}
	}
}

// DeferrableKeys returns the foreign keys that a SET CONSTRAINTS names, or nil for all.
func (e *Env) DeferrableKeys(s *parse.SetConstraints) (keys []catalog.Object, err error) {
	defer pgerr.Recover(&err)
	if s.Names != nil {
		keys = []catalog.Object{}
	}
	for _, name := range s.Names {
		for _, table := range e.constrainedBy(name) {
			if i := table.ForeignKey(name.Name); i >= 0 && table.ForeignKeys[i].Deferrable {
				keys = append(keys, catalog.Object{Table: table.ID, ForeignKey: name.Name})
			} else if s.Deferred {
				return nil, pgerr.New(pgerr.WrongObjectType, `constraint "%s" is not deferrable`, name.Name)
			}
		}
	}
	return keys, nil
}

// constrainedBy returns the tables of the first schema that has constraints with a name.
func (e *Env) constrainedBy(name parse.TableName) (tables []*catalog.Table) {
	for schema := range e.searchedSchemas(name) {
		for table := range schema.Relations() {
			if hasConstraint(table, name.Name) {
				tables = append(tables, table)
			}
		}
		if tables != nil {
			return tables
		}
	}
	panic(pgerr.New(pgerr.UndefinedObject, `constraint "%s" does not exist`, name.Name))
}
