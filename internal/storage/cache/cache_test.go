package cache

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

const testRows = 100

var roomy = Limits{Bytes: 1 << 20, Files: 100}

func sequence(first, rows int) *vector.Vector {
	v := vector.New(types.IntegerClass, nil)
	for row := range rows {
		v.AppendInt(int64(first + row))
	}
	return v
}

// fixture is a cache whose entry i holds the integers from i on.
type fixture struct {
	*Cache
	t       *testing.T
	entries []*Entry
	decodes atomic.Int64
}

func open(t *testing.T, store blob.Disk, limits Limits, entries int) *fixture {
	c, err := Open(store, "cache", limits)
	if err == nil {
		err = c.Tidy()
	}
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{Cache: c, t: t}
	for i := range entries {
		f.entries = append(f.entries, c.Entry(strconv.Itoa(i), func() (*vector.Vector, error) {
			f.decodes.Add(1)
			return sequence(i, testRows), nil
		}))
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func (f *fixture) get(i int) *Column {
	c, err := f.entries[i].Get()
	if err != nil {
		f.t.Fatal(err)
	}
	return c
}

func (f *fixture) read(entries ...int) {
	for _, i := range entries {
		pin := f.Pin()
		vectortest.Equal(f.t, &f.get(i).Values, sequence(i, testRows))
		pin.Release()
	}
}

func (f *fixture) expect(decodes int64, files ...string) {
	f.t.Helper()
	infos, err := f.store.List("cache")
	var names []string
	for _, info := range infos {
		names = append(names, info.Name[len("cache/"):])
	}
	if err != nil || f.decodes.Load() != decodes || !slices.Equal(names, files) {
		f.t.Fatalf("got %d decodes and files %v (%v), want %d and %v", f.decodes.Load(), names, err, decodes, files)
	}
}

func TestWarmAfterRestart(t *testing.T) {
	store := blob.Dir(t.TempDir())
	f := open(t, store, roomy, 3)
	f.entries[0].Fill(Encode(sequence(0, testRows)))
	f.read(0, 1, 2, 1)
	f.expect(2, "0", "1", "2")
	f.Close()

	f = open(t, store, roomy, 2)
	f.Sweep()
	f.read(0, 1)
	f.expect(0, "0", "1")
	if n := testing.AllocsPerRun(5, func() { pin := f.Pin(); f.get(0); pin.Release() }); n != 0 {
		t.Errorf("a mapped column cost %v allocations", n)
	}
	f.entries[0].Drop()
	f.read(0)
	f.expect(1, "1")
}

func TestBadFilesAreMadeAgain(t *testing.T) {
	store := new(blobtest.Store)
	f := open(t, store, roomy, 3)
	f.read(0, 1, 2)
	f.Close()
	data, err := blob.Get(store, "cache/0")
	if err != nil {
		t.Fatal(err)
	}
	data[len(data)/2] ^= 1

	f = open(t, store, roomy, 3)
	if err := errors.Join(blob.Put(store, "cache/0", data), blob.Put(store, "cache/1", nil), store.Remove("cache/2")); err != nil {
		t.Fatal(err)
	}
	f.read(0, 1, 2, 0, 1, 2)
	f.expect(3, "0", "1", "2")
}

func TestReadersShareAColumnWithoutRoom(t *testing.T) {
	failing := new(blobtest.Store)
	failing.SetHook(func(blobtest.Action, string) error { return errors.New("disk is full") })
	for _, f := range []*fixture{open(t, new(blobtest.Store), Limits{Bytes: 10, Files: 10}, 1), open(t, failing, roomy, 1)} {
		held := f.get(0)
		f.read(0, 0)
		f.expect(1)
		runtime.KeepAlive(held)
	}
}

func TestColumnsWithoutRoomAreBounded(t *testing.T) {
	const limit = 32 << 20
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))
	f, values := open(t, new(blobtest.Store), Limits{}, 0), sequence(1<<40, 1<<19)
	get := func(i int) (*Column, error) {
		return f.Entry(strconv.Itoa(i), func() (*vector.Vector, error) { return values, nil }).Get()
	}
	var held []*Column
	column, err := get(0)
	size := len(column.Bytes())
	for ; err == nil && len(held) <= limit/size+1; column, err = get(len(held)) {
		held = append(held, column)
	}
	if !pgerr.Is(err, pgerr.OutOfMemory) || len(held) < limit/size {
		t.Fatalf("got %v after %d columns of %d bytes", err, len(held), size)
	}
	runtime.KeepAlive(held)
	// A scan holds few at a time.
	for i := range 2 * limit / size {
		if _, err := get(i); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEvictionSparesPinnedAndUsedColumns(t *testing.T) {
	store := new(blobtest.Store)
	f := open(t, store, Limits{Bytes: 1 << 20, Files: 3}, 5)
	f.read(0, 1, 2)
	pin := f.Pin()
	held := f.get(0)
	f.read(3, 1, 4)
	f.expect(5, "1", "3", "4")
	vectortest.Equal(t, &held.Values, sequence(0, testRows))
	if pin.Release(); store.Handles() != 3 {
		t.Errorf("%d mappings after the last reader", store.Handles())
	}
}

func TestConcurrentReadersUnderEviction(t *testing.T) {
	store := new(blobtest.Store)
	f := open(t, store, Limits{Bytes: 800, Files: 100}, 12)
	var readers sync.WaitGroup
	for seed := range uint64(6) {
		readers.Go(func() {
			r := rand.New(rand.NewPCG(seed, 0))
			for range 2000 {
				i, pin := r.IntN(len(f.entries)), f.Pin()
				c, err := f.entries[i].Get()
				runtime.Gosched()
				if err != nil || c.Values.Int(testRows-1) != int64(i+testRows-1) {
					t.Errorf("entry %d is wrong (%v)", i, err)
				}
				pin.Release()
			}
		})
	}
	readers.Wait()
	if f.Close(); store.Handles() != 0 || f.live.Bytes > 800 || f.retired != (usage{}) {
		t.Errorf("%d handles, %+v live, %+v retired", store.Handles(), f.live, f.retired)
	}
}
