package catalog

import (
	"cmp"
	"maps"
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
func (d *Database) Enums() []*Enum {
	var enums []*Enum
	for _, schema := range d.Schemas {
		enums = slices.AppendSeq(enums, maps.Values(schema.Enums))
	}
	slices.SortFunc(enums, func(a, b *Enum) int { return cmp.Compare(a.ID, b.ID) })
	return enums
}

// Enum returns the one with an id, or nil.
func (d *Database) Enum(id EnumID) *Enum {
	for _, schema := range d.Schemas {
		for _, e := range schema.Enums {
			if e.ID == id {
				return e
			}
		}
	}
	return nil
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
		delete(next.edit(d.Schema(old.Schema)).Enums, old.Name)
	} else {
		e.ID, next.lastID = EnumID(d.lastID+1), d.lastID+2
	}
	schema := next.edit(next.Schema(e.Schema))
	if t := schema.Tables[e.Name]; schema.Enums[e.Name] != nil || t != nil && t.Sequence == nil {
		return nil, duplicateType(e.Name)
	}
	schema.Enums[e.Name] = &e
	now := e.Type().Enum
	isOutdated := func(c Column) bool { return EnumOf(c.Type) == e.ID && c.Type.Enum != now }
	for _, old := range d.Relations() {
		if !slices.ContainsFunc(old.Columns, isOutdated) {
			continue
		}
		table := old.Clone()
		for i, c := range table.Columns {
			if isOutdated(c) {
				table.Columns[i].Type.Enum = now
			}
		}
		next.own(d, table.Schema).Tables[table.Name] = &table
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
