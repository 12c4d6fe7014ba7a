package cache

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

func TestEncodeKeepsValues(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		v := vectortest.Random(r, vectortest.Kind(r), r.IntN([]int{3, 200, 7000}[seed%3]))
		encoded := Encode(v)
		shift := r.IntN(2)
		viewed, err := View(append(make([]byte, shift), encoded.Bytes()...)[shift:])
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, c := range []*Column{encoded, viewed} {
			vectortest.Equal(t, &c.Values, v)
			checkZones(t, c)
			checkDictionary(t, c.Values.Dictionary())
		}
	}
}

func checkZones(t *testing.T, c *Column) {
	v := &c.Values
	if !v.Layout().IsInt() {
		if c.Zones != nil {
			t.Fatalf("layout %d has zones", v.Layout())
		}
		return
	}
	lo, hi := v.TightBounds()
	if gotLo, gotHi := v.Bounds(); gotLo != lo || gotHi != hi || v.Layout() != vector.Narrowest(lo, hi) {
		t.Fatalf("%d to %d has layout %d and bounds %d to %d", lo, hi, v.Layout(), gotLo, gotHi)
	}
	for first := 0; first < v.Len(); first += vector.BlockRows {
		zone := c.Zones[first/vector.BlockRows]
		var present []int64
		var sum int64
		for row := first; row < min(first+vector.BlockRows, v.Len()); row++ {
			if v.Int(row) < zone.Min || v.Int(row) > zone.Max {
				t.Fatalf("row %d is outside %v", row, zone)
			}
			if sum += v.Int(row); !v.IsNull(row) {
				present = append(present, v.Int(row))
			}
		}
		if len(present) > 0 && zone != (Zone{slices.Min(present), slices.Max(present), sum}) {
			t.Fatalf("zone %v is not tight", zone)
		}
	}
}

func checkDictionary(t *testing.T, dict *vector.Dictionary) {
	for i := 1; dict != nil && i < dict.Entries.Len(); i++ {
		if a, b := dict.Entries.Text(i-1), dict.Entries.Text(i); !dict.Sorted || a >= b {
			t.Fatalf("entry %q is before %q", a, b)
		}
	}
}

func texts(rows, distinct int) *vector.Vector {
	v := vector.New(types.TextClass, nil)
	for row := range rows {
		v.AppendText("some long text " + strconv.Itoa(row%distinct))
	}
	return v
}

func TestDictionaryOnlyWhereItPays(t *testing.T) {
	for _, c := range []struct {
		rows, distinct int
		want           vector.Layout
	}{
		{25, 25, vector.Int8},
		{1000, 250, vector.Int16},
		{1000, 251, vector.Views},
		{100_000, 10_000, vector.Int16},
		{100_000, 100_000, vector.Views},
	} {
		if got := Encode(texts(c.rows, c.distinct)).Values.Layout(); got != c.want {
			t.Errorf("%+v: got layout %d", c, got)
		}
	}
}

func TestEncodeDropsWhatIsUnderNulls(t *testing.T) {
	for _, distinct := range []int{10, 1000} {
		v := texts(1000, distinct)
		v.AppendText("a secret under a NULL")
		v.SetNull(1000)
		if bytes.Contains(Encode(v).Bytes(), []byte("secret")) {
			t.Errorf("%d distinct texts: the hidden one was copied", distinct)
		}
	}
}

func TestViewRefusesDamage(t *testing.T) {
	encoded := Encode(texts(20, 3)).Bytes()
	for i := range encoded {
		flipped := slices.Clone(encoded)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, encoded[:i]} {
			if _, err := View(damaged); !pgerr.Is(err, pgerr.DataCorrupted) {
				t.Fatalf("damage at %d: got %v", i, err)
			}
		}
	}
}

// FuzzView repairs the checksum, so as to reach the checks behind it.
func FuzzView(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		f.Add(Encode(vectortest.Random(r, vectortest.Kind(r), 5)).Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = append(aligned(len(data))[:0], data...)
		if len(data) >= headerBytes {
			headerOf(data).checksum = checksum(data)
		}
		if c, err := View(data); err == nil && c.Values.Len() != int(headerOf(data).rows) {
			t.Fatalf("got %d rows", c.Values.Len())
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	for _, rows := range []int{100, 1 << 20} {
		for name, v := range map[string]*vector.Vector{"integers": sequence(0, rows), "few": texts(rows, 7), "unique": texts(rows, rows)} {
			b.Run(strconv.Itoa(rows)+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					Encode(v)
				}
			})
		}
	}
}
