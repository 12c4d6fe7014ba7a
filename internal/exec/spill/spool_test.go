package spill

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestSpool(t *testing.T) {
	dir := &Dir{Path: t.TempDir()}
	spooler := Spooler{dir, new(Share)}
	for _, text := range []string{"", "short", strings.Repeat("0123456", spoolPiece/3)} {
		s, err := spooler.Spool(iotest.DataErrReader(strings.NewReader(text)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(s); string(got) != text || err != nil {
			t.Errorf("got %d bytes and %v, want %d", len(got), err, len(text))
		}
		if names, _ := os.ReadDir(dir.Path); len(names) > 0 {
			t.Errorf("the file has a name: %v", names)
		}
		s.Close()
	}
	if _, err := spooler.Spool(iotest.ErrReader(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a stream that is cut off gave %v", err)
	}
	s := &Spool{file: File{Dir: dir}, share: spooler.Share}
	defer s.Close()
	if err := s.fill(strings.NewReader("12345"), 4); !errors.Is(err, ErrLongSpool) {
		t.Errorf("a stream past the limit gave %v", err)
	}
}

func TestShareLeavesRoom(t *testing.T) {
	const more = 1 << 60
	dir := &Dir{Path: t.TempDir()}
	greedy, other := Spooler{dir, new(Share)}, Spooler{dir, new(Share)}
	greedy.Share.bytes.Store(more)
	if _, err := greedy.Spool(strings.NewReader("x")); !pgerr.Is(err, pgerr.DiskFull) || greedy.Share.bytes.Load() != more {
		t.Errorf("past its share: %v, with %d bytes", err, greedy.Share.bytes.Load())
	}
	s, err := other.Spool(strings.NewReader("abc"))
	if err != nil {
		t.Fatal(err)
	}
	held := other.Share.bytes.Load()
	if s.Close(); held != 3 || other.Share.bytes.Load() != 0 {
		t.Errorf("held %d bytes, and %d once closed", held, other.Share.bytes.Load())
	}
}
