package types

import (
	"time"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/jsonpath"
	"github.com/terrace/terrace/internal/pgerr"
)

// This file has the forms of every type of TextClass.

func parseBytes(text string, t Type, zone *time.Location, now int64) (Value, error) {
	if err := CheckText(text); err != nil {
		return Value{}, err
	}
	if t.Kind&arrayBit != 0 {
		return parseArray(text, t.Elem(), zone, now)
	}
	var err error
	switch t.Kind {
	case UUID:
		text, err = parseUUID(text)
	case Bytea:
		text, err = parseBytea(text)
	case Enum:
		err = t.Enum.check(text)
	case JSON:
		err = jsondoc.Check(text)
	case JSONB:
		text, err = jsondoc.Normal(text)
	case JSONPath:
		text, err = jsonpath.Normal(text)
	case RegClass, RegType, RegNamespace, RegRole, RegProcedure, RegProc:
		oid, err := parseOID(text)
		return RegValue(uint32(oid), ""), err
	case Record:
		err = errRecordInput
	case Void:
		text = ""
	case Int2Vector, OIDVector:
		return parseVector(text, t.Elem())
	case Name, InternalChar:
		text = TruncateText(text, t)
	default:
		text, err = FitText(text, t)
	}
	return TextValue(text), err
}

// AppendBytes appends the text form of a value of any type of TextClass.
func AppendBytes(dst []byte, s string, t Type, zone *time.Location) []byte {
	if t.Kind&arrayBit != 0 {
		return appendArrayText(dst, s, t.Elem(), zone)
	}
	switch t.Kind {
	case UUID:
		return appendUUID(dst, s)
	case RegClass, RegType, RegNamespace, RegRole, RegProcedure, RegProc:
		return append(dst, s[min(len(s), 4):]...)
	case Bytea:
		return appendHex(append(dst, `\x`...), s)
	case Record:
		return appendRecordText(dst, s, zone)
	case Int2Vector, OIDVector:
		return appendVectorText(dst, s, t.Kind.Elem())
	default:
		dst = append(dst, s...)
		return AppendPadding(dst, dst[len(dst)-len(s):], t)
	}
}

// jsonbVersion comes before the text in the binary form of a jsonb or a jsonpath.
const jsonbVersion = 1

func parseBytesBinary(data []byte, t Type) (Value, error) {
	if t.Kind.IsArray() {
		return parseArrayBinary(data, t.Elem())
	}
	switch t.Kind {
	case UUID, Bytea:
		return TextValue(string(data)), nil
	case RegClass, RegType, RegNamespace, RegRole, RegProcedure, RegProc:
		return RegValue(wire.Uint32(data), ""), nil
	case InternalChar:
		return TextValue(InternalCharOf(data[0])), nil
	case JSONB, JSONPath:
		if len(data) == 0 || data[0] != jsonbVersion {
			return Value{}, pgerr.New(pgerr.InvalidBinaryRepresentation, "unsupported %s version number", t)
		}
		return Parse(string(data[1:]), t, nil)
	default:
		return Parse(string(data), t, nil)
	}
}

func appendBytesBinary(dst []byte, s string, t Type) []byte {
	if t.Kind.IsArray() {
		return appendArrayBinary(dst, s, t.Elem())
	}
	switch t.Kind {
	case UUID, Bytea:
		return append(dst, s...)
	case RegClass, RegType, RegNamespace, RegRole, RegProcedure, RegProc:
		return wire.AppendUint32(dst, RegOID(s))
	case Record:
		return appendRecordBinary(dst, s)
	case InternalChar:
		return append(dst, InternalCharByte(s))
	case JSONB, JSONPath:
		return append(append(dst, jsonbVersion), s...)
	default:
		return AppendBytes(dst, s, t, nil)
	}
}

// HeldAsText reports whether a value of the kind is held as its text form,
// padding aside.
func (k Kind) HeldAsText() bool {
	return k.IsString() || k == Enum || k == JSON || k == JSONB || k == Void
}
