package ingest

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Open returns the bytes of src decompressed, and as UTF-8 if they are text. Every
// line is still there.
func (o Options) Open(src io.Reader) (io.Reader, error) {
	from, err := lookUpEncoding(o.Encoding)
	if err != nil {
		return nil, err
	}
	if src, err = o.Compression.open(src); err != nil {
		return nil, err
	}
	if o.complete(); !o.isSaved() && from == nil {
		return src, nil
	}
	var decoder transform.Transformer = transform.Nop
	if from != nil {
		decoder = from.NewDecoder()
	}
	// A transformer asks for only a few kilobytes at a time.
	buffered := bufio.NewReaderSize(src, 64<<10)
	start, err := buffered.Peek(1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if o.isSaved() {
		decoder = unicode.BOMOverride(decoder)
	}
	text := transform.NewReader(buffered, decoder)
	// UTF-16's byte-order marks start with such a byte, and no UTF-8 has one.
	if from != nil || len(start) > 0 && start[0] >= 0xfe {
		return transcoded{text}, nil
	}
	return text, nil
}

// transcoded is text from another encoding, in which U+FFFD stands for bytes that mean nothing.
type transcoded struct{ io.Reader }

// IsTranscoded reports whether what Open has returned comes from another encoding than UTF-8.
func IsTranscoded(text io.Reader) bool {
	_, is := text.(transcoded)
	return is
}

// lookUpEncoding returns nil for UTF-8, which is checked and not decoded.
func lookUpEncoding(name string) (encoding.Encoding, error) {
	name = strings.ToLower(name)
	if name == "" || name == "utf8" || name == "utf-8" || name == "unicode" {
		return nil, nil
	}
	// PostgreSQL writes windows-1252 as WIN1252, and Python as cp1252.
	name = strings.NewReplacer("win125", "windows-125", "cp125", "windows-125").Replace(name)
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		return nil, invalid(`argument to option "encoding" must be a valid encoding name`).
			WithHint("Use a name such as windows-1252, latin1, shift_jis or utf-16le.")
	}
	return found, nil
}

// skipLines returns what follows the first n lines, whose ends may be mixed.
func skipLines(src io.Reader, n int) (io.Reader, error) {
	r := bufio.NewReader(src)
	for previous := byte(0); ; {
		c, err := r.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return strings.NewReader(""), nil
		case err != nil:
			return nil, err
		case c == '\n' && previous == '\r':
		case n == 0:
			return r, r.UnreadByte()
		case isNewline(c):
			n--
		}
		previous = c
	}
}
