package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// PostgreSQL's limits on a table.
const (
	maxColumns    = 1600
	maxKeyColumns = 32
)

// CreateTable returns the schema of a new table and its description, which has
// no id yet. Whether the name is taken is for the catalog to say.
func (e *Env) CreateTable(s *parse.CreateTable) (_ *catalog.Schema, _ *catalog.Table, err error) {
	defer pgerr.Recover(&err)
	b := e.binder()
	schema := b.creationSchema(s.Table)
	table := &catalog.Table{Name: s.Table.Name}
	if len(s.Columns) > maxColumns {
		panic(pgerr.New(pgerr.TooManyColumns, "tables can have at most %d columns", maxColumns))
	}
	for i, def := range s.Columns {
		if columnIndex(table, def.Name) >= 0 {
			panic(pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, def.Name))
		}
		column := catalog.Column{ID: catalog.ColumnID(i + 1), Name: def.Name, Type: b.typeOf(def.Type), NotNull: def.NotNull}
		if column.Type.Kind == types.Unknown {
			panic(pgerr.New(pgerr.InvalidTableDefinition, `column "%s" has pseudo-type unknown`, def.Name))
		}
		column.Default = b.defaultText(&column, def)
		table.Columns = append(table.Columns, column)
	}
	for _, key := range s.Keys {
		setKey(table, key)
	}
	setOptions(table, s.Options)
	return schema, table, nil
}

func (b *binder) creationSchema(name parse.TableName) *catalog.Schema {
	for _, schemaName := range b.path(name) {
		if schema := b.Catalog.Schemas[schemaName]; schema != nil {
			return schema
		}
	}
	if name.Schema == "" {
		panic(errorAt(name, pgerr.InvalidSchemaName, "no schema has been selected to create in"))
	}
	panic(errorAt(name, pgerr.InvalidSchemaName, `schema "%s" does not exist`, name.Schema))
}

func setKey(table *catalog.Table, key parse.PrimaryKey) {
	if table.Key != nil {
		panic(errorAt(key, pgerr.InvalidTableDefinition, `multiple primary keys for table "%s" are not allowed`, table.Name))
	}
	table.Key = keyColumns(table, key.Columns, "key", "primary key constraint", key)
	table.KeyName = cmp.Or(key.Name, parse.Suffixed(table.Name, "_pkey"))
	table.SortKey = table.Key
	for _, id := range table.Key {
		table.Columns[table.Position(id)].NotNull = true
	}
}

// keyColumns resolves the columns of a key, which messages call by a short name and a long one.
func keyColumns(table *catalog.Table, names []parse.Ident, short, long string, at place) (ids []catalog.ColumnID) {
	if len(names) > maxKeyColumns {
		panic(pgerr.New(pgerr.TooManyColumns, "cannot use more than %d columns in a %s", maxKeyColumns, short))
	}
	for _, name := range names {
		i := columnIndex(table, name.Name)
		if i < 0 {
			panic(errorAt(at, pgerr.UndefinedColumn, `column "%s" named in %s does not exist`, name.Name, short))
		}
		if slices.Contains(ids, table.Columns[i].ID) {
			panic(errorAt(at, pgerr.DuplicateColumn, `column "%s" appears twice in %s`, name.Name, long))
		}
		ids = append(ids, table.Columns[i].ID)
	}
	return ids
}

func setOptions(table *catalog.Table, options []parse.Option) {
	seen := map[string]bool{}
	for _, o := range options {
		if seen[o.Name] {
			panic(errorAt(o, pgerr.InvalidParameterValue, `parameter "%s" specified more than once`, o.Name))
		}
		seen[o.Name] = true
		switch o.Name {
		case "sort_key":
			names, err := parse.Names(o.Value)
			if err != nil {
				panic(errorAt(o, pgerr.InvalidParameterValue, `invalid value for option "sort_key": %s`, o.Value).
					WithHint("List column names, with commas between them."))
			}
			table.SortKey = keyColumns(table, names, "sort key", "sort key", o)
		case "upsert":
			setUpsert(table, o)
		case "version_column", "tombstone_retention", "retention", "max_qps", "fillfactor", "autovacuum_enabled":
			panic(unsupported(o, "the table option "+o.Name))
		default:
			panic(errorAt(o, pgerr.InvalidParameterValue, `unrecognized parameter "%s"`, o.Name))
		}
	}
}

func setUpsert(table *catalog.Table, o parse.Option) {
	if table.Upsert = true; o.HasValue {
		value, err := types.Parse(o.Value, plan.Boolean, nil)
		if err != nil {
			panic(errorAt(o, pgerr.InvalidParameterValue, `invalid value for boolean option "upsert": %s`, o.Value))
		}
		table.Upsert = value.Bool()
	}
	if table.Upsert && table.Key == nil {
		panic(errorAt(o, pgerr.InvalidTableDefinition, `table "%s" needs a primary key for upsert`, table.Name).
			WithHint("Add PRIMARY KEY (...) with the columns that identify a row."))
	}
}
