package types

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// A record describes itself. Each field is its kind, its modifier, its name, the
// definition of its enum, and then its value. The last three are held as the
// elements of arrays are.

// Field is a field of a record. Its name and value share the record's bytes.
type Field struct {
	Name  string
	Type  Type
	Value Value
}

// typeBytes is what a field's kind and modifier take.
const typeBytes = 5

var errRecordInput = pgerr.New(pgerr.FeatureNotSupported, "input of anonymous composite types is not implemented")

// AppendField adds a field to the record in dst.
func AppendField(dst []byte, f Field) []byte {
	b := ArrayBuilder{buf: appendSigned(append(dst, byte(f.Type.Kind)), int64(f.Type.Mod), 4), width: prefixed}
	b.Append(TextValue(f.Name))
	b.Append(TextValue(f.Type.Enum.Definition()))
	b.width = elementWidth(f.Type.Kind)
	b.Append(f.Value)
	return b.buf
}

// RecordFields yields the fields of a record, with their places from zero.
func RecordFields(s string) iter.Seq2[int, Field] {
	return func(yield func(int, Field) bool) {
		for i, rest := 0, s; len(rest) > typeBytes && Kind(rest[0]).Valid(); i++ {
			t := Type{Kind: Kind(rest[0]), Mod: int32(signedAt(rest[1:], 4))}
			a := Array{elements: rest[typeBytes:], class: TextClass, width: prefixed}
			name, _ := a.Next()
			if enum, _ := a.Next(); enum.text != "" {
				t.Enum = EnumerationOf(enum.text)
			}
			a.class, a.width = t.Class(), elementWidth(t.Kind)
			value, _ := a.Next()
			if rest = a.elements; !yield(i, Field{Name: name.text, Type: t, Value: value}) {
				return
			}
		}
	}
}

// maxRecordDepth bounds the recursion of all that reads a record.
const maxRecordDepth = 1000

// CheckRecordDepth fails for a record that has too many levels of records within it.
func CheckRecordDepth(record string) error {
	if nestsBeyond(record, maxRecordDepth) {
		return pgerr.New(pgerr.StatementTooComplex, "rows are nested more than %d deep", maxRecordDepth)
	}
	return nil
}

func nestsBeyond(record string, levels int) bool {
	if levels == 0 || len(record) < levels*typeBytes {
		return levels == 0
	}
	deep := func(v Value) bool { return !v.IsNull() && nestsBeyond(v.text, levels-1) }
	for _, f := range RecordFields(record) {
		if f.Type.Kind == Record && deep(f.Value) {
			return true
		}
		if f.Type.Kind != Record.Array() {
			continue
		}
		for _, element := range ReadArray(f.Value.text, Record).All() {
			if deep(element) {
				return true
			}
		}
	}
	return false
}

func appendRecordText(dst []byte, s string, zone *time.Location) []byte {
	dst = append(dst, '(')
	for i, f := range RecordFields(s) {
		if dst = appendRepeated(dst, ',', min(i, 1)); !f.Value.IsNull() {
			start := len(dst)
			dst = quoteField(AppendText(dst, f.Value, f.Type, zone), start)
		}
	}
	return append(dst, ')')
}

// quoteField quotes what follows start, if it needs that.
func quoteField(dst []byte, start int) []byte {
	end := len(dst)
	if end > start && !bytes.ContainsAny(dst[start:], "(),\"\\ \t\n\r\v\f") {
		return dst
	}
	// Each level of nesting doubles the quotes within it.
	const longest = 1 << 26
	if end-start > longest {
		panic(pgerr.New(pgerr.ProgramLimitExceeded, "the text of a row's field exceeds the maximum allowed (%d bytes)", longest))
	}
	dst = append(dst, '"')
	for _, c := range dst[start:end] {
		if strings.IndexByte(`"\`, c) >= 0 {
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return slices.Delete(append(dst, '"'), start, end)
}

func appendRecordBinary(dst []byte, s string) []byte {
	start := len(dst)
	dst = wire.AppendUint32(dst, 0)
	for i, f := range RecordFields(s) {
		wire.PutUint32(dst[start:], uint32(i+1))
		dst = wire.AppendUint32(wire.AppendUint32(dst, f.Type.OID()), nullLength)
		if at := len(dst); !f.Value.IsNull() {
			dst = AppendBinary(dst, f.Value, f.Type)
			wire.PutUint32(dst[at-4:], uint32(len(dst)-at))
		}
	}
	return dst
}

func appendRecordKey(dst []byte, s string) []byte {
	for _, f := range RecordFields(s) {
		dst = AppendFieldKey(dst, f.Value, f.Type)
	}
	return EndRecordKey(dst)
}

// AppendFieldKey adds a field to the key of a record. Values of two kinds never have one key.
func AppendFieldKey(dst []byte, v Value, t Type) []byte {
	if v.IsNull() {
		return append(dst, nullTag)
	}
	return AppendKey(append(dst, valueTag, byte(t.Kind)), v, t)
}

// CheckFieldTypes fails unless two records' fields at a place from zero can be compared.
func CheckFieldTypes(a, b Type, place int) error {
	if a.Kind == b.Kind && (a.Enum == nil || a.Enum.OID == b.Enum.OID) {
		return nil
	}
	return pgerr.New(pgerr.DatatypeMismatch, "cannot compare dissimilar column types %s and %s at record column %d", a.Plain(), b.Plain(), place+1)
}

// ErrFieldCount is the error for comparing records of which one ends first.
var ErrFieldCount error = pgerr.New(pgerr.DatatypeMismatch, "cannot compare record types with different numbers of columns")

// EndRecordKey follows the last field.
func EndRecordKey(dst []byte) []byte { return append(dst, endTag) }
