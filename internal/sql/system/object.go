package system

import (
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

type oid = uint32

// The oids that PostgreSQL fixes, and that of the schema terrace.
const (
	superuserOID     = 10
	databaseOwnerOID = 6171
	publicSchemaOID  = 2200
	// From firstViewOID on, PostgreSQL's own relations are views.
	firstViewOID = 12000
	terraceOID   = 16000
)

// namespace is a schema.
type namespace struct {
	oid           oid
	name, comment string
	temporary     bool
	catalog.Access
	classes map[string]*class
}

// The server's own schemas.
var (
	pgCatalog         = ownSchema(11, parse.SystemSchema)
	informationSchema = ownSchema(13328, parse.InformationSchema)
	terraceSchema     = ownSchema(terraceOID, "terrace")
	ownSchemas        = []*namespace{pgCatalog, informationSchema, terraceSchema}
)

func ownSchema(id oid, name string) *namespace {
	return &namespace{oid: id, name: name, Access: ownAccess(catalog.Usage), classes: map[string]*class{}}
}

// ownAccess is that of an object of the server's, on which all have a privilege.
func ownAccess(p catalog.Privilege) catalog.Access {
	return catalog.Access{Owner: tenant.SuperuserID, ACL: catalog.ACL{{Grantee: catalog.Public, Privileges: p}}}
}

// The kinds of class, as pg_class spells them. Several together are a set.
const (
	tableKind    = "r"
	viewKind     = "v"
	sequenceKind = "S"
	indexKind    = "i"
	anyKind      = tableKind + viewKind + sequenceKind + indexKind
)

// class is what has a row in pg_class.
type class struct {
	oid                 oid
	name, kind, comment string
	schema              *namespace
	// table is, for an index, the one that it is on.
	table       *catalog.Table
	indexes     []*class
	constraints []*constraint
	// hasTriggers is set at both ends of a foreign key, as clients look for those only then.
	hasTriggers bool
	// index is set for an index, and constraint if it is that of one.
	index      *catalog.Index
	constraint *constraint
}

func (c *class) isPrimary() bool { return c.constraint != nil && c.constraint.kind == primaryKey }

func (c *class) isOwn() bool { return c.oid < catalog.FirstOID }

// column returns the one that clients know by a number, or nil.
func (c *class) column(number int64) *catalog.Column {
	columns := c.columns()
	if i := slices.IndexFunc(columns, func(x catalog.Column) bool { return int64(x.ID) == number }); i >= 0 {
		return &columns[i]
	}
	return nil
}

// columns returns them with their numbers for ids.
func (c *class) columns() (columns []catalog.Column) {
	if c.kind != indexKind {
		return c.table.Columns
	}
	for i, id := range c.indexed() {
		column := catalog.Column{ID: catalog.ColumnID(i + 1), Name: "expr", Type: types.Of(types.Text)}
		if at := c.table.Position(id); at >= 0 {
			column.Name, column.Type = c.table.Columns[at].Name, c.table.Columns[at].Type
		}
		columns = append(columns, column)
	}
	return columns
}

// indexed returns an index's keys, with zero for an expression, and then the columns
// that it includes.
func (c *class) indexed() (ids []catalog.ColumnID) {
	for _, key := range c.index.Written() {
		ids = append(ids, key.Column)
	}
	return append(ids, c.index.Include...)
}

// The kinds of constraint, as pg_constraint spells them.
const (
	primaryKey = "p"
	uniqueKey  = "u"
	foreignKey = "f"
	check      = "c"
	notNull    = "n"
)

// constraint is what has a row in pg_constraint.
type constraint struct {
	oid                 oid
	name, kind, comment string
	of                  *class
	columns             []catalog.ColumnID
	// index is that of a key; for a foreign key, that of the key which it refers to.
	index   *class
	check   *catalog.Check
	foreign *catalog.ForeignKey
}

// derivedOID returns the oid of a part of an object, which has no id of its own. It
// lies above those of tables, and is the same on every node.
func derivedOID(of oid, kind, name string) oid {
	const first = 1 << 30
	return first + oid(xxh3.HashStringSeed(name, xxh3.HashString(kind)+uint64(of))%first)
}

func defaultOID(c *class, column *catalog.Column) oid {
	return derivedOID(c.oid, "default", strconv.Itoa(int(column.ID)))
}

func ruleOID(view *class) oid { return derivedOID(view.oid, "rule", "") }

func policyOID(c *class, p *catalog.Policy) oid { return derivedOID(c.oid, "policy", p.Name) }

func schemaOID(id catalog.SchemaID) oid {
	if id == catalog.DefaultSchemaID {
		return publicSchemaOID
	}
	return oid(id) + catalog.FirstOID
}

func databaseOID(d *tenant.Database) oid { return oid(d.ID) + catalog.FirstOID }

func roleOID(id catalog.RoleID) oid {
	switch id {
	case catalog.Public:
		return 0
	case tenant.SuperuserID:
		return superuserOID
	case catalog.DatabaseOwner:
		return databaseOwnerOID
	}
	return oid(id) + catalog.FirstOID
}
