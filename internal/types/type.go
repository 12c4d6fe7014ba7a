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
)

// Type is a SQL type.
type Type struct {
	Kind Kind
	// Mod is one more than PostgreSQL's type modifier, so that zero means none.
	Mod int32
}

// Of returns the type of a kind with no modifier.
func Of(kind Kind) Type { return Type{Kind: kind} }

// Class says how values are held. Kinds of one class share their comparison,
// hashing, sorting and storage.
type Class uint8

// The classes.
const (
	// IntegerClass holds booleans as 0 and 1, integers, dates as days since
	// 2000-01-01, and timestamps as microseconds since then in UTC.
	IntegerClass Class = iota + 1
	// FloatClass holds a float64; that of a real is exactly a float32.
	FloatClass
	DecimalClass
	// TextClass holds UTF-8; a char(n) is held without its trailing spaces.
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
	case Unknown, Text, Varchar, Char:
		return TextClass
	case Interval:
		return IntervalClass
	default:
		return IntegerClass
	}
}
