package ingest

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// fault is an error at a line of a block. Which line of the stream that is
// becomes known only when the blocks before it have been parsed.
type fault struct {
	err    error
	line   int32
	column string
	quoted string
}

// quote adds the offending text, cut short as PostgreSQL does.
func (f *fault) quote(text string) *fault {
	const most = 100
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "..."
	}
	f.quoted = `: "` + text + `"`
	return f
}

func (f *fault) report(format *Format, linesBefore int64) error {
	if f.line == 0 {
		return f.err
	}
	where := fmt.Sprintf("line %d", linesBefore+int64(f.line))
	if format.table != "" {
		where = "COPY " + format.table + ", " + where
	}
	if f.column != "" {
		where += ", column " + f.column
	}
	return pgerr.From(f.err).WithWhere("%s%s", where, f.quoted)
}

func badData(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.BadCopyFileFormat, format, args...)
}

// faultAt returns the fault of a value in a row that ends on a line.
func (b *block) faultAt(value field, line int32, column Column, err error) *fault {
	if b.format.Syntax == BinarySyntax {
		return &fault{err: err, line: line, column: column.Name}
	}
	if b.format.Syntax == JSONSyntax && int(value.start) < b.size {
		line = b.lineAt(int(value.start))
	}
	return (&fault{err: err, line: line, column: column.Name}).quote(b.text(value))
}

// lineAt returns the line of an offset, where line ends may be mixed.
func (b *block) lineAt(offset int) int32 { return 1 + countLineEnds(b.data[:offset]) }

// firstBadByte returns the offset of the first NUL or invalid text, or else the size.
func (b *block) firstBadByte() int {
	data := b.data[:b.size]
	if i := bytes.IndexByte(data, 0); i >= 0 {
		data = data[:i]
	}
	if b.transcoded {
		data, _, _ = bytes.Cut(data, []byte(string(utf8.RuneError)))
	}
	if utf8.Valid(data) {
		return len(data)
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			return i
		}
		i += size
	}
}

func (b *block) encodingFault() *fault {
	f, rest := b.format, vector.Borrow(b.data[b.badByte:b.size])
	err := types.CheckText(rest)
	if strings.HasPrefix(rest, string(utf8.RuneError)) {
		err = pgerr.New(pgerr.UntranslatableCharacter, `invalid byte sequence for encoding "%s"`, cmp.Or(f.Encoding, "UTF-16"))
	}
	if !f.isSaved() {
		return &fault{line: b.line, err: err}
	}
	const hint = "State the file's encoding, such as windows-1252 or utf-16le, with the option encoding."
	return &fault{line: b.lineAt(b.badByte), err: pgerr.From(err).WithHint(hint)}
}
