package ingest

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// binaryTrailer takes the place of a tuple at the end of the binary format.
const binaryTrailer = "\xff\xff"

var errShortTuple = badData("unexpected EOF in COPY data")

// binaryHeader returns the length of the header that data starts with. If the
// header is sound as far as it goes, that may exceed the length of data.
func binaryHeader(data []byte) (int, error) {
	const fixed = len(binarySignature) + 8
	switch {
	case !bytes.HasPrefix(data, []byte(binarySignature)):
		return 0, badData("COPY file signature not recognized")
	case len(data) < fixed:
		return fixed, nil
	case binary.BigEndian.Uint16(data[len(binarySignature):]) != 0:
		return 0, badData("unrecognized critical flags in COPY file header")
	}
	return fixed + int(min(binary.BigEndian.Uint32(data[fixed-4:]), MaxLine)), nil
}

// appendTuple appends the fields of the tuple at an offset of data, and returns
// the offset of the next. It takes a trailer at the end for a short tuple.
func appendTuple(fields []field, data []byte, pos, columns int) ([]field, int, error) {
	if rest := data[pos:]; len(rest) < 2 || string(rest) == binaryTrailer {
		return fields, pos, errShortTuple
	}
	switch count := int(int16(binary.BigEndian.Uint16(data[pos:]))); count {
	case columns:
	case -1:
		return fields, pos, badData("received copy data after EOF marker")
	default:
		return fields, pos, badData("row field count is %d, expected %d", count, columns)
	}
	pos += 2
	for range columns {
		if len(data)-pos < 4 {
			return fields, pos, errShortTuple
		}
		size := int(int32(binary.BigEndian.Uint32(data[pos:])))
		switch pos += 4; {
		case size == -1:
			fields = append(fields, nullField)
		case size < 0:
			return fields, pos, badData("invalid field size")
		case size > len(data)-pos:
			return fields, pos, errShortTuple
		default:
			fields = append(fields, field{uint32(pos), uint32(pos + size)})
			pos += size
		}
	}
	return fields, pos, nil
}

// wholeTuples is wholeRows for the binary format. Data that is malformed counts
// as whole, so that its block reports it.
func (c *cutter) wholeTuples(data []byte) (size int) {
	var err error
	if !c.started {
		if size, err = binaryHeader(data); size > len(data) || len(data) < len(binarySignature) {
			return 0
		}
	}
	for next := size; err == nil; {
		size = next
		c.fields, next, err = appendTuple(c.fields[:0], data, size, len(c.format.columns))
	}
	if errors.Is(err, errShortTuple) {
		return size
	}
	return len(data)
}

// startTuples prepares to split the binary format, and takes its header.
func (b *block) startTuples() *fault {
	if !b.first {
		return nil
	}
	var err error
	if b.pos, err = binaryHeader(b.data[:b.size]); b.pos > b.size {
		err = badData("invalid COPY file header (wrong length)")
	}
	if err != nil {
		return &fault{err: err}
	}
	return nil
}

// splitTuple adds the next tuple as a row. Each counts as a line.
func (b *block) splitTuple() *fault {
	if string(b.data[b.pos:b.size]) == binaryTrailer && b.last {
		b.pos = b.size
		return nil
	}
	b.line++
	var err error
	if b.fields, b.pos, err = appendTuple(b.fields, b.data[:b.size], b.pos, len(b.format.columns)); err != nil {
		return &fault{err: err, line: b.line}
	}
	b.rowLines = append(b.rowLines, b.line)
	return nil
}
