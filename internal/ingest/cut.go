package ingest

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// MaxLine is the most bytes that one row may take in a stream.
	MaxLine = 64 << 20
	// blockSize keeps a block and its fields in a core's cache, and its parsing
	// near a millisecond.
	blockSize = 512 << 10
	firstRead = 16 << 10
)

// cutter cuts a stream into blocks that end where a row ends. This is the only
// serial step of reading, so it looks at as few bytes as it can.
type cutter struct {
	src       io.Reader
	format    *Format
	blockSize int
	// newline is how lines end, as the first one did; it is empty until then.
	newline string
	// carry holds the start of the next block.
	carry          []byte
	fields         []field
	finder         finder
	started, ended bool
	// inArray says that the objects of JSON are the elements of an array.
	inArray    bool
	transcoded bool
}

// fill gives b the next rows of the stream.
func (c *cutter) fill(b *block) error {
	if !c.started {
		if err := c.open(); err != nil {
			return err
		}
	}
	b.reset(c.format, !c.started)
	data := b.data[:0]
	data = append(data, c.carry...)
	size := 0
	for want := len(data) + c.blockSize; size == 0 && !c.ended; want *= 2 {
		var err error
		if data, err = c.read(data, min(want, MaxLine)); err != nil {
			return err
		}
		c.findNewline(data)
		if size = len(data); !c.ended {
			size = c.wholeRows(data)
		}
		if size == 0 && len(data) >= MaxLine {
			b.fault = &fault{line: 1, err: pgerr.New(pgerr.ProgramLimitExceeded, "COPY line exceeds the limit of %d bytes", MaxLine)}
			c.ended = true
		}
	}
	if !c.started {
		c.inArray = bytes.HasPrefix(bytes.TrimLeft(data, " \t\r\n"), []byte("["))
	}
	b.inArray, b.transcoded = c.inArray && c.format.Syntax == JSONSyntax, c.transcoded
	c.started, c.carry = true, append(c.carry[:0], data[size:]...)
	b.data, b.size, b.newline, b.last = data[:size], size, c.newline, c.ended
	return nil
}

// open puts the stream's text, from its first line that counts, in place of its bytes.
func (c *cutter) open() (err error) {
	c.src, err = c.format.Open(c.src)
	if c.transcoded = IsTranscoded(c.src); err == nil && c.format.Skip > 0 {
		c.src, err = skipLines(c.src, c.format.Skip)
	}
	return err
}

// read extends data to want bytes, or to the end of the stream.
func (c *cutter) read(data []byte, want int) ([]byte, error) {
	for len(data) < want && !c.ended {
		if len(data) == cap(data) {
			data = slices.Grow(data, min(max(firstRead, 3*len(data)), want-len(data))+len(padding))
		}
		n, err := c.src.Read(data[len(data):min(want, cap(data))])
		data = data[:len(data)+n]
		if c.ended = errors.Is(err, io.EOF); err != nil && !c.ended {
			return nil, err
		}
	}
	return data, nil
}

// drain discards whatever follows an end marker.
func (c *cutter) drain() error {
	if c.ended {
		return nil
	}
	c.ended = true
	_, err := io.Copy(io.Discard, c.src)
	return err
}

func (c *cutter) findNewline(data []byte) {
	if c.newline != "" || !c.format.Syntax.isDelimited() || c.format.Loose {
		return
	}
	switch rest := data[c.format.lineEnd(data):]; {
	case bytes.HasPrefix(rest, []byte("\r\n")):
		c.newline = "\r\n"
	case len(rest) > 0 && (rest[0] == '\n' || len(rest) > 1 || c.ended):
		c.newline = string(rest[:1])
	}
}

// wholeRows returns the length of the complete rows that data starts with.
func (c *cutter) wholeRows(data []byte) int {
	f := c.format
	switch {
	case f.Syntax == BinarySyntax:
		return c.wholeTuples(data)
	case f.Syntax == JSONSyntax:
		return c.wholeObjects(data)
	case f.isSaved():
		return c.wholeLooseLines(data)
	case c.newline == "":
		return 0
	}
	final := c.newline[len(c.newline)-1]
	switch {
	case f.Syntax == TextSyntax:
		return lastUnescaped(data, final) + 1
	case f.Escape == f.Quote:
		return lastUnquoted(data, final, f.Quote) + 1
	}
	size := 0
	for i := f.lineEnd(data); i < len(data); i += 1 + f.lineEnd(data[i+1:]) {
		if data[i] == final {
			size = i + 1
		}
	}
	return size
}

// lastUnescaped returns the index of the last c that follows an even number of
// backslashes, or -1.
func lastUnescaped(data []byte, c byte) int {
	for {
		i := bytes.LastIndexByte(data, c)
		if i < 0 {
			return i
		}
		if data = bytes.TrimRight(data[:i], `\`); (i-len(data))%2 == 0 {
			return i
		}
	}
}

// lastUnquoted returns the index of the last c that follows an even number of
// quotes, or -1.
func lastUnquoted(data []byte, c, quote byte) int {
	quotes := bytes.Count(data, []byte{quote})
	for i := len(data) - 1; i >= 0; i-- {
		if data[i] == quote {
			quotes--
		} else if data[i] == c && quotes%2 == 0 {
			return i
		}
	}
	return -1
}

// lineEnd returns the index of the carriage return or newline that ends the
// first line of data, or else its length.
func (f *Format) lineEnd(data []byte) int {
	quoted := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case f.Syntax == TextSyntax && c == '\\', quoted && f.escapes(data[i:]):
			i++
		case f.Syntax == CSVSyntax && c == f.Quote:
			quoted = !quoted && (!f.Loose || f.startsField(data, i))
		case !quoted && isNewline(c):
			return i
		}
	}
	return len(data)
}

// escapes reports whether data, which is inside quotes, starts with an escape
// and the byte that it protects.
func (f *Format) escapes(data []byte) bool {
	return data[0] == f.Escape && len(data) > 1 && (data[1] == f.Quote || data[1] == f.Escape)
}
