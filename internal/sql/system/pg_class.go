package system

import (
	"cmp"
	"math"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

// The oids of the relations that others name.
const (
	pgAttrdef    = 2604
	pgAuthid     = 1260
	pgClass      = 1259
	pgConstraint = 2606
	pgDatabase   = 1262
	pgNamespace  = 2615
	pgPolicy     = 3256
	pgRewrite    = 2618
	pgType       = 1247
)

func init() {
	pgCatalog.define(pgNamespace, "pg_namespace", namespaceRows, "oid oid, nspname name, nspowner oid, nspacl _aclitem")
	pgCatalog.define(pgClass, "pg_class", classRows, `*oid oid, relname name, relnamespace oid, reltype reloftype oid=0,
		relowner relam relfilenode oid, reltablespace oid=0, relpages int4, reltuples float4, relallvisible relallfrozen int4=0,
		reltoastrelid oid=0, relhasindex bool, relisshared bool=f, relpersistence relkind char, relnatts relchecks int2,
		relhasrules relhastriggers bool, relhassubclass bool=f, relrowsecurity relforcerowsecurity bool, relispopulated bool=t,
		relreplident char, relispartition bool=f, relrewrite oid=0, relfrozenxid relminmxid xid=0, relacl _aclitem,
		reloptions _text, relpartbound pg_node_tree?`)
	pgCatalog.define(1249, "pg_attribute", attributeRows, `*attrelid oid, attname name, atttypid oid, attlen attnum int2,
		atttypmod int4, attndims int2, attbyval bool, attalign attstorage char, attcompression char=,
		attnotnull atthasdef atthasmissing bool, attidentity attgenerated char, attisdropped bool=f, attislocal bool=t,
		attinhcount int2=0, attcollation oid, attstattarget int2?, attacl _aclitem, attoptions attfdwoptions attmissingval _text?`)
	pgCatalog.define(pgAttrdef, "pg_attrdef", attrdefRows, "oid *adrelid oid, adnum int2, adbin pg_node_tree")
	pgCatalog.define(pgRewrite, "pg_rewrite", rewriteRows, `oid oid, rulename name=_RETURN, *ev_class oid, ev_type char=1,
		ev_enabled char=O, is_instead bool=t, ev_qual pg_node_tree=<>, ev_action pg_node_tree`)
	pgCatalog.define(12033, "pg_tables", tableRows, `schemaname *tablename tableowner name, tablespace name?, hasindexes bool,
		hasrules bool=f, hastriggers rowsecurity bool`)
	pgCatalog.define(12028, "pg_views", viewRows, "schemaname *viewname viewowner name, definition text")
	pgCatalog.define(2224, "pg_sequence", sequenceRows, "*seqrelid seqtypid oid, seqstart seqincrement seqmax seqmin seqcache int8, seqcycle bool")
	pgCatalog.define(12048, "pg_sequences", sequencesRows, `schemaname *sequencename sequenceowner name, data_type regtype,
		start_value min_value max_value increment_by int8, cycle bool, cache_size last_value int8`)
}

func namespaceRows(s *scan) {
	for _, n := range s.schemas() {
		s.emit(integer(n.oid), text(n.name), integer(roleOID(cmp.Or(n.Owner, tenant.SuperuserID))), s.acl(n.Access, catalog.SchemaPrivileges))
	}
}

func classRows(s *scan) {
	name := s.demand.Equal[1]
	for c := range s.classes(anyKind) {
		if !name.IsNull() && name.Text() != c.name {
			continue
		}
		t, isTable := c.table, c.kind == tableKind
		pages, rows, acl := int64(0), int64(-1), null
		if stored := s.stored(c); stored != nil {
			pages, rows = (sizeOf(stored)+pageSize-1)/pageSize, stored.Rows()
		}
		if c.kind != indexKind {
			acl = s.ifNeeded("relacl", func() types.Value { return s.acl(t.Access, c.privileges()) })
		}
		s.emit(integer(c.oid), text(c.name), integer(c.schema.oid), integer(roleOID(t.Owner)), integer(c.method()),
			integer(pick(c.kind == viewKind, 0, c.oid)), integer(min(pages, math.MaxInt32)), types.FloatValue(float64(float32(rows))),
			boolean(len(c.indexes) > 0), text(c.persistence()), text(c.kind), integer(len(c.columns())), integer(pick(isTable, len(t.Checks), 0)),
			boolean(c.kind == viewKind), boolean(c.hasTriggers), boolean(isTable && t.RowSecurity), boolean(isTable && t.ForceRowSecurity),
			text(pick(isTable, "d", "n")), acl, s.ifNeeded("reloptions", func() types.Value { return s.options(c) }))
	}
}

func (c *class) persistence() string {
	return pick(c.schema.temporary, "t", pick(c.table.Unlogged, "u", "p"))
}

func attributeRows(s *scan) {
	for c := range s.classes(anyKind) {
		columns := c.columns()
		for i := range columns {
			x := &columns[i]
			layout, identity := layoutOf(x.Type), ""
			if x.IsIdentity() {
				identity = pick(x.Identity.Always, "a", "d")
			}
			s.emit(integer(c.oid), text(x.Name), integer(x.Type.OID()), integer(x.Type.Size()), integer(x.ID), integer(x.Type.Typmod()),
				integer(pick(x.Type.Kind.IsArray(), 1, 0)), boolean(layout.byValue), text(layout.align), text(layout.storage),
				boolean(x.NotNull), boolean(defaultOf(x) != ""), boolean(!x.Missing.IsNull()), text(identity), text(pick(x.Generated != "", "s", "")),
				integer(layout.collation), s.acl(catalog.Access{Owner: c.table.Owner, ACL: x.ACL}, 0))
		}
	}
}

// defaultOf returns the stored text of what pg_attrdef has for a column.
func defaultOf(column *catalog.Column) string { return cmp.Or(column.Default, column.Generated) }

func attrdefRows(s *scan) {
	for c := range s.classes(tableKind) {
		for i := range c.table.Columns {
			if x := &c.table.Columns[i]; defaultOf(x) != "" {
				s.emit(integer(defaultOID(c, x)), integer(c.oid), integer(x.ID), s.ifNeeded("adbin", func() types.Value { return s.defaultText(c, x) }))
			}
		}
	}
}

func rewriteRows(s *scan) {
	for c := range s.classes(viewKind) {
		if !c.isOwn() {
			s.emit(integer(ruleOID(c)), integer(c.oid), s.ifNeeded("ev_action", func() types.Value { return s.viewDefinition(c) }))
		}
	}
}

func tableRows(s *scan) {
	for c := range s.classes(tableKind) {
		s.emit(text(c.schema.name), text(c.name), s.roleName(c.table.Owner), boolean(len(c.indexes) > 0), boolean(c.hasTriggers), boolean(c.table.RowSecurity))
	}
}

// viewRows leaves out the server's own, which have no text.
func viewRows(s *scan) {
	for c := range s.classes(viewKind) {
		if !c.isOwn() {
			s.emit(text(c.schema.name), text(c.name), s.roleName(c.table.Owner), s.ifNeeded("definition", func() types.Value { return s.viewDefinition(c) }))
		}
	}
}

func sequenceRows(s *scan) {
	for c := range s.classes(sequenceKind) {
		q := c.table.Sequence
		s.emit(integer(c.oid), integer(types.Of(q.Kind).OID()), integer(q.Start), integer(q.Increment), integer(q.Max), integer(q.Min),
			integer(q.Cache), boolean(q.Cycle))
	}
}

func sequencesRows(s *scan) {
	for c := range s.classes(sequenceKind) {
		q := c.table.Sequence
		s.emit(text(c.schema.name), text(c.name), s.roleName(c.table.Owner), s.regType(types.Of(q.Kind).OID()), integer(q.Start), integer(q.Min),
			integer(q.Max), integer(q.Increment), boolean(q.Cycle), integer(q.Cache), s.lastValue(c))
	}
}

// lastValue is NULL for a sequence that is unused, or not the reader's to use.
func (s *Source) lastValue(c *class) types.Value {
	if held, _ := s.Roles.Current.Privileges(c.table.Access); held&(catalog.Select|catalog.Usage) == 0 {
		return null
	}
	position := s.Snapshot.Position(c.table)
	return pick(position.Called, integer(position.Last), null)
}
