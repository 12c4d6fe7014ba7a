package catalog

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
)

// lookup finds a Database's objects by other ways than their names.
type lookup struct {
	schemas   *tree[SchemaID, *Schema]
	relations *tree[TableID, *Table]
	enums     *tree[EnumID, *Enum]
	counters  *tree[uint64, bool]
	// Users leads to the relations that need an object or a part of it, children to
	// those with a foreign key to a table, and sequences to those that belong to one.
	users, children, sequences links
}

// links gives some relations for the id of a relation or a type.
type links struct {
	from *tree[uint32, *tree[TableID, *Table]]
}

// set makes an id lead to a relation, or no longer if t is nil.
func (l *links) set(from uint32, to TableID, t *Table) {
	l.from = l.from.with(from, l.from.get(from).with(to, t))
}

// of yields the relations in the order of their ids.
func (l links) of(id uint32) iter.Seq[*Table] { return l.from.get(id).values() }

// put enters a relation everywhere, in place of old. Either may be nil. Like all that
// edits a Database, it is only for one that next has just returned.
func (d *Database) put(old, t *Table) {
	if old != nil {
		d.enter(old, nil)
	}
	if t != nil {
		d.enter(t, t)
	}
}

// enter makes all that leads to t lead to entry, which is t or nil.
func (d *Database) enter(t, entry *Table) {
	d.relations = d.relations.with(t.ID, entry)
	schema := d.edit(t.Schema)
	schema.tables = schema.tables.with(t.Name, entry)
	if len(t.Key) > 0 {
		schema.indexed = schema.indexed.with(t.KeyName, entry)
	}
	for i := range t.Indexes {
		schema.indexed = schema.indexed.with(t.Indexes[i].Name, entry)
	}
	t.eachNeed(func(_ Object, needs ...Object) {
		for _, on := range needs {
			d.users.set(on.ID(), t.ID, entry)
		}
	})
	for i := range t.ForeignKeys {
		d.children.set(uint32(t.ForeignKeys[i].Table), t.ID, entry)
	}
	if s := t.Sequence; s != nil {
		if d.counters = d.counters.with(s.Counter, entry != nil); s.OwnerTable != 0 {
			d.sequences.set(uint32(s.OwnerTable), t.ID, entry)
		}
	}
}

// putSchema enters a schema in place of any that has its id.
func (d *Database) putSchema(schema *Schema) {
	d.removeSchema(schema.ID)
	d.Schemas[schema.Name], d.schemas = schema, d.schemas.with(schema.ID, schema)
}

func (d *Database) removeSchema(id SchemaID) {
	// Among encoded changes, another may have taken the name already.
	if old := d.Schema(id); old != nil && d.Schemas[old.Name] == old {
		delete(d.Schemas, old.Name)
	}
	d.schemas = d.schemas.with(id, nil)
}

// edit gives d its own copy of a schema.
func (d *Database) edit(id SchemaID) *Schema {
	own := *d.Schema(id)
	d.putSchema(&own)
	return &own
}

// Schema returns the schema with an id, or nil.
func (d *Database) Schema(id SchemaID) *Schema { return d.schemas.get(id) }

// Table returns the relation with an id, or nil.
func (d *Database) Table(id TableID) *Table { return d.relations.get(id) }

// TableByOID returns the relation whose oid some text has in digits, or nil.
func (d *Database) TableByOID(digits string) *Table {
	oid, err := strconv.ParseUint(digits, 10, 32)
	if err != nil {
		return nil
	}
	return d.Table(TableID(oid - FirstOID))
}

// Relations returns those of all schemas, in the order of their ids.
func (d *Database) Relations() []*Table { return slices.Collect(d.relations.values()) }

// Tables returns the Relations that hold rows.
func (d *Database) Tables() []*Table {
	return slices.DeleteFunc(d.Relations(), func(t *Table) bool { return !t.IsTable() })
}

// ChangedTables yields, in the order of their ids, the tables that differ in next, as
// each description has them or else nil. It leaves out views and sequences. Where one
// description stems from the other, it takes time only for what has changed.
func (d *Database) ChangedTables(next *Database) iter.Seq2[*Table, *Table] {
	return func(yield func(before, after *Table) bool) {
		for before, after := range d.relations.changes(next.relations) {
			if cmp.Or(before, after).IsTable() && !yield(before, after) {
				return
			}
		}
	}
}

// Table returns the relation with a name, or nil.
func (s *Schema) Table(name string) *Table { return s.tables.get(name) }

// Relations yields its own in the order of their names.
func (s *Schema) Relations() iter.Seq[*Table] { return s.tables.values() }

// Enum returns the one with a name, or nil.
func (s *Schema) Enum(name string) *Enum { return s.enums.get(name) }

// Index returns the table that has an index, or a primary key, of some name, and
// the index's position there: -1 for the primary key. The table is nil if none has.
func (s *Schema) Index(name string) (*Table, int) {
	t := s.indexed.get(name)
	if t == nil {
		return nil, 0
	}
	return t, slices.IndexFunc(t.Indexes, func(x Index) bool { return x.Name == name })
}

// Has reports whether a table, an index or a primary key has a name.
func (s *Schema) Has(name string) bool { return s.Table(name) != nil || s.indexed.get(name) != nil }
