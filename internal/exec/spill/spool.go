package spill

import (
	"errors"
	"io"
	"sync/atomic"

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

var errShareFull = pgerr.New(pgerr.DiskFull, "temporary copies of input would take more than half of the free disk space").
	WithHint("Load smaller files, or fewer at once.")

// Share counts the bytes in all the spools of one user, which may take only half of
// the disk's free space. So the rest of the server always has room to write.
type Share struct{ bytes atomic.Int64 }

// Spooler makes the spools of one user.
type Spooler struct {
	Dir   *Dir
	Share *Share
}

// Spool is a whole stream in a scratch file, where it can be read at any place.
type Spool struct {
	*io.SectionReader
	file  File
	share *Share
}

// Spool reads a stream to its end. An error of the stream is returned as it is.
func (p Spooler) Spool(src io.Reader) (*Spool, error) {
	s := &Spool{file: File{Dir: p.Dir}, share: p.Share}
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
		if err := s.write(piece[:n]); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (s *Spool) write(piece []byte) error {
	held := s.share.bytes.Add(int64(len(piece)))
	if _, err := s.file.add(piece); err != nil {
		return err
	}
	free, err := s.file.Dir.free()
	if err == nil && held > free {
		return errShareFull
	}
	return err
}

// Close drops the bytes.
func (s *Spool) Close() {
	s.share.bytes.Add(-s.file.size.Swap(0))
	s.file.Close()
}
