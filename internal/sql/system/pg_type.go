package system

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	pgCatalog.define(pgType, "pg_type", typeRows, `oid oid, typname name, typnamespace typowner oid, typlen int2, typbyval bool,
		typtype typcategory char, typispreferred bool, typisdefined bool=t, typdelim char, typrelid oid=0, typsubscript regproc,
		typelem typarray oid, typinput typoutput typreceive typsend regproc, typmodin typmodout typanalyze regproc=0,
		typalign typstorage char, typnotnull bool=f, typbasetype oid=0, typtypmod int4=-1, typndims int4=0, typcollation oid,
		typdefaultbin pg_node_tree?, typdefault text?, typacl _aclitem?`)
	pgCatalog.define(3501, "pg_enum", enumRows, "oid enumtypid oid, enumsortorder float4, enumlabel name")
	pgCatalog.define(3456, "pg_collation", collationRows, `oid oid, collname name, collnamespace oid=11, collowner oid=10,
		collprovider char, collisdeterministic bool=t, collencoding int4=-1, collcollate collctype text,
		colllocale collicurules collversion text?`)

	for _, f := range inquiry("format_type(oid int4) text", formatType) {
		f.SeesNulls = true
	}
	typeOf := inquiry("pg_typeof(unknown) regtype", nil)[0]
	typeOf.SeesNulls = true
	typeOf.New = func(args []types.Type, _ types.Type) function.Kernel {
		return answer(func(s *Source, _ arguments) types.Value { return s.regType(args[0].OID()) }).kernel
	}
	inquiry("pg_type_is_visible(oid) bool", func(s *Source, a arguments) types.Value {
		return ifFound(s.typeWith(a.oid()), func(t *types.Type) types.Value { return boolean(s.isVisibleType(*t)) })
	})
}

// builtinTypes holds those that every database has, the polymorphic ones too.
var builtinTypes = func() (list []types.Type) {
	for _, kind := range types.Kinds() {
		if t := types.Of(kind); t.OID() != 0 {
			list = append(list, t)
		}
	}
	for kind := types.AnyElement; kind.IsPolymorphic(); kind++ {
		list = append(list, types.Of(kind))
	}
	return list
}()

func (s *Source) types() []types.Type {
	list := slices.Clone(builtinTypes)
	for _, e := range s.directory().enums {
		if t := e.Type(); s.schema(schemaOID(e.Schema)) != nil {
			list = append(list, t, t.Array())
		}
	}
	return list
}

// typeWith returns the type that has an oid, or nil.
func (s *Source) typeWith(id oid) *types.Type {
	if id < catalog.FirstOID {
		if i := slices.IndexFunc(builtinTypes, func(t types.Type) bool { return t.OID() == id }); i >= 0 {
			return &builtinTypes[i]
		}
	} else if e := s.enum(id); e != nil {
		return new(pick(e.Type().OID() == id, e.Type(), e.Type().Array()))
	}
	return nil
}

// enum returns the one that has an oid, or whose array has, if the reader sees it.
func (s *Source) enum(id oid) *catalog.Enum {
	if e := s.directory().enumByOID[id]; e != nil && s.schema(schemaOID(e.Schema)) != nil {
		return e
	}
	return nil
}

// home returns the schema of a type, and its owner.
func (s *Source) home(t types.Type) (*namespace, catalog.RoleID) {
	if e := s.directory().enumByOID[t.OID()]; e != nil {
		return s.directory().schemaByOID[schemaOID(e.Schema)], e.Owner
	}
	return pgCatalog, tenant.SuperuserID
}

func (s *Source) typeNamed(spelled string) types.Type {
	t, err := s.Names.Type(spelled)
	if err != nil {
		// The place is in the function's argument, and not in the statement.
		panic(pgerr.Unplaced(err))
	}
	return t
}

func (s *Source) isVisibleType(t types.Type) bool {
	if t.Enum == nil {
		return true
	}
	found, err := s.Names.Type(parse.Quote(t.Enum.Name))
	return err == nil && found.OID() == t.Elem().OID()
}

// isArray is false for int2vector and its like, which are types of their own.
func isArray(t types.Type) bool { return t == t.Array() }

// typeName returns the name that a type has in pg_type.
func typeName(t types.Type) string {
	if t.Enum != nil {
		return pick(isArray(t), "_", "") + t.Enum.Name
	}
	return t.Kind.Name()
}

func formatType(s *Source, a arguments) types.Value {
	switch t := s.typeWith(a.oid()); {
	case a[0].IsNull():
		return null
	case t == nil:
		return text(pick(a.oid() == 0, "-", "???"))
	case a[1].IsNull():
		return text(s.formatType(*t, false))
	default:
		return text(s.formatType(t.WithTypmod(int32(a[1].Int())), true))
	}
}

// formatType spells a type. If exact, that cannot be read as having a modifier it lacks.
func (s *Source) formatType(t types.Type, exact bool) string {
	switch {
	case isArray(t):
		return s.formatType(t.Elem(), exact) + "[]"
	case t.Enum != nil:
		schema, _ := s.home(t)
		return pick(s.isVisibleType(t), "", parse.Quote(schema.name)+".") + parse.Quote(t.Enum.Name)
	case exact && t == types.Of(types.Char):
		return t.Kind.Name()
	}
	return t.String()
}

func (s *Source) regType(id oid) types.Value {
	return regValue(id, s.typeWith(id), func(t *types.Type) string { return s.formatType(*t, false) })
}

// collations gives the oids of parse.Collations.
var collations = map[string]oid{"default": 100, "C": 950, "POSIX": 951, "ucs_basic": 962}

func collationRows(s *scan) {
	for _, name := range parse.Collations {
		locale := pick(name == "C" || name == "POSIX", name, "")
		s.emit(integer(collations[name]), text(name), text(pick(name == "default", "d", pick(locale == "", "b", "c"))), textOrNull(locale), textOrNull(locale))
	}
}

// layout is how PostgreSQL would store a type. Some clients decode by it.
type layout struct {
	byValue        bool
	align, storage string
	collation      oid
}

func layoutOf(t types.Type) layout {
	size := t.Size()
	l := layout{byValue: 0 < size && size <= 8, align: "i", storage: pick(size == -1 && t.Kind.IsArray() == isArray(t), "x", "p")}
	switch {
	case t.Elem().Size() == 8 || t.Kind.Elem() == types.Interval || t.Kind.Elem() == types.ACLItem || t.Kind.Elem() == types.Record:
		l.align = "d"
	case size == 2:
		l.align = "s"
	case size != 4 && size != -1:
		l.align = "c"
	case t.Kind == types.Numeric:
		l.storage = "m"
	}
	switch t.Kind.Elem() {
	case types.Text, types.Varchar, types.Char, types.NodeTree:
		l.collation = collations["default"]
	case types.Name:
		l.collation = collations["C"]
	}
	return l
}

func categoryOf(kind types.Kind) string {
	switch kind {
	case types.Bool:
		return "B"
	case types.Date, types.Time, types.Timestamp, types.TimestampTZ:
		return "D"
	case types.Enum:
		return "E"
	case types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric:
		return "N"
	case types.Text, types.Varchar, types.Char, types.Name:
		return "S"
	case types.Interval:
		return "T"
	case types.Unknown:
		return "X"
	case types.InternalChar, types.NodeTree:
		return "Z"
	}
	isPseudo := kind.IsPolymorphic() || kind == types.Void || kind.Elem() == types.Record
	return pick(isPseudo, "P", pick(kind.IsArray(), "A", pick(kind.IsOID(), "N", "U")))
}

var preferredKinds = []types.Kind{types.Bool, types.Text, types.OID, types.Float8, types.TimestampTZ, types.Interval}

func typeRows(s *scan) {
	for _, t := range s.types() {
		schema, owner := s.home(t)
		l, category, io := layoutOf(t), categoryOf(t.Kind), conversionsOf(t.Kind)
		elem := pick(t.Kind.IsArray(), t.Elem().OID(), 0)
		s.emit(integer(t.OID()), text(typeName(t)), integer(schema.oid), integer(roleOID(owner)), integer(t.Size()), boolean(l.byValue),
			text(pick(category == "E", "e", pick(category == "P" || category == "X", "p", "b"))), text(category),
			boolean(slices.Contains(preferredKinds, t.Kind)), text(","), regProc(pick(elem == 0, 0, internalOID(subscriptHandler))),
			integer(elem), integer(pick(isArray(t), 0, t.Array().OID())),
			regProc(internalOID(io[0])), regProc(internalOID(io[1])), regProc(internalOID(io[2])), regProc(internalOID(io[3])),
			text(l.align), text(l.storage), integer(l.collation))
	}
}

func enumRows(s *scan) {
	for _, e := range s.directory().enums {
		for i := 0; i < len(e.Labels) && s.schema(schemaOID(e.Schema)) != nil; i++ {
			id := oid(e.ID) + catalog.FirstOID
			s.emit(integer(derivedOID(id, "label", e.Labels[i])), integer(id), types.FloatValue(float64(i+1)), text(e.Labels[i]))
		}
	}
}
