package cache

import (
	"math/rand/v2"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

func TestViewerShowsOneColumnAfterAnother(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var viewer Viewer
	var buffer []byte
	for range 300 {
		want := vectortest.Random(r, vectortest.Kind(r), r.IntN(5000>>r.IntN(10)))
		buffer = Append(buffer[:0], want)
		got, err := viewer.View(buffer)
		if err != nil {
			t.Fatal(err)
		}
		vectortest.Equal(t, &got.Values, want)
	}
}

func TestViewerRefusesWhatWouldMisleadAReader(t *testing.T) {
	withNull := sequence(0, 5)
	withNull.AppendNull()
	decimals := vector.New(types.DecimalClass, nil)
	decimals.AppendDecimal(types.Decimal{Scale: 1})
	decimals.AppendDecimal(types.Decimal{Scale: 2})
	for name, test := range map[string]struct {
		values *vector.Vector
		spoil  func(*header, sections)
	}{
		"a text past the end":   {texts(1000, 1000), func(_ *header, s sections) { s[dataSection][15] = 0xFF }},
		"an entry past the end": {texts(20, 3), func(_ *header, s sections) { s[entrySection][1] = 1 }},
		"a code past the end":   {texts(20, 3), func(_ *header, s sections) { s[dataSection][0], s[zoneSection][8] = 3, 3 }},
		"a wrong zone":          {sequence(0, 5), func(_ *header, s sections) { s[dataSection][0] = 100 }},
		"a NULL past the end":   {withNull, func(_ *header, s sections) { s[nullSection][1] = 1 }},
		"a scaled integer":      {sequence(0, 5), func(h *header, _ sections) { h.scale = 1 }},
		"a huge scale":          {decimals, func(h *header, _ sections) { h.scale = 99 }},
		"a scale of a row":      {decimals, func(_ *header, s sections) { s[displaySection][0] = 3 }},
	} {
		data := Append(nil, test.values)
		h := headerOf(data)
		test.spoil(h, h.split(data))
		h.checksum = checksum(data)
		if _, err := new(Viewer).View(data); !pgerr.Is(err, pgerr.DataCorrupted) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// FuzzViewer repairs the checksum, and reads all of a column that passes.
func FuzzViewer(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		f.Add(Append(nil, vectortest.Random(r, vectortest.Kind(r), 5)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = append(aligned(len(data))[:0], data...)
		if len(data) >= headerBytes {
			headerOf(data).checksum = checksum(data)
		}
		c, err := new(Viewer).View(data)
		if err != nil {
			return
		}
		if _, err := new(Viewer).View(Append(nil, &c.Values)); err != nil {
			t.Fatal(err)
		}
		for row := range c.Values.Len() {
			c.Values.Value(row)
		}
	})
}
