package ingest

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/terrace/terrace/internal/pgerr"
)

// Compression is the value of COPY's option COMPRESSION.
type Compression uint8

// The compressions.
const (
	Uncompressed Compression = iota
	Gzip
	Zstd
)

var compressionNames = []string{"none", "gzip", "zstd"}

func (c Compression) String() string { return compressionNames[c] }

const (
	// A stream may grow to freeExpansion bytes, and beyond that by maxRatio for
	// each byte that has been read. So a small file cannot cost much.
	freeExpansion = 256 << 20
	maxRatio      = 200
	// maxWindow is the most that the zstd command accepts unasked.
	maxWindow = 128 << 20
)

// CompressionOf returns the compression that the first four bytes of a stream announce.
func CompressionOf(head []byte) Compression {
	// A zstd stream may begin with a frame to skip, which has one of sixteen numbers.
	skippable := len(head) >= 4 && head[0]>>4 == 5 && string(head[1:4]) == "\x2a\x4d\x18"
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return Gzip
	case skippable || bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return Zstd
	}
	return Uncompressed
}

func (c Compression) open(src io.Reader) (io.Reader, error) {
	if c == Uncompressed {
		return src, nil
	}
	e := &expander{compression: c, in: meter{src: src}}
	var err error
	if c == Gzip {
		e.decoder, err = gzip.NewReader(&e.in)
	} else {
		// Without concurrency the decoder starts no goroutine, and needs no closing.
		e.decoder, err = zstd.NewReader(&e.in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}
	if err != nil {
		return nil, e.explain(err)
	}
	return e, nil
}

// meter counts the bytes that are read, and keeps the source's own error.
type meter struct {
	src   io.Reader
	bytes int64
	err   error
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.src.Read(p)
	if m.bytes += int64(n); err != nil && !errors.Is(err, io.EOF) {
		m.err = err
	}
	return n, err
}

// expander decompresses within the limits.
type expander struct {
	compression Compression
	in          meter
	decoder     io.Reader
	bytes       int64
}

func (e *expander) Read(p []byte) (int, error) {
	n, err := e.decoder.Read(p)
	if e.bytes += int64(n); e.bytes > freeExpansion+maxRatio*e.in.bytes {
		return 0, pgerr.New(pgerr.ProgramLimitExceeded, "%s data expands to more than %d times its size", e.compression, maxRatio).
			WithHint("If that is intended, decompress the file first.")
	}
	if err != nil && (!errors.Is(err, io.EOF) || e.in.err != nil) {
		err = e.explain(err)
	}
	return n, err
}

// explain tells a failure of the source from damage in its data. What it returns
// for damage is never taken for the end of the stream.
func (e *expander) explain(err error) error {
	if e.in.err != nil {
		return e.in.err
	}
	return badData("invalid %s data: %s", e.compression, err.Error())
}
