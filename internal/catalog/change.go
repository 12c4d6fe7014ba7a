package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// DefaultSchema is the schema that a new database has.
const DefaultSchema = "public"

var lastVersion atomic.Uint64

// New returns the description of a new database.
func New() *Database {
	d := &Database{Version: lastVersion.Add(1), Schemas: map[string]*Schema{}}
	d.addSchema(DefaultSchema, Access{Owner: DatabaseOwner, ACL: ACL{{Grantee: Public, Privileges: Usage}}})
	return d
}

// CreateSchema returns d with one more, empty schema.
func (d *Database) CreateSchema(name string, owner RoleID) (*Database, error) {
	if err := d.checkSchemaName(name); err != nil {
		return nil, err
	}
	next := d.next()
	next.addSchema(name, d.DefaultsFor(owner, "schema", 0).Access)
	return next, nil
}

func (d *Database) checkSchemaName(name string) error {
	if strings.HasPrefix(name, "pg_") {
		return pgerr.New(pgerr.ReservedName, "unacceptable schema name \"%s\"", name).
			WithDetail("The prefix \"pg_\" is reserved for system schemas.")
	}
	// The server's own schemas are in no catalog.
	if d.Schemas[name] != nil || name == "information_schema" || name == "terrace" {
		return pgerr.New(pgerr.DuplicateSchema, "schema \"%s\" already exists", name)
	}
	return nil
}

// RenameSchema returns d with another name for one of its schemas.
func (d *Database) RenameSchema(schema *Schema, name string) (*Database, error) {
	if err := d.checkSchemaName(name); err != nil {
		return nil, err
	}
	next, renamed := d.next(), *schema
	renamed.Name = name
	next.putSchema(&renamed)
	return next, nil
}

// SetSchemaComment returns d with another comment on one of its schemas.
func (d *Database) SetSchemaComment(schema *Schema, comment string) *Database {
	next := d.next()
	next.edit(schema.ID).Comment = comment
	return next
}

// CreateTemporarySchema returns d with a schema for one session's temporary
// tables, and its name.
func (d *Database) CreateTemporarySchema() (*Database, string) {
	next, name := d.next(), "pg_temp_"+strconv.FormatUint(uint64(d.lastID)+1, 10)
	// No other session sees the schema, and this one may change its role.
	next.addSchema(name, Access{ACL: ACL{{Grantee: Public, Privileges: SchemaPrivileges}}})
	next.Schemas[name].Temporary = true
	return next, name
}

// DropSchema returns d without a schema, its contents and all that depends on them.
func (d *Database) DropSchema(name string) (*Database, error) {
	schema := d.Schemas[name]
	if schema == nil {
		return nil, undefinedSchema(name)
	}
	next := d.Drop(schema.Contents()...).next()
	next.removeSchema(schema.ID)
	next.Defaults = slices.DeleteFunc(slices.Clone(d.Defaults), func(x Defaults) bool { return x.Schema == schema.ID })
	return next, nil
}

// ReserveID returns an id for a table that its parts must name before it is created.
func (d *Database) ReserveID() (*Database, TableID) {
	next := d.next()
	next.lastID++
	return next, TableID(next.lastID)
}

// CreateTable returns d with one more table, to which it gives its ids, unless it
// has a reserved one. That of a column is its position plus one, and Key and SortKey must say so already.
// The table gets its owner's default privileges.
func (d *Database) CreateTable(schemaName string, table Table) (*Database, error) {
	schema := d.Schemas[schemaName]
	if schema == nil {
		return nil, undefinedSchema(schemaName)
	}
	next := d.next()
	table = table.Clone()
	table.ID = cmp.Or(table.ID, TableID(d.lastID+1))
	next.lastID = max(d.lastID, uint32(table.ID))
	table.Schema, table.Access = schema.ID, d.tableAccess(&table, schema.ID)
	for i := range table.Columns {
		table.Columns[i].ID, table.Columns[i].Missing = ColumnID(i+1), types.Value{}
	}
	table.lastColumn = 0
	if err := next.add(&table); err != nil {
		return nil, err
	}
	return next, nil
}

// AlterTable returns d with table in place of the one that has its id. A new
// column has its id already, from NextColumnID. The table's sequences follow it
// to another schema or owner.
func (d *Database) AlterTable(table Table) (*Database, error) {
	old := d.Table(table.ID)
	if old == nil {
		return nil, undefinedTable(table.ID)
	}
	next := d.next()
	next.put(old, nil)
	table = table.Clone()
	table.lastColumn = old.NextColumnID() - 1
	if err := next.add(&table); err != nil {
		return nil, err
	}
	for _, owned := range d.SequencesOf(table.ID) {
		if owned.Schema == table.Schema && owned.Owner == table.Owner {
			continue
		}
		sequence := owned.Clone()
		sequence.Schema, sequence.Access = table.Schema, owned.OwnedBy(table.Owner)
		next.put(owned, nil)
		if err := next.add(&sequence); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// DropTable returns d without a table, and without all that depends on it.
func (d *Database) DropTable(id TableID) (*Database, error) {
	if d.Table(id) == nil {
		return nil, undefinedTable(id)
	}
	return d.Drop(Object{Table: id}), nil
}

func undefinedTable(id TableID) error {
	return pgerr.New(pgerr.UndefinedTable, "table with id %d does not exist", id)
}

// add adds a table, unless one of its names is taken. A primary key yields its
// name, as that is seldom the user's choice.
func (d *Database) add(table *Table) error {
	if err := d.checkEnumsLast(table); err != nil {
		return err
	}
	if !table.hasKeyColumns() {
		return pgerr.Internal("table %q refers to a column that it lacks", table.Name)
	}
	s, names := d.Schema(table.Schema), []string{table.Name}
	for _, index := range table.Indexes {
		names = append(names, index.Name)
	}
	for i, name := range names {
		if s.Has(name) || slices.Contains(names[:i], name) || i > 0 && len(table.Key) > 0 && name == table.KeyName {
			return pgerr.New(pgerr.DuplicateTable, "relation \"%s\" already exists", name)
		}
	}
	if s.Enum(table.Name) != nil {
		return duplicateType(table.Name).
			WithHint("A relation has an associated type of the same name, so you must use a name that doesn't conflict with any existing type.")
	}
	for n, wanted := 1, table.KeyName; len(table.Key) > 0 && s.Has(table.KeyName); n++ {
		table.KeyName = wanted + strconv.Itoa(n)
	}
	table.lastColumn = table.NextColumnID() - 1
	d.put(nil, table)
	return nil
}

// next returns a copy of d that shares its schemas.
func (d *Database) next() *Database {
	next := *d
	next.Version, next.Schemas = lastVersion.Add(1), make(map[string]*Schema, len(d.Schemas))
	maps.Copy(next.Schemas, d.Schemas)
	return &next
}

func (d *Database) addSchema(name string, access Access) {
	d.lastID++
	d.putSchema(&Schema{ID: SchemaID(d.lastID), Name: name, Access: access})
}

func (t *Table) hasKeyColumns() bool {
	ids := slices.Concat(t.Key, t.SortKey)
	for _, index := range t.Indexes {
		ids = append(ids, index.Columns...)
	}
	for _, k := range t.ForeignKeys {
		ids = append(ids, k.Columns...)
	}
	if t.VersionColumn != 0 {
		ids = append(ids, t.VersionColumn)
	}
	if t.Retention != 0 {
		ids = append(ids, t.RetentionColumn)
	}
	return !slices.ContainsFunc(ids, func(id ColumnID) bool { return t.Position(id) < 0 })
}

func undefinedSchema(name string) error {
	return pgerr.New(pgerr.InvalidSchemaName, "schema \"%s\" does not exist", name)
}
