package ingest

import "strings"

// In JSON a block's line counts the line ends before pos, since a block may end
// within a line. Between objects, pos is at the next one or at the block's end.

// startObjects moves to the first object. A later block starts where one has ended.
func (b *block) startObjects() *fault {
	if b.format.Syntax == JSONSyntax && !b.first {
		return b.endObject()
	}
	if b.pos = b.skipGap(0, true); !b.inArray {
		return nil
	}
	if b.pos = b.skipGap(b.pos+1, true); b.pos == b.size || b.data[b.pos] == ']' {
		return b.endObject()
	}
	return nil
}

// endObject moves from the end of an object to the next.
func (b *block) endObject() *fault {
	if end := b.skipSpace(b.pos); b.format.Syntax == JSONSyntax {
		b.pos = end
	} else if isNewline(b.data[end]) {
		b.pos = b.skipGap(end, true)
	} else {
		return b.unexpected(end, "the end of the line")
	}
	switch c := b.data[b.pos]; {
	case !b.inArray, b.pos == b.size && !b.last:
	case c == ',':
		if b.pos = b.skipSpace(b.pos + 1); b.pos == b.size {
			return b.unexpected(b.pos, "an object")
		}
	case c != ']':
		return b.unexpected(b.pos, `"," or "]"`)
	default:
		if b.pos = b.skipSpace(b.pos + 1); b.pos < b.size {
			return b.unexpected(b.pos, "the end of the data")
		}
	}
	return nil
}

// wholeObjects is wholeRows for JSON in any layout. Outside strings, only braces
// tell where an outermost object ends.
func (c *cutter) wholeObjects(data []byte) (size int) {
	depth, quoted, escaped := 0, false, -1
	for i := range c.finder.all(data, [4]byte{'"', '\\', '{', '}'}) {
		switch c := data[i]; {
		case i == escaped:
		case c == '"':
			quoted = !quoted
		case c == '\\':
			escaped = i + 1
		case quoted:
		case c == '{':
			depth++
		default:
			if depth--; depth <= 0 {
				size = i + 1
			}
		}
	}
	return size
}

// unexpected returns the fault of malformed JSON at an offset.
func (b *block) unexpected(offset int, expected string) *fault {
	err := badData("invalid JSON: expected %s", expected)
	switch {
	case offset >= b.size && b.last:
		err = err.WithDetail("The data ends too early.")
	case b.format.Syntax == NDJSONSyntax && (isNewline(b.data[offset]) || b.data[offset] == '['):
		err = err.WithHint("For an array, or objects of several lines, use the format json.")
	}
	return b.faultNear(offset, err)
}

// faultNear returns a fault that quotes its line from a little before an offset.
func (b *block) faultNear(offset int, err error) *fault {
	if b.badByte <= offset && b.badByte < b.size {
		return b.encodingFault()
	}
	const lead = 30
	start := max(offset-lead, 0)
	text := b.text(field{uint32(start), uint32(b.badByte)})
	if i := strings.LastIndexAny(text[:offset-start], "\r\n"); i >= 0 {
		text = text[i+1:]
	}
	if i := strings.IndexAny(text, "\r\n"); i >= 0 {
		text = text[:i]
	}
	return (&fault{err: err, line: b.lineAt(offset)}).quote(strings.ToValidUTF8(text, ""))
}
