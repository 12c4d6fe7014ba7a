package system

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	pgCatalog.define(2610, "pg_index", indexRows, `indexrelid *indrelid oid, indnatts indnkeyatts int2, indisunique bool,
		indnullsnotdistinct bool=f, indisprimary bool, indisexclusion bool=f, indimmediate bool=t, indisclustered bool=f,
		indisvalid bool=t, indcheckxmin bool=f, indisready indislive bool=t, indisreplident bool=f, indkey int2vector,
		indcollation indclass oidvector, indoption int2vector, indexprs indpred pg_node_tree`)
	pgCatalog.define(12043, "pg_indexes", indexesRows, "schemaname *tablename indexname name, tablespace name?, indexdef text")
	pgCatalog.define(pgConstraint, "pg_constraint", constraintRows, `oid oid, conname name, connamespace oid, contype char,
		condeferrable condeferred conenforced convalidated bool, *conrelid oid, contypid oid=0, conindid oid, conparentid oid=0,
		confrelid oid, confupdtype confdeltype confmatchtype char, conislocal bool=t, coninhcount int2=0, connoinherit bool,
		conperiod bool=f, conkey confkey _int2, conpfeqop conppeqop conffeqop _oid?, confdelsetcols _int2, conexclop _oid?,
		conbin pg_node_tree`)
	pgCatalog.define(2601, "pg_am", methodRows, "oid oid, amname name, amhandler regproc=0, amtype char")
	pgCatalog.define(2616, "pg_opclass", opclassRows, `oid oid, opcmethod oid=403, opcname name, opcnamespace oid=11, opcowner oid=10,
		opcfamily oid=0, opcintype oid, opcdefault bool=t, opckeytype oid=0`)
}

// methods gives the oids of the access methods that a definition may name.
var methods = map[string]oid{"heap": 2, "btree": 403, "hash": 405, "gist": 783, "gin": 2742, "brin": 3580, "spgist": 4000}

func methodRows(s *scan) {
	for _, name := range slices.Sorted(maps.Keys(methods)) {
		s.emit(integer(methods[name]), text(name), text(pick(name == "heap", "t", "i")))
	}
}

func (c *class) method() oid {
	switch c.kind {
	case tableKind:
		return methods["heap"]
	case indexKind:
		return methods[cmp.Or(c.index.Method, "btree")]
	}
	return 0
}

// opclassOID is that of the one order that a type has.
func opclassOID(t types.Type) oid { return derivedOID(t.OID(), "opclass", "") }

func opclassRows(s *scan) {
	for _, t := range s.types() {
		s.emit(integer(opclassOID(t)), text(typeName(t)+"_ops"), integer(t.OID()))
	}
}

func indexRows(s *scan) {
	for table := range s.classes(tableKind) {
		for _, c := range table.indexes {
			keys, columns := c.index.Written(), c.columns()
			keyed := columns[:len(keys)]
			var expressions []string
			for _, key := range keys {
				if key.SQL != "" {
					expressions = append(expressions, s.expression(table, key.SQL))
				}
			}
			s.emit(integer(c.oid), integer(table.oid), integer(len(columns)), integer(len(keys)), boolean(c.index.Unique), boolean(c.isPrimary()),
				vectorOf(types.Int2, c.indexed(), integer),
				vectorOf(types.OID, keyed, func(x catalog.Column) types.Value { return integer(layoutOf(x.Type).collation) }),
				vectorOf(types.OID, keyed, func(x catalog.Column) types.Value { return integer(opclassOID(x.Type)) }),
				vectorOf(types.Int2, keys, func(k catalog.IndexKey) types.Value {
					return integer(pick(k.Descending, 1, 0) | pick(k.NullsFirst, 2, 0))
				}),
				textOrNull(strings.Join(expressions, ", ")), textOrNull(s.condition(table, c.index.Where)))
		}
	}
}

func indexesRows(s *scan) {
	for table := range s.classes(tableKind) {
		for _, c := range table.indexes {
			s.emit(text(c.schema.name), text(table.name), text(c.name),
				s.ifNeeded("indexdef", func() types.Value { return text(s.indexDefinition(c, false)) }))
		}
	}
}

func constraintRows(s *scan) {
	for k := range s.constraints() {
		var index, referenced oid
		onUpdate, onDelete, match, condition := " ", " ", " ", null
		f := cmp.Or(k.foreign, &catalog.ForeignKey{})
		if k.index != nil {
			index = k.index.oid
		}
		if k.foreign != nil {
			referenced, onUpdate, onDelete, match = f.Table.OID(), string(rune(f.OnUpdate)), string(rune(f.OnDelete)), pick(f.Full, "f", "s")
		}
		if k.check != nil {
			condition = s.ifNeeded("conbin", func() types.Value { return text(s.condition(k.of, k.check.SQL)) })
		}
		s.emit(integer(k.oid), text(k.name), integer(k.of.schema.oid), text(k.kind), boolean(f.Deferrable), boolean(f.Deferred),
			boolean(!f.NotEnforced), boolean(k.isValid() && !f.NotEnforced), integer(k.of.oid), integer(index), integer(referenced),
			text(onUpdate), text(onDelete), text(match), boolean(k.kind != check && k.kind != notNull),
			numbersOrNull(k.columns), numbersOrNull(f.Referenced), numbersOrNull(f.Nulled), condition)
	}
}

func (k *constraint) isValid() bool {
	return (k.check == nil || !k.check.NotValid) && (k.foreign == nil || !k.foreign.NotValid)
}

func numbersOrNull(ids []catalog.ColumnID) types.Value {
	if len(ids) == 0 {
		return null
	}
	return arrayOf(types.Int2, ids, integer)
}
