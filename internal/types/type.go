// Package types owns the SQL types, single values of them, and their text and
// binary forms, all as in PostgreSQL. It knows nothing of vectors.
package types

// Kind is a SQL type without its modifier. Kinds are stored, so the numbers
// never change.
type Kind uint8

// The kinds. Unknown is that of a literal or parameter that has no type yet.
const (
	Unknown Kind = iota
	Bool
	Int2
	Int4
	Int8
	Float4
	Float8
	Numeric
	Text
	Varchar
	Char
	Date
	Timestamp
	TimestampTZ
	Interval
	UUID
	Bytea
	Time
	JSON
	JSONB
	OID
	Name
	// InternalChar is "char", the single byte of PostgreSQL's catalog.
	InternalChar
	Void
	RegClass
	RegType
	RegNamespace
	RegRole
	RegProcedure
	RegProc
	// Int2Vector and OIDVector are arrays that count from zero and print without braces.
	Int2Vector
	OIDVector
	Record
	// ACLItem and NodeTree are held as the text that the catalog shows.
	ACLItem
	NodeTree
	XID
	JSONPath
	Enum
)

// The polymorphic kinds stand only in signatures. The first four of a call
// agree on one type, and the last two are converted to a common one.
const (
	AnyElement Kind = 120 + iota
	AnyArray
	AnyNonArray
	AnyEnum
	AnyCompatible
	AnyCompatibleArray
)

// arrayBit makes a kind that of an array of it.
const arrayBit Kind = 0x80

// Type is a SQL type.
type Type struct {
	Kind Kind
	// Mod is one more than PostgreSQL's type modifier, so that zero means none.
	// That of an array is its elements'.
	Mod int32
	// Enum is the definition of an enum, or of the elements of an array of one.
	Enum *Enumeration
}

// Of returns the type of a kind with no modifier.
func Of(kind Kind) Type { return Type{Kind: kind} }

// Plain returns t without its modifier.
func (t Type) Plain() Type { return Type{Kind: t.Kind, Enum: t.Enum} }

// Array returns the type of an array of t, which is t if it is one.
func (t Type) Array() Type { t.Kind = t.Kind.Array(); return t }

// Elem returns the type of the elements of t, which is t unless it is an array.
func (t Type) Elem() Type { t.Kind = t.Kind.Elem(); return t }

// Class says how values are held. Kinds of one class share their comparison,
// hashing, sorting and storage.
type Class uint8

// The classes.
const (
	// IntegerClass holds booleans as 0 and 1, integers, dates as days since
	// 2000-01-01, timestamps as microseconds since then in UTC, times as
	// microseconds since midnight, and oids.
	IntegerClass Class = iota + 1
	// FloatClass holds a float64; that of a real is exactly a float32.
	FloatClass
	DecimalClass
	// TextClass holds bytes: a string's UTF-8, for char(n) without its trailing
	// spaces; an enum's label; and the rest in forms of their own.
	TextClass
	IntervalClass
)

// Class returns how values of the type are held.
func (t Type) Class() Class {
	switch t.Kind {
	case Float4, Float8:
		return FloatClass
	case Numeric:
		return DecimalClass
	case Bool, Int2, Int4, Int8, Date, Timestamp, TimestampTZ, Time, OID, XID:
		return IntegerClass
	case Interval:
		return IntervalClass
	default:
		return TextClass
	}
}
