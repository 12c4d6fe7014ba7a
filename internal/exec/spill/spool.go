package spill

import (
	"errors"
	"io"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// MaxSpool is the most bytes that a Spool holds.
	MaxSpool   = 32 << 30
	spoolPiece = 256 << 10
)

// ErrLongSpool refuses a stream of more than MaxSpool bytes.
var ErrLongSpool = pgerr.New(pgerr.ProgramLimitExceeded, "input that needs a temporary copy exceeds the limit of %d GiB", MaxSpool>>30).
	WithHint("Split it, or give terrace load a text file by its name.")

// Spool is a whole stream in a scratch file, where it can be read at any place.
type Spool struct {
	*io.SectionReader
	file File
}

// Spool reads a stream to its end. An error of the stream is returned as it is.
func (d *Dir) Spool(src io.Reader) (*Spool, error) {
	s := &Spool{file: File{Dir: d}}
	if err := s.fill(src, MaxSpool); err != nil {
		s.Close()
		return nil, err
	}
	s.SectionReader = io.NewSectionReader(s.file.file, 0, s.file.size.Load())
	return s, nil
}

func (s *Spool) fill(src io.Reader, limit int64) error {
	piece := make([]byte, spoolPiece)
	for {
		n, err := src.Read(piece)
		if s.file.size.Load()+int64(n) > limit {
			return ErrLongSpool
		}
		if _, err := s.file.Write(piece[:n]); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// Close drops the bytes.
func (s *Spool) Close() { s.file.Close() }
