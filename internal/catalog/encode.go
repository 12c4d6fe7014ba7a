package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

const formatVersion = 1

// changes is the stored form of a difference between two descriptions. It has
// types of its own, so that renaming a field of Table changes no file.
type changes struct {
	Format int    `json:"format"`
	LastID uint32 `json:"lastId"`
	// Schemas lists all of them; Tables only the new and the changed.
	Schemas []storedSchema `json:"schemas"`
	Tables  []storedTable  `json:"tables,omitempty"`
	Dropped []TableID      `json:"dropped,omitempty"`
	// Enums, Defaults and Subscriptions list all of theirs.
	Enums         []*Enum         `json:"enums,omitempty"`
	Defaults      []Defaults      `json:"defaults,omitempty"`
	Subscriptions []*Subscription `json:"subscriptions,omitempty"`
}

type storedSchema struct {
	ID        SchemaID `json:"id"`
	Name      string   `json:"name"`
	Temporary bool     `json:"temporary,omitempty"`
	Comment   string   `json:"comment,omitempty"`
	Access
}

// EncodeChanges returns what Apply needs to turn old into d.
func (d *Database) EncodeChanges(old *Database) ([]byte, error) {
	c := changes{Format: formatVersion, LastID: d.lastID, Enums: d.Enums(), Defaults: d.Defaults, Subscriptions: d.Subscriptions}
	for _, schema := range d.Schemas {
		c.Schemas = append(c.Schemas, storedSchema{
			ID: schema.ID, Name: schema.Name, Temporary: schema.Temporary, Comment: schema.Comment, Access: schema.Access,
		})
	}
	slices.SortFunc(c.Schemas, func(a, b storedSchema) int { return cmp.Compare(a.ID, b.ID) })
	before := old.tablesByID()
	for _, table := range d.Relations() {
		if before[table.ID] != table {
			c.Tables = append(c.Tables, storeTable(table))
		}
		delete(before, table.ID)
	}
	for id := range before {
		c.Dropped = append(c.Dropped, id)
	}
	slices.Sort(c.Dropped)
	return json.Marshal(c)
}

// Apply returns d with encoded changes made.
func (d *Database) Apply(encoded []byte) (*Database, error) {
	var c changes
	if err := json.Unmarshal(encoded, &c); err != nil {
		return nil, fmt.Errorf("the catalog is damaged: %w", err)
	}
	if c.Format != formatVersion {
		return nil, fmt.Errorf("the catalog has format %d, and this release reads only format %d", c.Format, formatVersion)
	}
	if slices.Contains(c.Subscriptions, nil) {
		return nil, errors.New("the catalog has an empty subscription")
	}
	next := &Database{Version: lastVersion.Add(1), Schemas: map[string]*Schema{}, Defaults: c.Defaults, Subscriptions: c.Subscriptions, lastID: c.LastID}
	schemas := map[SchemaID]*Schema{}
	for _, s := range c.Schemas {
		schemas[s.ID] = &Schema{
			ID: s.ID, Name: s.Name, Temporary: s.Temporary, Comment: s.Comment, Access: s.Access,
			Tables: map[string]*Table{}, Enums: map[string]*Enum{},
		}
		next.Schemas[s.Name] = schemas[s.ID]
	}
	for _, e := range c.Enums {
		if e == nil || schemas[e.Schema] == nil {
			return nil, errors.New("the catalog has no schema for a type")
		}
		schemas[e.Schema].Enums[e.Name] = e
	}
	tables := d.tablesByID()
	for _, id := range c.Dropped {
		delete(tables, id)
	}
	for _, stored := range c.Tables {
		table, err := stored.table(next)
		if err != nil {
			return nil, err
		}
		tables[table.ID] = table
	}
	for _, table := range tables {
		schema := schemas[table.Schema]
		if schema == nil {
			return nil, fmt.Errorf("the catalog has no schema for table %q", table.Name)
		}
		schema.Tables[table.Name] = table
	}
	return next, nil
}

// tablesByID returns a map that the caller may change.
func (d *Database) tablesByID() map[TableID]*Table { return maps.Clone(d.indexed().relations) }
