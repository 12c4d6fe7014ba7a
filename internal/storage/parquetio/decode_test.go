package parquetio

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

func TestFloat16(t *testing.T) {
	for half, want := range map[uint16]float64{
		0x3c00: 1, 0xc000: -2, 0x7bff: 65504, 0x0001: 0x1p-24, 0x0400: 0x1p-14,
		0x8000: math.Copysign(0, -1), 0xfc00: math.Inf(-1), 0xfe00: math.NaN(),
	} {
		if got := float16(half); math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("%#x: got %v, want %v", half, got, want)
		}
	}
}

func TestLZ4IsFramedOrBare(t *testing.T) {
	const text = "a page of values, a page of values"
	block := make([]byte, lz4.CompressBlockBound(len(text)))
	n, err := lz4.CompressBlock([]byte(text), block, nil)
	if err != nil {
		t.Fatal(err)
	}
	block = block[:n]
	framed := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(text))), uint32(n)), block...)
	for want, src := range map[string][]byte{text: block, text + text: slices.Concat(framed, framed)} {
		got := make([]byte, len(want))
		if err := decompress(format.Lz4, got, src); err != nil || string(got) != want {
			t.Errorf("got %q, %v", got, err)
		}
		if decompress(format.Lz4, make([]byte, len(want)+1), src) == nil {
			t.Error("a page of the wrong size is read")
		}
	}
}

// FuzzPage reads a page of any type and encoding, and all the values that it claims.
func FuzzPage(f *testing.F) {
	for encoding := range uint8(format.ByteStreamSplit + 1) {
		for physical := range uint8(format.FixedLenByteArray + 1) {
			f.Add(physical, encoding, uint8(0), []byte("\x80\x01\x04\x01\x00\x80\x01\x04\x01\x06abc"))
		}
	}
	f.Fuzz(func(t *testing.T, physical, encoding, more uint8, data []byte) {
		var leaf Leaf
		element := fixed(3)
		if element.Type.Set(format.Type(physical)); leaf.describe(&element) != nil {
			return
		}
		p, n := page{leaf: &leaf}, 1+int(more)
		src := append(make([]byte, 0, len(data)+padding), data...)
		if p.decode(format.Encoding(encoding), src, n, 5) != nil || p.codes != nil {
			return
		}
		v := Values{leaf: &leaf}
		v.add(&p, 0, n, nil)
		if dense, err := v.Decode(); err == nil && dense.Len() != n {
			t.Fatalf("got %d values of %d", dense.Len(), n)
		}
	})
}
