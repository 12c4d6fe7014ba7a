package pgwire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// maxLoginMessage limits a message from a client that has not logged in.
	maxLoginMessage = 10_000
	// maxMessage limits any other message but CopyData, which is streamed.
	maxMessage = 64 << 20

	inputSize  = 16 << 10
	lengthSize = 4
)

// input reads a client's messages. A read that is interrupted by a deadline
// loses nothing, so the connection stays in step after a cancelled COPY.
type input struct {
	buffer *bufio.Reader
	// left counts the bytes of the current message that are not consumed yet.
	left int
}

// next skips what is left of the current message, and returns the type of the
// one that follows.
func (in *input) next() (byte, error) {
	header, err := in.header(1)
	if err != nil {
		return 0, err
	}
	return header[0], nil
}

// header consumes a length that follows a type of 0 or 1 bytes, and returns both.
func (in *input) header(typeSize int) ([]byte, error) {
	skipped, err := in.buffer.Discard(in.left)
	if in.left -= skipped; err != nil {
		return nil, err
	}
	header, err := in.buffer.Peek(typeSize + lengthSize)
	if err != nil {
		return nil, err
	}
	length := int32(binary.BigEndian.Uint32(header[typeSize:]))
	if length < lengthSize {
		return nil, violation("invalid message length")
	}
	in.left = int(length) - lengthSize
	_, err = in.buffer.Discard(len(header))
	return header, err
}

// body returns the rest of the current message, valid until the next read.
func (in *input) body(limit int) ([]byte, error) {
	switch {
	case in.left > limit:
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "message of %d bytes exceeds the limit of %d bytes", in.left, limit)
	case in.left <= inputSize:
		return in.buffer.Peek(in.left)
	}
	// The buffer grows with the bytes that arrive, not with the length claimed.
	var large bytes.Buffer
	_, err := io.CopyN(&large, in, int64(in.left))
	return large.Bytes(), err
}

// follows reports whether the next message has already arrived, and is of a type.
func (in *input) follows(kind byte) bool {
	if in.buffer.Buffered() <= in.left {
		return false
	}
	ahead, _ := in.buffer.Peek(in.left + 1)
	return ahead[in.left] == kind
}

// Read reads from the current message, which must have bytes left.
func (in *input) Read(p []byte) (int, error) {
	n, err := in.buffer.Read(p[:min(len(p), in.left)])
	in.left -= n
	return n, err
}

func violation(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.ProtocolViolation, format, args...)
}

// malformed turns the error of decoding a message into the client's.
func malformed(err error) error {
	if err == nil {
		return nil
	}
	return violation("invalid message format")
}
