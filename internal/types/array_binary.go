package types

import (
	"math"

	"github.com/terrace/terrace/internal/pgerr"
)

// nullLength is the length of a NULL element in the binary form of an array.
const nullLength = math.MaxUint32

func appendArrayBinary(dst []byte, s string, elem Type) []byte {
	a, start := ReadArray(s, elem.Kind), len(dst)
	dst = wire.AppendUint32(wire.AppendUint32(wire.AppendUint32(dst, uint32(a.Dims())), 0), elem.OID())
	for i := range a.Dims() {
		dst = wire.AppendUint32(wire.AppendUint32(dst, uint32(a.Dim(i).Len)), uint32(a.Dim(i).Lower))
	}
	for _, v := range a.All() {
		at := len(dst)
		if dst = wire.AppendUint32(dst, nullLength); v.IsNull() {
			wire.PutUint32(dst[start+4:], 1)
			continue
		}
		dst = AppendBinary(dst, v, elem)
		wire.PutUint32(dst[at:], uint32(len(dst)-at-4))
	}
	return dst
}

func parseArrayBinary(data []byte, elem Type) (Value, error) {
	dims, data, err := parseArrayHeader(data, elem)
	if err != nil {
		return Value{}, err
	}
	n, err := CheckDims(dims...)
	if err != nil {
		return Value{}, err
	}
	var b ArrayBuilder
	for b.Reset(elem.Kind); b.Len() < n; {
		if len(data) < 4 {
			return Value{}, badLength(len(data), 4)
		}
		var v Value
		length := wire.Uint32(data)
		if data = data[4:]; length != nullLength {
			if int64(length) > int64(len(data)) {
				return v, pgerr.New(pgerr.InvalidBinaryRepresentation, "insufficient data left in message")
			}
			if v, err = ParseBinary(data[:length], elem); err != nil {
				return v, err
			}
			data = data[length:]
		}
		b.Append(v)
	}
	if len(data) > 0 {
		return Value{}, badLength(len(data), 0)
	}
	return TextValue(string(b.Finish(dims...))), nil
}

func parseArrayHeader(data []byte, elem Type) (dims []Dim, rest []byte, err error) {
	const header = 12
	if len(data) < header {
		return nil, nil, badLength(len(data), header)
	}
	word := func(i int) int { return int(int32(wire.Uint32(data[4*i:]))) }
	n := word(0)
	switch given, _ := FromOID(uint32(word(2))); {
	case n < 0:
		return nil, nil, pgerr.New(pgerr.InvalidBinaryRepresentation, "invalid number of dimensions: %d", n)
	case n > MaxDims:
		return nil, nil, tooManyDims(n)
	case word(1)&^1 != 0:
		return nil, nil, pgerr.New(pgerr.InvalidBinaryRepresentation, "invalid array flags")
	case uint32(word(2)) != elem.OID() && elem.Kind != Enum:
		return nil, nil, pgerr.New(pgerr.DatatypeMismatch, "binary data has array element type %d (%s) instead of expected %d (%s)",
			word(2), given, elem.OID(), elem.Plain())
	case len(data) < header+8*n:
		return nil, nil, badLength(len(data), header+8*n)
	}
	for i := range n {
		dims = append(dims, Dim{Len: word(3 + 2*i), Lower: word(4 + 2*i)})
	}
	return dims, data[header+8*n:], nil
}
