package types

import "strconv"

// RegValue returns a value of a kind such as regclass. Without a name it is
// shown as its number.
func RegValue(oid uint32, name string) Value {
	switch {
	case name != "":
	case oid == 0:
		name = "-"
	default:
		name = strconv.FormatUint(uint64(oid), 10)
	}
	return TextValue(string(wire.AppendUint32(nil, oid)) + name)
}

// RegOID returns the oid in a value of a kind such as regclass.
func RegOID(s string) uint32 {
	var oid [4]byte
	copy(oid[:], s)
	return wire.Uint32(oid[:])
}
