package system

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/catalog"
)

// directory lists the objects of one catalog, and the server's own, by oid and by
// name. It is the same for every reader, and never changes once built.
type directory struct {
	schemas         []*namespace
	schemaByOID     map[oid]*namespace
	schemaByName    map[string]*namespace
	classes         []*class
	classByOID      map[oid]*class
	constraintByOID map[oid]*constraint
	enums           []*catalog.Enum
	enumByOID       map[oid]*catalog.Enum
	// owners holds the roles that own an object. Patrons gives, for a role, the owners
	// of the objects whose privileges or policies name it.
	owners  map[catalog.RoleID]bool
	patrons map[catalog.RoleID]map[catalog.RoleID]bool
}

// directories holds a func() *directory for each catalog that has been read, by its
// version and for as long as it lives.
var directories sync.Map

func (s *Source) directory() *directory {
	if s.listed == nil {
		database := s.Snapshot.Catalog()
		build, known := directories.LoadOrStore(database.Version, sync.OnceValue(func() *directory { return newDirectory(database) }))
		if !known {
			runtime.AddCleanup(database, func(version uint64) { directories.Delete(version) }, database.Version)
		}
		s.listed = build.(func() *directory)()
	}
	return s.listed
}

func newDirectory(database *catalog.Database) *directory {
	d := &directory{
		schemas: slices.Clone(ownSchemas), schemaByOID: map[oid]*namespace{}, classByOID: map[oid]*class{},
		constraintByOID: map[oid]*constraint{}, enums: database.Enums(),
		enumByOID: map[oid]*catalog.Enum{}, schemaByName: map[string]*namespace{},
		owners: map[catalog.RoleID]bool{}, patrons: map[catalog.RoleID]map[catalog.RoleID]bool{},
	}
	for _, schema := range database.Schemas {
		d.schemas = append(d.schemas, &namespace{
			oid: schemaOID(schema.ID), name: schema.Name, comment: schema.Comment, temporary: schema.Temporary,
			Access: schema.Access, classes: map[string]*class{},
		})
		d.noteRoles(schema.Owner, schema.ACL)
	}
	slices.SortFunc(d.schemas, func(a, b *namespace) int { return cmp.Compare(a.oid, b.oid) })
	for _, n := range d.schemas {
		d.schemaByOID[n.oid], d.schemaByName[n.name] = n, n
	}
	for _, id := range slices.Sorted(maps.Keys(relations)) {
		d.classes, d.classByOID[id] = append(d.classes, relations[id].class), relations[id].class
	}
	for _, table := range database.Relations() {
		d.addRelation(table)
	}
	for _, enum := range d.enums {
		d.enumByOID[enum.Type().OID()], d.enumByOID[enum.Type().Array().OID()] = enum, enum
		d.noteRoles(enum.Owner, enum.ACL)
	}
	for _, defaults := range database.Defaults {
		d.notePatron(defaults.Owner, defaults.ACL)
	}
	for _, k := range d.constraintByOID {
		if k.foreign != nil {
			target := d.classByOID[k.foreign.Table.OID()]
			key, _ := target.table.UniqueOn(k.foreign.Referenced)
			k.index = target.schema.classes[pick(key.Key, target.table.KeyName, key.Index)]
			k.of.hasTriggers, target.hasTriggers = true, true
		}
	}
	return d
}

func (d *directory) addRelation(table *catalog.Table) {
	c := &class{oid: table.ID.OID(), name: table.Name, kind: tableKind, comment: table.Comment, table: table}
	c.schema = d.schemaByOID[schemaOID(table.Schema)]
	switch {
	case table.View != nil:
		c.kind = viewKind
	case table.Sequence != nil:
		c.kind = sequenceKind
	default:
		defer d.addParts(c)
	}
	if d.addClass(c); c.schema.temporary {
		return
	}
	d.noteRoles(table.Owner, table.ACL)
	for i := range table.Columns {
		d.notePatron(table.Owner, table.Columns[i].ACL)
	}
	for _, policy := range table.Policies {
		for _, role := range policy.Roles {
			d.notePatron(table.Owner, catalog.ACL{{Grantee: role}})
		}
	}
}

func (d *directory) addClass(c *class) {
	d.classes, d.classByOID[c.oid], c.schema.classes[c.name] = append(d.classes, c), c, c
}

// addParts adds a table's indexes and constraints.
func (d *directory) addParts(c *class) {
	t := c.table
	for i := range t.Columns {
		if column := &t.Columns[i]; column.NotNull {
			d.addConstraint(c, &constraint{name: notNullName(t.Name, column.Name), kind: notNull, columns: []catalog.ColumnID{column.ID}})
		}
	}
	for i := range t.Checks {
		x := &t.Checks[i]
		d.addConstraint(c, &constraint{name: x.Name, kind: check, comment: x.Comment, columns: x.Columns, check: x})
	}
	if len(t.Key) > 0 {
		d.addIndex(c, primaryKey, &catalog.Index{
			Name: t.KeyName, Columns: t.Key, Unique: true, Constraint: true, Comment: t.KeyIndexComment, ConstraintComment: t.KeyComment,
		})
	}
	for i := range t.Indexes {
		d.addIndex(c, uniqueKey, &t.Indexes[i])
	}
	for i := range t.ForeignKeys {
		x := &t.ForeignKeys[i]
		d.addConstraint(c, &constraint{name: x.Name, kind: foreignKey, comment: x.Comment, columns: x.Columns, foreign: x})
	}
}

func notNullName(table, column string) string { return table + "_" + column + "_not_null" }

func (d *directory) addIndex(on *class, kind string, x *catalog.Index) {
	c := &class{name: x.Name, kind: indexKind, comment: x.Comment, schema: on.schema, table: on.table, index: x}
	c.oid = d.free(derivedOID(on.oid, "index", x.Name))
	d.addClass(c)
	if on.indexes = append(on.indexes, c); x.Constraint {
		c.constraint = &constraint{name: x.Name, kind: kind, comment: x.ConstraintComment, columns: x.Columns, index: c}
		d.addConstraint(on, c.constraint)
	}
}

func (d *directory) addConstraint(of *class, k *constraint) {
	k.of, k.oid = of, d.free(derivedOID(of.oid, k.kind, k.name))
	of.constraints, d.constraintByOID[k.oid] = append(of.constraints, k), k
}

// free returns the first oid from id on that nothing has.
func (d *directory) free(id oid) oid {
	for d.classByOID[id] != nil || d.constraintByOID[id] != nil {
		id++
	}
	return id
}

func (d *directory) noteRoles(owner catalog.RoleID, acl catalog.ACL) {
	d.owners[owner] = true
	d.notePatron(owner, acl)
}

func (d *directory) notePatron(owner catalog.RoleID, acl catalog.ACL) {
	for _, g := range acl {
		if d.patrons[g.Grantee] == nil {
			d.patrons[g.Grantee] = map[catalog.RoleID]bool{}
		}
		d.patrons[g.Grantee][owner] = true
	}
}
