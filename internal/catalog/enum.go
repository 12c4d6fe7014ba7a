package catalog

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// EnumID identifies an enum type within its database. The next id is its array's.
type EnumID uint32

// Enum describes an enum type. It is stored as it is, and never changes in place.
type Enum struct {
	ID      EnumID   `json:"id"`
	Schema  SchemaID `json:"schema"`
	Name    string   `json:"name"`
	Labels  []string `json:"labels"`
	Comment string   `json:"comment,omitempty"`
	Access
}

// Type returns the type of its values.
func (e *Enum) Type() types.Type { return types.NewEnum(uint32(e.ID)+FirstOID, e.Name, e.Labels) }

// EnumOf returns the id of the enum that a type is, or is an array of, or else zero.
func EnumOf(t types.Type) EnumID {
	if t.Enum == nil {
		return 0
	}
	return EnumID(t.Enum.OID - FirstOID)
}

// Enums returns those of all schemas, in the order of their ids.
func (d *Database) Enums() []*Enum { return slices.Collect(d.enums.values()) }

// Enum returns the one with an id, or nil.
func (d *Database) Enum(id EnumID) *Enum { return d.enums.get(id) }

// enterEnum makes all that leads to e lead to entry, which is e or nil.
func (d *Database) enterEnum(e, entry *Enum) {
	schema := d.edit(e.Schema)
	d.enums, schema.enums = d.enums.with(e.ID, entry), schema.enums.with(e.Name, entry)
}

// Current returns a copy of some types, in which each enum has its present definition.
func (d *Database) Current(list []types.Type) []types.Type {
	list = slices.Clone(list)
	for i, t := range list {
		if t.Enum == nil {
			continue
		}
		if e := d.Enum(EnumOf(t)); e != nil {
			list[i].Enum = e.Type().Enum
		}
	}
	return list
}

// PutEnum returns d with an enum in place of the one that has its id, or, if it has
// none, with one more. The columns of that type follow.
func (d *Database) PutEnum(e Enum) (*Database, error) {
	next := d.next()
	if old := d.Enum(e.ID); old != nil {
		next.enterEnum(old, nil)
	} else {
		e.ID, next.lastID = EnumID(d.lastID+1), d.lastID+2
	}
	schema := next.Schema(e.Schema)
	if t := schema.Table(e.Name); schema.Enum(e.Name) != nil || t != nil && t.Sequence == nil {
		return nil, duplicateType(e.Name)
	}
	next.enterEnum(&e, &e)
	now := e.Type().Enum
	isOutdated := func(c Column) bool { return EnumOf(c.Type) == e.ID && c.Type.Enum != now }
	for old := range d.users.of(uint32(e.ID)) {
		if !slices.ContainsFunc(old.Columns, isOutdated) {
			continue
		}
		table := old.Clone()
		for i, c := range table.Columns {
			if isOutdated(c) {
				table.Columns[i].Type.Enum = now
			}
		}
		next.put(old, &table)
	}
	return next, nil
}

// checkEnumsLast refuses a column that a session's end would take from a permanent table.
func (d *Database) checkEnumsLast(table *Table) error {
	if !table.IsTable() || d.Schema(table.Schema).Temporary {
		return nil
	}
	isTemporary := func(o Object) bool {
		if o.Enum == 0 {
			return false
		}
		e := d.Enum(o.Enum)
		return e != nil && d.Schema(e.Schema).Temporary
	}
	for _, c := range table.Columns {
		if isTemporary(Object{Enum: EnumOf(c.Type)}) || c.Generated != "" && slices.ContainsFunc(c.Needs, isTemporary) {
			return pgerr.Unsupported("a temporary type in a permanent table")
		}
	}
	return nil
}

func duplicateType(name string) *pgerr.Error {
	return pgerr.New(pgerr.DuplicateObject, "type \"%s\" already exists", name)
}
