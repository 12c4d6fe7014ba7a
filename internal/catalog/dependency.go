package catalog

import (
	"cmp"
	"maps"
	"slices"
)

// Object is an enum type, or a relation or, if more is set, a part of that.
type Object struct {
	Enum   EnumID   `json:"enum,omitempty"`
	Table  TableID  `json:"table,omitempty"`
	Column ColumnID `json:"-"`
	// Default stands for the Column's default, and Key for the primary key.
	Default, Key                     bool   `json:"-"`
	Policy, Index, Check, ForeignKey string `json:"-"`
}

// IsRelation reports whether the object is a whole relation.
func (o Object) IsRelation() bool { return o == Object{Table: o.Table} }

// ID returns that of the relation or the type. The two draw on one range of ids.
func (o Object) ID() uint32 { return uint32(o.Table) + uint32(o.Enum) }

// Dependency says that one object needs another.
type Dependency struct{ Dependent, On Object }

// Dependents returns one dependency for each other object that needs any of some,
// directly or not. Each comes before those that need it. It leaves out what merely
// belongs to them, such as a column's sequence.
func (d *Database) Dependents(objects ...Object) (found []Dependency) {
	needers, gone := map[uint32]map[Object][]Object{}, map[Object]bool{}
	take := func(objects ...Object) []Object {
		objects = d.withSequences(objects)
		for _, o := range objects {
			gone[o] = true
		}
		return objects
	}
	var visit func([]Object)
	visit = func(objects []Object) {
		for _, on := range objects {
			if needers[on.ID()] == nil {
				needers[on.ID()] = d.needers(on.ID())
			}
			for _, o := range needers[on.ID()][on] {
				if !gone[o] && !gone[Object{Table: o.Table}] && !d.goesWithColumn(o, gone) {
					found = append(found, Dependency{Dependent: o, On: on})
					visit(take(o))
				}
			}
		}
	}
	visit(take(objects...))
	return found
}

// withSequences adds to some objects the sequences that belong to them.
func (d *Database) withSequences(objects []Object) []Object {
	all := slices.Clip(objects)
	for _, o := range objects {
		for _, t := range d.SequencesOf(o.Table) {
			if o.IsRelation() || o == (Object{Table: o.Table, Column: t.Sequence.OwnerColumn}) {
				all = append(all, Object{Table: t.ID})
			}
		}
	}
	return all
}

// goesWithColumn reports whether a part of a table belongs to a column that is gone.
func (d *Database) goesWithColumn(o Object, gone map[Object]bool) bool {
	t, columns := d.Table(o.Table), []ColumnID{o.Column}
	switch {
	case o.ForeignKey != "":
		columns = t.ForeignKeys[t.ForeignKey(o.ForeignKey)].Columns
	case o.Check != "":
		columns = t.Checks[slices.IndexFunc(t.Checks, func(c Check) bool { return c.Name == o.Check })].Columns
	case o.Index != "":
		columns = t.Indexes[slices.IndexFunc(t.Indexes, func(x Index) bool { return x.Name == o.Index })].Reads
	}
	return slices.ContainsFunc(columns, func(id ColumnID) bool { return gone[Object{Table: o.Table, Column: id}] })
}

// needers returns, for a relation or a type and for each of its parts, the objects that name it.
func (d *Database) needers(id uint32) map[Object][]Object {
	needers := map[Object][]Object{}
	add := func(dependent Object, needs ...Object) {
		for _, on := range needs {
			if on.ID() == id {
				needers[on] = append(needers[on], dependent)
			}
		}
	}
	for t := range d.users.of(id) {
		t.eachNeed(add)
		for _, k := range t.ForeignKeys {
			unique, _ := d.Table(k.Table).UniqueOn(k.Referenced)
			add(Object{Table: t.ID, ForeignKey: k.Name}, unique)
		}
	}
	return needers
}

// eachNeed tells add what the relation and its parts name. A foreign key also needs a
// unique key, which only the other table can tell.
func (t *Table) eachNeed(add func(dependent Object, needs ...Object)) {
	t.addColumnNeeds(add)
	if t.View != nil {
		add(Object{Table: t.ID}, t.View.Query.needs()...)
	}
	for _, p := range t.Policies {
		add(Object{Table: t.ID, Policy: p.Name}, append(p.Using.needs(), p.Check.needs()...)...)
	}
	for _, c := range t.Checks {
		add(Object{Table: t.ID, Check: c.Name}, c.Needs...)
	}
	for _, x := range t.Indexes {
		add(Object{Table: t.ID, Index: x.Name}, x.Needs...)
	}
	for _, k := range t.ForeignKeys {
		add(Object{Table: t.ID, ForeignKey: k.Name}, append(columnsOf(k.Table, k.Referenced), Object{Table: k.Table})...)
	}
}

func (t *Table) addColumnNeeds(add func(dependent Object, needs ...Object)) {
	for _, c := range t.Columns {
		column := Object{Table: t.ID, Column: c.ID}
		if t.View != nil {
			column.Column = 0
		}
		if id := EnumOf(c.Type); id != 0 {
			add(column, Object{Enum: id})
		}
		column.Default = c.Generated == ""
		add(column, append(columnsOf(t.ID, c.Reads), c.Needs...)...)
	}
}

func columnsOf(table TableID, ids []ColumnID) (objects []Object) {
	for _, id := range ids {
		objects = append(objects, Object{Table: table, Column: id})
	}
	return objects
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
	return slices.AppendSeq(objects, maps.Values(text.Named))
}

// Contents returns the relations and types of a schema, in the order of their ids,
// but for the sequences that belong to a column.
func (s *Schema) Contents() []Object {
	var objects []Object
	for table := range s.Relations() {
		if table.Sequence == nil || table.Sequence.OwnerTable == 0 {
			objects = append(objects, Object{Table: table.ID})
		}
	}
	for e := range s.enums.values() {
		objects = append(objects, Object{Enum: e.ID})
	}
	slices.SortFunc(objects, func(a, b Object) int { return cmp.Compare(a.ID(), b.ID()) })
	return objects
}
