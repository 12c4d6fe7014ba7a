package catalog

import "slices"

// Object is a table or a view or, if one more field is set, a part of it.
type Object struct {
	Table  TableID
	Column ColumnID
	Policy string
	// Key stands for the primary key.
	Key bool
}

// Dependency says that a view or a policy needs another object.
type Dependency struct{ Dependent, On Object }

// Dependents returns one dependency for each other view and policy that needs
// any of some objects, directly or not. Each comes before those that need it.
func (d *Database) Dependents(objects ...Object) (found []Dependency) {
	needers, gone := d.needers(), map[Object]bool{}
	for _, o := range objects {
		gone[o] = true
	}
	var visit func(Object)
	visit = func(on Object) {
		for _, o := range needers[on] {
			if !gone[o] && !gone[Object{Table: o.Table}] {
				gone[o], found = true, append(found, Dependency{Dependent: o, On: on})
				visit(o)
			}
		}
	}
	for _, o := range objects {
		visit(o)
	}
	return found
}

// needers returns, for each object, the views and policies that name it.
func (d *Database) needers() map[Object][]Object {
	needers := map[Object][]Object{}
	add := func(dependent Object, text *Definition) {
		for _, on := range text.needs() {
			needers[on] = append(needers[on], dependent)
		}
	}
	for _, t := range d.Relations() {
		if t.View != nil {
			add(Object{Table: t.ID}, &t.View.Query)
		}
		for _, p := range t.Policies {
			add(Object{Table: t.ID, Policy: p.Name}, p.Using)
			add(Object{Table: t.ID, Policy: p.Name}, p.Check)
		}
	}
	return needers
}

func (text *Definition) needs() (objects []Object) {
	if text == nil {
		return nil
	}
	for _, r := range text.References {
		objects = append(objects, Object{Table: r.Table})
		if r.Key {
			objects = append(objects, Object{Table: r.Table, Key: true})
		}
		for _, c := range r.Columns {
			if c.Read {
				objects = append(objects, Object{Table: r.Table, Column: c.ID})
			}
		}
	}
	return objects
}

// Drop returns d without some tables, views and policies, and without all that
// depends on them.
func (d *Database) Drop(objects ...Object) *Database {
	if len(objects) == 0 {
		return d
	}
	objects = slices.Clip(objects)
	for _, dependency := range d.Dependents(objects...) {
		objects = append(objects, dependency.Dependent)
	}
	next, tables := d.next(), d.tablesByID()
	for _, o := range objects {
		old := tables[o.Table]
		if old == nil {
			continue
		}
		schema := next.Schema(old.Schema)
		if schema == d.Schemas[schema.Name] {
			schema = next.edit(schema)
		}
		if o.Policy == "" {
			delete(schema.Tables, old.Name)
			delete(tables, old.ID)
			continue
		}
		table := old.Clone()
		table.Policies = slices.DeleteFunc(table.Policies, func(p Policy) bool { return p.Name == o.Policy })
		schema.Tables[table.Name], tables[table.ID] = &table, &table
	}
	return next
}

// Contents returns the tables and views of a schema, in the order of their ids.
func (s *Schema) Contents() []Object {
	objects := make([]Object, 0, len(s.Tables))
	for _, table := range s.Tables {
		objects = append(objects, Object{Table: table.ID})
	}
	slices.SortFunc(objects, func(a, b Object) int { return int(a.Table) - int(b.Table) })
	return objects
}
