package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/terrace/terrace/internal/pgerr"
)

// DefaultSchema is the schema that a new database has.
const DefaultSchema = "public"

var lastVersion atomic.Uint64

// New returns the description of a new database.
func New() *Database {
	d := &Database{Version: lastVersion.Add(1), Schemas: map[string]*Schema{}}
	d.addSchema(DefaultSchema)
	return d
}

// CreateSchema returns d with one more, empty schema.
func (d *Database) CreateSchema(name string) (*Database, error) {
	if strings.HasPrefix(name, "pg_") {
		return nil, pgerr.New(pgerr.ReservedName, "unacceptable schema name \"%s\"", name).
			WithDetail("The prefix \"pg_\" is reserved for system schemas.")
	}
	if d.Schemas[name] != nil {
		return nil, pgerr.New(pgerr.DuplicateSchema, "schema \"%s\" already exists", name)
	}
	next := d.next()
	next.addSchema(name)
	return next, nil
}

// DropSchema returns d without a schema, which may have tables only if cascade
// is set.
func (d *Database) DropSchema(name string, cascade bool) (*Database, error) {
	schema := d.Schemas[name]
	if schema == nil {
		return nil, undefinedSchema(name)
	}
	if len(schema.Tables) > 0 && !cascade {
		var lines []string
		for _, table := range d.Tables() {
			if table.Schema == schema.ID {
				lines = append(lines, "table "+name+"."+table.Name+" depends on schema "+name)
			}
		}
		return nil, pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop schema %s because other objects depend on it", name).
			WithDetail("%s", strings.Join(lines, "\n")).
			WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	next := d.next()
	delete(next.Schemas, name)
	return next, nil
}

// CreateTable returns d with one more table, to which it gives its ids. That of
// a column is its position plus one, and Key and SortKey must say so already.
func (d *Database) CreateTable(schemaName string, table Table) (*Database, error) {
	schema := d.Schemas[schemaName]
	if schema == nil {
		return nil, undefinedSchema(schemaName)
	}
	if schema.Tables[table.Name] != nil {
		return nil, pgerr.New(pgerr.DuplicateTable, "relation \"%s\" already exists", table.Name)
	}
	next := d.next()
	next.lastID++
	table.ID, table.Schema, table.Columns = TableID(next.lastID), schema.ID, slices.Clone(table.Columns)
	for i := range table.Columns {
		table.Columns[i].ID = ColumnID(i + 1)
	}
	if !table.hasKeyColumns() {
		return nil, pgerr.Internal("a key of table %q names no column", table.Name)
	}
	next.edit(schema).Tables[table.Name] = &table
	return next, nil
}

// DropTable returns d without a table.
func (d *Database) DropTable(id TableID) (*Database, error) {
	if table := d.Table(id); table != nil {
		for _, schema := range d.Schemas {
			if schema.ID == table.Schema {
				next := d.next()
				delete(next.edit(schema).Tables, table.Name)
				return next, nil
			}
		}
	}
	return nil, pgerr.New(pgerr.UndefinedTable, "table with id %d does not exist", id)
}

// next returns a copy of d that shares its schemas.
func (d *Database) next() *Database {
	return &Database{Version: lastVersion.Add(1), Schemas: maps.Clone(d.Schemas), lastID: d.lastID}
}

func (d *Database) addSchema(name string) {
	d.lastID++
	d.Schemas[name] = &Schema{ID: SchemaID(d.lastID), Name: name, Tables: map[string]*Table{}}
}

// edit gives d its own copy of a schema.
func (d *Database) edit(schema *Schema) *Schema {
	own := *schema
	own.Tables = maps.Clone(schema.Tables)
	d.Schemas[own.Name] = &own
	return &own
}

func (t *Table) hasKeyColumns() bool {
	return !slices.ContainsFunc(slices.Concat(t.Key, t.SortKey), func(id ColumnID) bool { return t.Position(id) < 0 })
}

func undefinedSchema(name string) error {
	return pgerr.New(pgerr.InvalidSchemaName, "schema \"%s\" does not exist", name)
}
