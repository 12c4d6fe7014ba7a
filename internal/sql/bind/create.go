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
	b      *binder
	schema *catalog.Schema
	table  *catalog.Table
	isNew  bool
	// row serves all expressions over the same columns.
	row *rangeVar
}

// adopt goes on from a catalog in which something beside the table has changed.
func (d *definition) adopt(next *catalog.Database, err error) {
	check(nowhere, err)
	d.b.Catalog, d.schema = next, next.Schema(d.schema.ID)
}

// CreateTableAs returns the schema of a new table, its description, and the query, if
// there is one, that yields its rows. Catalog is then the one to create it in: that has
// its sequences and its schema, which may be a new Temporary. Whether the name is taken
// is for the catalog to say.
func (e *Env) CreateTableAs(s *parse.CreateTable) (_ *catalog.Schema, _ *catalog.Table, rows *plan.Query, err error) {
	defer pgerr.Recover(&err)
	d := definition{b: e.binder(), schema: e.madeSchema(s.Table, s.Temporary), isNew: true}
	d.table = &catalog.Table{Name: s.Table.Name, Schema: d.schema.ID, Unlogged: s.Unlogged, Access: e.newOwner()}
	if s.OnCommit != "" && !d.schema.Temporary {
		panic(pgerr.New(pgerr.InvalidTableDefinition, "ON COMMIT can only be used on temporary tables"))
	}
	if s.As != nil {
		rows = d.columnsOf(s.As)
	}
	if s.IfNotExists && d.schema.Has(d.table.Name) {
		return d.schema, d.table, rows, nil
	}
	e.Catalog, d.table.ID = e.Catalog.ReserveID()
	d.defineColumns(s.Columns, s.Constraints)
	d.setOptions(s.Options)
	return d.schema, d.table, rows, nil
}

// defineColumns adds all columns before anything that may name one.
func (d *definition) defineColumns(columns []parse.ColumnDef, constraints []parse.Constraint) {
	var likenesses []*likeness
	for _, column := range columns {
		if column.Like != nil {
			likenesses = append(likenesses, d.copyColumns(column.Like))
		} else {
			d.defineColumn(column)
		}
	}
	d.addGenerated(columns)
	d.addConstraints(constraints)
	for _, l := range likenesses {
		l.copyConstraints()
	}
	d.addForeignKeys(constraints)
}

// madeSchema is creationSchema, and makes that of the temporary tables if need be.
func (e *Env) madeSchema(name parse.TableName, temporary bool) *catalog.Schema {
	if schema := e.creationSchema(name, temporary); schema.Name != "" {
		return schema
	}
	e.Catalog, e.Temporary = e.Catalog.CreateTemporarySchema()
	return e.Catalog.Schemas[e.Temporary]
}

// creationSchema returns one with no name for a temporary schema that is yet to be made.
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
	r := d.b.settled(d.b.query(nil, as.Query))
	if len(as.Columns) > len(r.fields) {
		panic(pgerr.New(pgerr.SyntaxError, "too many column names were specified"))
	}
	r.fields = renamed(r.fields, as.Columns)
	for _, f := range r.fields {
		d.addColumn(f.name, f.expr.Type())
	}
	return d.b.finish(r)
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

// defineColumn adds a column, but not its generation, nor, to an old table, its default.
func (d *definition) defineColumn(def parse.ColumnDef) *catalog.Column {
	integer, serial := serials[def.Type.Name]
	switch {
	case !serial:
	case def.Type.Array:
		panic(errorAt(def.Type, pgerr.FeatureNotSupported, "array of serial is not implemented"))
	case def.Default != nil || def.Identity != nil || def.Generated != nil:
		panic(pgerr.New(pgerr.SyntaxError, `multiple default values specified for column "%s" of table "%s"`, def.Name, d.table.Name))
	default:
		def.Type.Name, def.NotNull = integer, true
	}
	column := d.addColumn(def.Name, d.b.typeOf(def.Type))
	switch column.NotNull = def.NotNull; {
	case serial:
		d.makeSerial(column)
	case def.Identity != nil:
		d.makeIdentity(column, def.Identity)
	case d.isNew:
		d.b.setDefault(column, def.Default)
	}
	return column
}
