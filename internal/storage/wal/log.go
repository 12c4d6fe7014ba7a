// Package wal owns a database's log: checksummed frames, in numbered files on a
// disk or in numbered objects of a bucket. It knows nothing of what they hold.
package wal

import (
	"errors"
	"path"
	"strconv"
	"strings"
)

// Log is the writing end of a log. It is safe for concurrent use.
type Log interface {
	// Append durably adds one frame, whose payload is the records end to end.
	Append(records ...[]byte) error
	// Rotate starts a new file and returns its number. Every frame so far lies in
	// the files before it.
	Rotate() (uint64, error)
	// Position returns that of the last frame.
	Position() Position
	// Close frees what the log holds until the next Append.
	Close() error
}

// Position names an object and, through its checksum, all that came before it. The
// zero Position lies before any.
type Position struct{ Number, Sum uint64 }

var (
	// ErrUncertain is matched by the error of an Append whose frame a recovery may
	// yet find. The next Append or Rotate that succeeds has ruled that frame out.
	ErrUncertain = errors.New("the write may have been stored")
	// ErrFenced says that the log has gone on without this writer, who has added
	// nothing, and never will.
	ErrFenced = errors.New("the log has another writer")
)

// Number returns the one that a file's name starts with.
func Number(name string) (number uint64, ok bool) {
	digits, _, _ := strings.Cut(path.Base(name), ".")
	number, err := strconv.ParseUint(digits, 10, 64)
	return number, err == nil
}
