package order

import (
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

func stableOrder(keys []Key) []uint32 {
	rows := make([]uint32, keys[0].Values.Len())
	values := make([][]types.Value, len(rows))
	for row := range rows {
		rows[row] = uint32(row)
		for _, key := range keys {
			values[row] = append(values[row], key.Values.Value(row))
		}
	}
	slices.SortStableFunc(rows, func(i, j uint32) int {
		for k, key := range keys {
			switch a, b := values[i][k], values[j][k]; {
			case a.IsNull() && b.IsNull():
			case a.IsNull() || b.IsNull():
				if a.IsNull() == key.NullsFirst {
					return -1
				}
				return 1
			case types.Compare(a, b) == 0:
			case key.Descending:
				return types.Compare(b, a)
			default:
				return types.Compare(a, b)
			}
		}
		return 0
	})
	return rows
}

func atOnce(tasks int, run func(int)) error {
	var running sync.WaitGroup
	for task := range tasks {
		running.Go(func() { run(task) })
	}
	running.Wait()
	return nil
}

func TestSortIsTheStableOrder(t *testing.T) {
	pool := memory.NewPool(1 << 30)
	defer pool.Close()
	s := Sorter{Arena: pool.NewArena()}
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 0))
		rows := r.IntN([]int{8, 60, 60, 600, 600}[seed%5])
		if seed%50 == 0 {
			rows = 10000
		}
		if seed%200 == 1 {
			rows = uncachedRows
		}
		keys := make([]Key, 1+r.IntN(4))
		for i := range keys {
			keys[i] = Key{vectortest.Random(r, vectortest.Kind(r), rows), r.IntN(2) == 0, r.IntN(2) == 0}
		}
		want := stableOrder(keys)
		if !slices.Equal(s.Sort(keys), want) || s.WasSorted() != slices.IsSorted(want) {
			t.Fatalf("seed %d: wrong order of %d rows", seed, rows)
		}
		if got, err := s.SortInParallel(keys, 1+r.IntN(9), atOnce); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: wrong order of %d rows in parallel: %v", seed, rows, err)
		}
		for i, key := range keys {
			keys[i].Values = vector.New(key.Values.Class(), nil)
			keys[i].Values.Gather(key.Values, want)
		}
		if !slices.IsSorted(s.Sort(keys)) || !s.WasSorted() {
			t.Fatalf("seed %d: sorted rows were moved", seed)
		}
	}
	if s.Free(); pool.Used() != 0 {
		t.Errorf("%d bytes are still held", pool.Used())
	}
}

// shopKeys returns a skewed tenant, a time within a year, and a name.
func shopKeys(rows int) []Key {
	r := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(r, 1.01, 1, 999)
	b := vector.NewBatch([]types.Class{types.IntegerClass, types.IntegerClass, types.TextClass}, nil)
	for range rows {
		b.Columns[0].AppendInt(int64(zipf.Uint64()))
		b.Columns[1].AppendInt(r.Int64N(365 * types.MicrosPerDay))
		b.Columns[2].AppendText("Customer#" + strconv.Itoa(r.IntN(rows)))
	}
	return []Key{{Values: b.Columns[0]}, {Values: b.Columns[1]}, {Values: b.Columns[2]}}
}

func TestWarmSortDoesNotAllocate(t *testing.T) {
	var s Sorter
	for _, rows := range []int{3, 200} {
		keys := shopKeys(rows)
		if n := testing.AllocsPerRun(5, func() { s.Sort([]Key{keys[0], keys[2]}) }); n != 0 {
			t.Errorf("%d rows: %v allocations", rows, n)
		}
	}
}

func BenchmarkSort(b *testing.B) {
	for _, rows := range []int{10, 1000, 10_000_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			keys := shopKeys(rows)
			for name, keys := range map[string][]Key{"integers": keys[:2], "text": keys[2:]} {
				b.Run(name, func(b *testing.B) {
					var s Sorter
					for b.Loop() {
						s.Sort(keys)
					}
				})
			}
		})
	}
}

func TestLongEqualTextsNeedNoStack(t *testing.T) {
	v := vector.New(types.TextClass, nil)
	v.Fill(types.TextValue(strings.Repeat("x", 4<<20)), 2*fewRows)
	copies := vector.New(types.TextClass, nil)
	copies.Append(v)
	checks := 0
	s := Sorter{Check: func() { checks++ }}
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	if rows := s.Sort([]Key{{Values: copies}}); !slices.IsSorted(rows) || checks == 0 {
		t.Errorf("got rows %v after %d checks", rows, checks)
	}
}
