// Package parquetio owns Parquet's schemas, types and pages, and turns vectors
// into column chunks and back. Segments and users' files are both made of these.
//
// It trusts nothing that it reads: every count and offset is checked, and what
// grows with a file's claims is drawn from an arena. It uses parquet-go for the
// metadata and for encoding, but has page decoders of its own. That library's reader
// and writer box each value, and its decoders allocate on the heap whatever a page
// asks for, which no memory limit could bound.
package parquetio

import (
	"errors"
	"io"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// Magic starts and ends a file.
	Magic = "PAR1"
	// TailBytes is what follows the footer: its length, and Magic.
	TailBytes = 4 + len(Magic)
)

// Damaged returns the error for a file that breaks the format's rules.
func Damaged(format string, args ...any) error {
	return pgerr.New(pgerr.BadCopyFileFormat, "Parquet file is damaged: "+format, args...)
}

var (
	errShort = Damaged("it is cut short")
	errPage  = Damaged("a page does not hold what its header says")
)

// ReadAt fills dst from an offset of a file.
func ReadAt(file io.ReaderAt, dst []byte, offset int64) error {
	switch n, err := file.ReadAt(dst, offset); {
	case n == len(dst):
		return nil
	case errors.Is(err, io.EOF):
		return errShort
	default:
		return pgerr.New(pgerr.IOError, "could not read Parquet file: %w", err)
	}
}

// RowError is the failure of one row among those that were read together.
type RowError struct {
	Row int
	Err error
}

func (e *RowError) Error() string { return e.Err.Error() }

func (e *RowError) Unwrap() error { return e.Err }
