package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/terrace/terrace/internal/pgerr"
)

func withFooter(footer []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(append([]byte(Magic), footer...), uint32(len(footer))), Magic...)
}

func TestBadFiles(t *testing.T) {
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "22P04 file is not Parquet"},
		{[]byte("a,b\n1,2\n3,4\n5,6\n"), "22P04 file is not Parquet"},
		{[]byte("PARE....\x04\x00\x00\x00PARE"), "0A000"},
		{[]byte("PAR1\xff\xff\xff\x7fPAR1"), "22P04 Parquet file is damaged: its footer is longer"},
		{withFooter(bytes.Repeat([]byte{0xfc}, 1<<20)), "22P04 Parquet file is damaged: its footer is invalid: it nests too deeply"},
		{withFooter(append([]byte{0x29, 0xfc, 0x80, 0x80, 0x40}, make([]byte, 1<<20+1)...)), "54000"},
	} {
		if got := show(c.file); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAnUnknownTimeUnitIsNoDamage(t *testing.T) {
	file := oneColumn(t, library.TimestampAdjusted(library.Nanosecond, false), []any{int64(1)})
	// These are the fields isAdjustedToUTC and unit, whose third member becomes a ninth.
	later := bytes.Replace(file, []byte{0x12, 0x1c, 0x3c, 0, 0}, []byte{0x12, 0x1c, 0x9c, 0, 0}, 1)
	if _, err := Open(bytes.NewReader(later), int64(len(later)), nil); err != nil {
		t.Error(err)
	}
	if got := show(later); !strings.HasPrefix(got, "0A000") {
		t.Error(got)
	}
}

// seeds are small files with no page checksum to hide damage from the decoders.
func seeds(t testing.TB) [][]byte {
	type encoded struct {
		Delta  int64   `parquet:"a,delta"`
		Prefix string  `parquet:"b,delta"`
		Coded  *string `parquet:"c,dict,optional"`
		Split  float64 `parquet:"d,split"`
		Plain  string  `parquet:"e,plain"`
		Flag   bool    `parquet:"f"`
	}
	text := "some words of text"
	rows := []encoded{{1, text, &text, 1, text, true}, {900, text + "!", nil, 2, "", false}}
	files := [][]byte{fromRows(t, rows), fromRows(t, nestedRows(), library.DataPageVersion(1))}
	for _, file := range files {
		f, err := Open(bytes.NewReader(file), int64(len(file)), nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, chunk := range f.groups[0].Columns {
			for _, at := range []int64{chunk.MetaData.DictionaryPageOffset, chunk.MetaData.DataPageOffset} {
				if at > 0 {
					clearChecksum(file[at:])
				}
			}
		}
	}
	return files
}

// clearChecksum overwrites the fourth integer field of a page's header with a zero of the same length.
func clearChecksum(header []byte) {
	size := 0
	for range 4 {
		header = header[size+1:]
		_, size = binary.Uvarint(header)
	}
	for i := range size {
		header[i] &= 0x80
	}
}

func checkSurvives(t *testing.T, file []byte) {
	if _, _, err := load(file, 1<<16); pgerr.Is(err, pgerr.InternalError) {
		t.Fatal(err)
	}
}

func TestDamageGivesAnError(t *testing.T) {
	for _, file := range seeds(t) {
		if _, all, err := load(file, math.MaxInt); err != nil || all.Rows != 2 {
			t.Fatal(err)
		}
		for i := range file {
			damaged := slices.Clone(file)
			damaged[i] ^= 1 << (i % 8)
			checkSurvives(t, damaged)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range seeds(f) {
		f.Add(file)
	}
	f.Fuzz(checkSurvives)
}
