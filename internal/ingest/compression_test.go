package ingest

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/terrace/terrace/internal/pgerr"
)

func compress(t *testing.T, c Compression, text string) []byte {
	t.Helper()
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	var err error
	if c == Zstd {
		if w, err = zstd.NewWriter(&out); err != nil {
			t.Fatal(err)
		}
	}
	if _, err = io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot compress")
	}
	return out.Bytes()
}

func TestCompressedStreams(t *testing.T) {
	for _, c := range []Compression{Gzip, Zstd} {
		f := mustFormat(t, "FROM STDIN", loose+", compression "+c.String(), pair)
		first := compress(t, c, "1,a\n2,")
		data := append(bytes.Clone(first), compress(t, c, "b\n")...)
		if got := readAll(bytes.NewReader(data), f, blockSize); got != "1:1|a 2:2|b" || CompressionOf(data) != c {
			t.Errorf("%s, taken for %s: %s", c, CompressionOf(data), got)
		}
		for size := 1; size < len(data); size++ {
			if got := readAll(bytes.NewReader(data[:size]), f, blockSize); size != len(first) && !strings.HasPrefix(got, "22P04 invalid "+c.String()) {
				t.Errorf("%s cut to %d bytes: %s", c, size, got)
			}
			failing := io.MultiReader(bytes.NewReader(data[:size]), iotest.ErrReader(pgerr.New(pgerr.QueryCanceled, "gave up")))
			if got := readAll(failing, f, blockSize); got != "57014 gave up; " {
				t.Errorf("%s failing after %d bytes: %s", c, size, got)
			}
		}
	}
}

func TestExpansionIsLimited(t *testing.T) {
	const frame = 1 << 20
	bomb := bytes.Repeat(compress(t, Zstd, strings.Repeat("\n", frame)), 4*freeExpansion/frame)
	r, err := Zstd.open(bytes.NewReader(bomb))
	if err != nil {
		t.Fatal(err)
	}
	n, err := io.Copy(io.Discard, r)
	if err == nil || pgerr.From(err).Code != pgerr.ProgramLimitExceeded || n < freeExpansion || n > 2*freeExpansion {
		t.Errorf("%d bytes, and %v", n, err)
	}
}
