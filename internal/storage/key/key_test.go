package key

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func column(values ...types.Value) *vector.Vector {
	v := vector.New(values[0].Class(), nil)
	for _, value := range values {
		v.AppendValue(value)
	}
	return v
}

// firstHash returns the hash of the first value, in the layout that all need.
func firstHash(values ...types.Value) uint64 { return hashesOf(Columns{column(values...)})[0] }

func hashesOf(keys Columns) (all []uint64) {
	for _, hashes := range keys.Hashes() {
		all = append(all, hashes...)
	}
	return all
}

func integers(from, to, step int64) Columns {
	v := vector.New(types.IntegerClass, nil)
	for i := from; i < to; i += step {
		v.AppendInt(i)
	}
	return Columns{v}
}

func TestSearchTakesAnyHint(t *testing.T) {
	even, probe := Sorted{Keys: integers(0, 200, 2)}, integers(-1, 201, 1)
	for row := range probe.Len() {
		for hint := range even.Keys.Len() + 1 {
			if at := even.Search(probe, row, hint); at != row/2 || even.Has(at, probe, row) != (row%2 == 1 && row < 201) {
				t.Fatalf("key %d with hint %d: got %d", row-1, hint, at)
			}
		}
	}
}

func TestFilterKnowsOldKeysAndFewNewOnes(t *testing.T) {
	filter := make(Filter, FilterSize(20_000))
	filter.Add(integers(0, 10_000, 1))
	seen, mistaken := filter.Add(integers(5000, 20_000, 1)), 0
	for row := range 15_000 {
		if row < 5000 && !seen.Has(row) {
			t.Fatalf("row %d was forgotten", row)
		} else if row >= 5000 && seen.Has(row) {
			mistaken++
		}
	}
	if mistaken > 100 {
		t.Fatalf("%d new keys were taken for old", mistaken)
	}
}

func TestEqualKeysHashAlike(t *testing.T) {
	number := func(text string) types.Value {
		d, err := types.ParseDecimal(text)
		if err != nil {
			t.Fatal(err)
		}
		return types.DecimalValue(d)
	}
	long := strings.Repeat("7", 50)
	for i, pair := range [][2][]types.Value{
		{{number("1.5")}, {number("1.500")}},
		{{number("-0.50")}, {number("-0.5"), number(long[:30])}},
		{{number("100")}, {number("100.0"), number("NaN")}},
		{{number("0")}, {number("0.00"), number(long)}},
		{{number(long[:30])}, {number(long[:30] + ".0"), number(long)}},
		{{types.FloatValue(0)}, {types.FloatValue(math.Copysign(0, -1))}},
		{{types.FloatValue(math.NaN())}, {types.FloatValue(-math.NaN())}},
		{{types.SpanValue(types.Span{Months: 1})}, {types.SpanValue(types.Span{Days: 29, Micros: 86400e6})}},
	} {
		if firstHash(pair[0]...) != firstHash(pair[1]...) {
			t.Errorf("pair %d hashes differently", i)
		}
	}
}

// Stored indexes would miss rows if the hash changed without Version.
func TestHashIsThatOfItsVersion(t *testing.T) {
	hashes := hashesOf(Columns{column(types.IntValue(42)), column(types.TextValue("terrace"))})
	if want := map[int]uint64{1: 0x84bf0c838f3a1db3}[Version]; hashes[0] != want {
		t.Fatalf("got %#x, want %#x", hashes[0], want)
	}
}

func TestIndexFindsTheLastRowOfEachKey(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func(rows int) (Columns, [][2]int) {
		keys, plain := Columns{vector.New(types.IntegerClass, nil), vector.New(types.TextClass, nil)}, make([][2]int, rows)
		for i := range plain {
			plain[i] = [2]int{random.IntN(300), random.IntN(300)}
			keys[0].AppendInt(int64(plain[i][0]))
			keys[1].AppendText(strconv.Itoa(plain[i][1]))
		}
		return keys, plain
	}
	for _, rows := range []int{1, 2, 1000, 40000} {
		keys, plain := draw(rows)
		last := map[[2]int]int{}
		for row, k := range plain {
			last[k] = row
		}
		index := make(Index, IndexSize(rows))
		index.Fill(keys, func(int, int) bool { return true })

		probe, probed := draw(5000)
		hashes := hashesOf(probe)
		for row, k := range probed {
			want, there := last[k]
			if got, found := index.Find(keys, probe, row, hashes[row]); found != there || found && got != want {
				t.Fatalf("key %v of %d: got %d, %t; want %d, %t", k, rows, got, found, want, there)
			}
		}
	}
}
