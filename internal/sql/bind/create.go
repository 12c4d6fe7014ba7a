package bind

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// maxColumns is PostgreSQL's limit on a table.
const maxColumns = 1600

// definition is a table's description while a statement makes or changes it.
type definition struct {
	*binder
	schema *catalog.Schema
	table  *catalog.Table
}

// CreateTableAs returns the schema of a new table, its description, which has no
// id yet, and the query, if there is one, that yields its rows. Whether the name
// is taken is for the catalog to say. A temporary schema with no name has yet to
// be made.
func (e *Env) CreateTableAs(s *parse.CreateTable) (_ *catalog.Schema, _ *catalog.Table, rows *plan.Query, err error) {
	defer pgerr.Recover(&err)
	d := definition{binder: e.binder(), schema: e.creationSchema(s.Table, s.Temporary), table: &catalog.Table{Name: s.Table.Name, Access: e.newOwner()}}
	if s.OnCommit != "" && !d.schema.Temporary {
		panic(pgerr.New(pgerr.InvalidTableDefinition, "ON COMMIT can only be used on temporary tables"))
	}
	if s.As != nil {
		rows = d.columnsOf(s.As)
	}
	if s.IfNotExists && d.schema.Has(d.table.Name) {
		return d.schema, d.table, rows, nil
	}
	for _, column := range s.Columns {
		d.setDefault(d.defineColumn(column), column.Default)
	}
	d.addConstraints(s.Constraints)
	d.setOptions(s.Options)
	return d.schema, d.table, rows, nil
}

func (e *Env) creationSchema(name parse.TableName, temporary bool) *catalog.Schema {
	path := e.path(name)
	if temporary && name.Schema == "" {
		path = []string{temporaryAlias}
	}
	for _, schemaName := range path {
		switch schema := e.schema(schemaName); {
		case schema == nil && schemaName == temporaryAlias:
			return &catalog.Schema{Temporary: true}
		case schema == nil, name.Schema == "" && !e.may(schema, catalog.Usage):
		case temporary && !schema.Temporary:
			panic(errorAt(name, pgerr.InvalidTableDefinition, "cannot create temporary relation in non-temporary schema"))
		default:
			e.checkSchema(schema, catalog.Create, name)
			return schema
		}
	}
	if name.Schema == "" {
		panic(errorAt(name, pgerr.InvalidSchemaName, "no schema has been selected to create in"))
	}
	panic(undefinedSchema(name.Schema).At(name.Offset()))
}

func undefinedSchema(name string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidSchemaName, `schema "%s" does not exist`, name)
}

func (d *definition) columnsOf(as *parse.TableAs) *plan.Query {
	r := d.settled(d.query(nil, as.Query))
	if len(as.Columns) > len(r.fields) {
		panic(pgerr.New(pgerr.SyntaxError, "too many column names were specified"))
	}
	r.fields = renamed(r.fields, as.Columns)
	for _, f := range r.fields {
		d.addColumn(f.name, f.expr.Type())
	}
	return d.finish(r)
}

// addColumn's result is valid until the next call.
func (d *definition) addColumn(name string, t types.Type) *catalog.Column {
	switch {
	case len(d.table.Columns) == maxColumns:
		panic(pgerr.New(pgerr.TooManyColumns, "tables can have at most %d columns", maxColumns))
	case columnIndex(d.table, name) >= 0:
		panic(pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, name))
	}
	if d.table.View == nil || t.Kind.Elem() != types.Record {
		checkColumnType(name, t)
	}
	d.table.Columns = append(d.table.Columns, catalog.Column{ID: d.table.NextColumnID(), Name: name, Type: t})
	return &d.table.Columns[len(d.table.Columns)-1]
}

func checkColumnType(name string, t types.Type) {
	if t.Kind == types.Unknown || t.Kind == types.Void || t.Kind.Elem() == types.Record {
		panic(pgerr.New(pgerr.InvalidTableDefinition, `column "%s" has pseudo-type %s`, name, t))
	}
}

// serials holds the types that stand for an identity column.
var serials = map[string]string{
	"smallserial": "int2", "serial2": "int2", "serial": "int4", "serial4": "int4", "bigserial": "int8", "serial8": "int8",
}

// defineColumn adds a column, but not its default.
func (d *definition) defineColumn(def parse.ColumnDef) *catalog.Column {
	if integer, ok := serials[def.Type.Name]; ok {
		if def.Default != nil || def.Identity != nil {
			panic(pgerr.New(pgerr.SyntaxError, `multiple default values specified for column "%s" of table "%s"`, def.Name, d.table.Name))
		}
		def.Type.Name, def.Identity, def.NotNull = integer, &parse.Identity{}, true
	}
	column := d.addColumn(def.Name, d.typeOf(def.Type))
	column.NotNull = def.NotNull
	if def.Identity != nil {
		addIdentity(column, def.Identity)
	}
	return column
}
