package types

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

// kindInfo is what PostgreSQL's catalog says of a kind.
type kindInfo struct {
	name    string // as format_type gives it
	typname string
	oid     uint32
	size    int16
}

var kinds = [...]kindInfo{
	Unknown:     {"unknown", "unknown", 705, -2},
	Bool:        {"boolean", "bool", 16, 1},
	Int2:        {"smallint", "int2", 21, 2},
	Int4:        {"integer", "int4", 23, 4},
	Int8:        {"bigint", "int8", 20, 8},
	Float4:      {"real", "float4", 700, 4},
	Float8:      {"double precision", "float8", 701, 8},
	Numeric:     {"numeric", "numeric", 1700, -1},
	Text:        {"text", "text", 25, -1},
	Varchar:     {"character varying", "varchar", 1043, -1},
	Char:        {"character", "bpchar", 1042, -1},
	Date:        {"date", "date", 1082, 4},
	Timestamp:   {"timestamp without time zone", "timestamp", 1114, 8},
	TimestampTZ: {"timestamp with time zone", "timestamptz", 1184, 8},
	Interval:    {"interval", "interval", 1186, 16},
}

// unbuilt names types that PostgreSQL has and Terrace lacks.
var unbuilt = []string{
	"bigserial", "bit", "box", "bytea", "char", "cidr", "circle", "daterange", "inet", "int4range", "int8range",
	"json", "jsonb", "jsonpath", "line", "lseg", "macaddr", "money", "name", "numrange", "oid", "path", "pg_lsn",
	"point", "polygon", "record", "regclass", "regnamespace", "regproc", "regrole", "regtype", "serial", "serial2",
	"serial4", "serial8", "smallserial", "time", "timetz", "tsquery", "tsrange", "tstzrange", "tsvector", "uuid",
	"varbit", "xid", "xml",
}

// String returns the SQL name of the kind, as error messages give it.
func (k Kind) String() string { return kinds[k].name }

// Name returns the kind's name in pg_type, which also names a cast's column.
func (k Kind) Name() string { return kinds[k].typname }

// Valid reports whether k, read from outside, is one of the kinds.
func (k Kind) Valid() bool { return int(k) < len(kinds) }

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
	default:
		return math.MinInt64, math.MaxInt64
	}
}

// OID returns the type's identifier in PostgreSQL's protocol.
func (t Type) OID() uint32 { return kinds[t.Kind].oid }

// Size returns the type's length in PostgreSQL's protocol, negative if it varies.
func (t Type) Size() int16 { return kinds[t.Kind].size }

// FromOID returns the type with an OID, and whether there is one. Zero, with
// which a client leaves a parameter's type open, gives Unknown.
func FromOID(oid uint32) (Type, bool) {
	i := slices.IndexFunc(kinds[:], func(k kindInfo) bool { return k.oid == oid })
	return Of(Kind(max(i, 0))), i >= 0 || oid == 0
}

// Lookup returns the type with a name in pg_type, such as int4 or bpchar, and
// with the modifiers written in parentheses after it. Turning SQL's keywords,
// such as INTEGER or CHARACTER VARYING, into those names is the grammar's job.
func Lookup(name string, modifiers ...int) (Type, error) {
	i := slices.IndexFunc(kinds[:], func(k kindInfo) bool { return k.typname == name })
	switch {
	case i >= 0:
		return WithModifiers(Kind(i), modifiers...)
	case slices.Contains(unbuilt, name):
		return Type{}, pgerr.Unsupported("type " + name)
	}
	return Type{}, pgerr.New(pgerr.UndefinedObject, `type "%s" does not exist`, name)
}
