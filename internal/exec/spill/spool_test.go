package spill

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSpool(t *testing.T) {
	dir := &Dir{Path: t.TempDir()}
	for _, text := range []string{"", "short", strings.Repeat("0123456", spoolPiece/3)} {
		s, err := dir.Spool(iotest.DataErrReader(strings.NewReader(text)))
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
	if _, err := dir.Spool(iotest.ErrReader(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a stream that is cut off gave %v", err)
	}
	s := &Spool{file: File{Dir: dir}}
	defer s.Close()
	if err := s.fill(strings.NewReader("12345"), 4); !errors.Is(err, ErrLongSpool) {
		t.Errorf("a stream past the limit gave %v", err)
	}
}
