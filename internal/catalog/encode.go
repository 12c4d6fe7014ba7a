package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

const formatVersion = 1

// changes is the stored form of a difference between two descriptions. It has
// types of its own, so that renaming a field of Table changes no file.
type changes struct {
	Format int    `json:"format"`
	LastID uint32 `json:"lastId"`
	// Schemas, Enums and Tables list only the new and the changed.
	Schemas        []storedSchema `json:"schemas,omitempty"`
	Enums          []*Enum        `json:"enums,omitempty"`
	Tables         []storedTable  `json:"tables,omitempty"`
	DroppedSchemas []SchemaID     `json:"droppedSchemas,omitempty"`
	DroppedEnums   []EnumID       `json:"droppedEnums,omitempty"`
	DroppedTables  []TableID      `json:"dropped,omitempty"`
	// Defaults and Subscriptions list all of theirs.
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
	c := changes{Format: formatVersion, LastID: d.lastID, Defaults: d.Defaults, Subscriptions: d.Subscriptions}
	for before, s := range old.schemas.changes(d.schemas) {
		if s == nil {
			c.DroppedSchemas = append(c.DroppedSchemas, before.ID)
		} else {
			c.Schemas = append(c.Schemas, storedSchema{ID: s.ID, Name: s.Name, Temporary: s.Temporary, Comment: s.Comment, Access: s.Access})
		}
	}
	for before, e := range old.enums.changes(d.enums) {
		if e == nil {
			c.DroppedEnums = append(c.DroppedEnums, before.ID)
		} else {
			c.Enums = append(c.Enums, e)
		}
	}
	for before, t := range old.relations.changes(d.relations) {
		if t == nil {
			c.DroppedTables = append(c.DroppedTables, before.ID)
		} else {
			c.Tables = append(c.Tables, storeTable(t))
		}
	}
	return json.Marshal(c)
}

// Apply returns d with encoded changes made.
func (d *Database) Apply(encoded []byte) (*Database, error) {
	var c changes
	// The fields of another format need not fit.
	switch err := json.Unmarshal(encoded, &c); {
	case c.Format != formatVersion && (c.Format != 0 || err == nil):
		return nil, pgerr.OtherFormat("the catalog", c.Format, formatVersion)
	case err != nil:
		return nil, fmt.Errorf("the catalog is damaged: %w", err)
	}
	if slices.Contains(c.Subscriptions, nil) || slices.Contains(c.Enums, nil) {
		return nil, errors.New("the catalog has an empty subscription or type")
	}
	next := d.next()
	next.Defaults, next.Subscriptions, next.lastID = c.Defaults, c.Subscriptions, c.LastID
	c.vacate(next)
	if err := c.enter(next); err != nil {
		return nil, err
	}
	return next, nil
}

// vacate removes all that is dropped or changed, so that its names are free for others.
func (c *changes) vacate(d *Database) {
	tables, enums := c.DroppedTables, c.DroppedEnums
	for i := range c.Tables {
		tables = append(tables, c.Tables[i].ID)
	}
	for _, e := range c.Enums {
		enums = append(enums, e.ID)
	}
	for _, id := range tables {
		d.put(d.Table(id), nil)
	}
	for _, id := range enums {
		if e := d.Enum(id); e != nil {
			d.enterEnum(e, nil)
		}
	}
}

func (c *changes) enter(d *Database) error {
	for _, id := range c.DroppedSchemas {
		if s := d.Schema(id); s != nil && (s.tables != nil || s.enums != nil) {
			return fmt.Errorf("the catalog drops schema %q, but not its contents", s.Name)
		}
		d.removeSchema(id)
	}
	for _, stored := range c.Schemas {
		s := *cmp.Or(d.Schema(stored.ID), &Schema{ID: stored.ID})
		s.Name, s.Temporary, s.Comment, s.Access = stored.Name, stored.Temporary, stored.Comment, stored.Access
		d.putSchema(&s)
	}
	for _, e := range c.Enums {
		if s := d.Schema(e.Schema); s == nil || s.Enum(e.Name) != nil || d.Enum(e.ID) != nil {
			return fmt.Errorf("the catalog has no place for type %q", e.Name)
		}
		d.enterEnum(e, e)
	}
	for _, stored := range c.Tables {
		if s := d.Schema(stored.Schema); s == nil || s.Table(stored.Name) != nil || d.Table(stored.ID) != nil {
			return fmt.Errorf("the catalog has no place for table %q", stored.Name)
		}
		table, err := stored.table(d)
		if err != nil {
			return err
		}
		d.put(nil, table)
	}
	return nil
}
