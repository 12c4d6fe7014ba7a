package types

import (
	"math"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// kindInfo is what PostgreSQL's catalog says of a kind.
type kindInfo struct {
	name    string // as format_type gives it
	typname string
	oid     uint32
	// arrayOID is zero where there is no such array.
	arrayOID uint32
	size     int16
}

var kinds = [arrayBit]kindInfo{
	Unknown:      {"unknown", "unknown", 705, 0, -2},
	Bool:         {"boolean", "bool", 16, 1000, 1},
	Int2:         {"smallint", "int2", 21, 1005, 2},
	Int4:         {"integer", "int4", 23, 1007, 4},
	Int8:         {"bigint", "int8", 20, 1016, 8},
	Float4:       {"real", "float4", 700, 1021, 4},
	Float8:       {"double precision", "float8", 701, 1022, 8},
	Numeric:      {"numeric", "numeric", 1700, 1231, -1},
	Text:         {"text", "text", 25, 1009, -1},
	Varchar:      {"character varying", "varchar", 1043, 1015, -1},
	Char:         {"character", "bpchar", 1042, 1014, -1},
	Date:         {"date", "date", 1082, 1182, 4},
	Timestamp:    {"timestamp without time zone", "timestamp", 1114, 1115, 8},
	TimestampTZ:  {"timestamp with time zone", "timestamptz", 1184, 1185, 8},
	Interval:     {"interval", "interval", 1186, 1187, 16},
	UUID:         {"uuid", "uuid", 2950, 2951, 16},
	Bytea:        {"bytea", "bytea", 17, 1001, -1},
	Time:         {"time without time zone", "time", 1083, 1183, 8},
	JSON:         {"json", "json", 114, 199, -1},
	JSONB:        {"jsonb", "jsonb", 3802, 3807, -1},
	OID:          {"oid", "oid", 26, 1028, 4},
	Name:         {"name", "name", 19, 1003, 64},
	InternalChar: {`"char"`, "char", 18, 1002, 1},
	Void:         {"void", "void", 2278, 0, 4},
	RegClass:     {"regclass", "regclass", 2205, 2210, 4},
	RegType:      {"regtype", "regtype", 2206, 2211, 4},
	RegNamespace: {"regnamespace", "regnamespace", 4089, 4090, 4},
	RegRole:      {"regrole", "regrole", 4096, 4097, 4},
	RegProcedure: {"regprocedure", "regprocedure", 2202, 2207, 4},
	Record:       {"record", "record", 2249, 2287, -1},
	RegProc:      {"regproc", "regproc", 24, 1008, 4},
	Int2Vector:   {"int2vector", "int2vector", 22, 1006, -1},
	OIDVector:    {"oidvector", "oidvector", 30, 1013, -1},
	ACLItem:      {"aclitem", "aclitem", 1033, 1034, -1},
	NodeTree:     {"pg_node_tree", "pg_node_tree", 194, 0, -1},
	XID:          {"xid", "xid", 28, 1011, 4},
	JSONPath:     {"jsonpath", "jsonpath", 4072, 4073, -1},
	Enum:         {"enum", "enum", 0, 0, 4},

	AnyElement:         {"anyelement", "anyelement", 2283, 0, 4},
	AnyArray:           {"anyarray", "anyarray", 2277, 0, -1},
	AnyNonArray:        {"anynonarray", "anynonarray", 2776, 0, 4},
	AnyEnum:            {"anyenum", "anyenum", 3500, 0, 4},
	AnyCompatible:      {"anycompatible", "anycompatible", 5077, 0, 4},
	AnyCompatibleArray: {"anycompatiblearray", "anycompatiblearray", 5078, 0, -1},
}

// unbuilt names types that PostgreSQL has and Terrace lacks.
var unbuilt = strings.Fields(`bigserial bit box cid cidr circle datemultirange daterange inet int4multirange int4range
	int8multirange int8range line lseg macaddr macaddr8 money nummultirange numrange path pg_lsn pg_snapshot point
	polygon refcursor regcollation regconfig regdictionary regoper regoperator serial serial2 serial4
	serial8 smallserial tid timetz tsmultirange tsquery tsrange tstzmultirange tstzrange tsvector txid_snapshot varbit
	xid8 xml`)

// Kinds returns every kind that a value can have, arrays included.
func Kinds() (all []Kind) {
	for k := range math.MaxUint8 {
		if Kind(k).Valid() {
			all = append(all, Kind(k))
		}
	}
	return all
}

// String returns the SQL name of the kind, as error messages give it.
func (k Kind) String() string {
	if k&arrayBit != 0 {
		return k.Elem().String() + "[]"
	}
	return kinds[k].name
}

// Name returns the kind's name in pg_type, which also names a cast's column.
func (k Kind) Name() string {
	if k&arrayBit != 0 {
		return "_" + k.Elem().Name()
	}
	return kinds[k].typname
}

// Valid reports whether k, read from outside, is one that a value can have.
func (k Kind) Valid() bool {
	return k&^arrayBit <= Enum && k != Unknown.Array() && k != Void.Array() && k != NodeTree.Array()
}

// Array returns the kind of an array of k, which is k if it is one.
func (k Kind) Array() Kind { return k | arrayBit }

// Elem returns the kind of the elements of k, which is k unless it is an array.
func (k Kind) Elem() Kind {
	switch k {
	case Int2Vector:
		return Int2
	case OIDVector:
		return OID
	}
	return k &^ arrayBit
}

// IsArray reports whether values of k are arrays.
func (k Kind) IsArray() bool { return k != k.Elem() }

// IsPolymorphic reports whether k stands, in a signature, for other kinds.
func (k Kind) IsPolymorphic() bool { return AnyElement <= k && k <= AnyCompatibleArray }

// IsString reports whether values of k are text and nothing more.
func (k Kind) IsString() bool {
	return k == Text || k == Varchar || k == Char || k == Unknown || k == Name || k == InternalChar
}

// IsOID reports whether k is oid, or one of the kinds that print an oid as a name.
func (k Kind) IsOID() bool { return k == OID || k.IsReg() }

// IsReg reports whether k is held as the four bytes of an oid, big-endian, and then its name.
func (k Kind) IsReg() bool { return RegClass <= k && k <= RegProc }

// IsInteger reports whether k is smallint, integer or bigint.
func (k Kind) IsInteger() bool { return k == Int2 || k == Int4 || k == Int8 }

// Range returns the least and greatest int64 that hold a kind of IntegerClass.
func (k Kind) Range() (lo, hi int64) {
	switch k {
	case Bool:
		return 0, 1
	case Int2:
		return math.MinInt16, math.MaxInt16
	case Int4, Date:
		return math.MinInt32, math.MaxInt32
	case Time:
		return 0, MicrosPerDay
	case OID, XID:
		return 0, math.MaxUint32
	}
	return math.MinInt64, math.MaxInt64
}

// OID returns the type's identifier in PostgreSQL's protocol.
func (t Type) OID() uint32 {
	switch {
	case t.Enum != nil:
		return t.Enum.OID + uint32(t.Kind/arrayBit)
	case t.Kind&arrayBit != 0:
		return kinds[t.Kind.Elem()].arrayOID
	}
	return kinds[t.Kind].oid
}

// Size returns the type's length in PostgreSQL's protocol, negative if it varies.
func (t Type) Size() int16 {
	if t.Kind&arrayBit != 0 {
		return -1
	}
	return kinds[t.Kind].size
}

// FromOID returns the built-in type with an OID, and whether there is one. Zero,
// with which a client leaves a parameter's type open, gives Unknown.
func FromOID(oid uint32) (Type, bool) {
	i := slices.IndexFunc(kinds[:Enum], func(k kindInfo) bool { return k.oid == oid || k.arrayOID == oid })
	if i > 0 && kinds[i].arrayOID == oid {
		return Of(Kind(i).Array()), true
	}
	return Of(Kind(max(i, 0))), i >= 0
}

// Lookup returns the built-in type with a name in pg_type, such as int4 or _bpchar,
// and with the modifiers written in parentheses after it. Turning SQL's keywords,
// such as INTEGER or CHARACTER VARYING, into those names is the grammar's job.
func Lookup(name string, modifiers ...int) (Type, error) {
	elem, isArray := strings.CutPrefix(name, "_")
	i := slices.IndexFunc(kinds[:Enum], func(k kindInfo) bool { return k.typname == elem })
	switch {
	case i >= 0 && !isArray:
		return WithModifiers(Kind(i), modifiers...)
	case i >= 0 && kinds[i].arrayOID != 0:
		t, err := WithModifiers(Kind(i), modifiers...)
		return t.Array(), err
	case slices.Contains(unbuilt, elem):
		return Type{}, pgerr.Unsupported("type " + name)
	}
	return Type{}, pgerr.New(pgerr.UndefinedObject, `type "%s" does not exist`, name)
}
