package eval

import (
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// maxEntries and maxResultBytes bound what a byEntry remembers.
	maxEntries     = 1 << 17
	maxResultBytes = 4 << 20
	// entriesPerRow keeps a few rows from paying for the table of a large dictionary.
	entriesPerRow = 16
)

// byEntry computes a function of one text column once for each dictionary entry.
// It does so only when a row has that entry, so an unused one cannot fail.
type byEntry struct {
	column, width int
	class         types.Class
	inner         node
	known         *entryResults
}

// entryResults is what has been computed for one dictionary.
type entryResults struct {
	valid once
	dict  uint64
	// rows counts those that have come with the dictionary.
	rows int
	// places has for each code, and last for NULL, one more than its row in results.
	// It is nil until it is worth making.
	places         []uint32
	table          memory.Buffer[uint32]
	results, out   vector.Vector
	batch          vector.Batch
	codes          []int64
	fresh, sources vector.Selection
}

// callByEntry compiles a call, which runs by entry if one text column decides it.
func (c compiler) callByEntry(e *plan.Call) node {
	id, ok := soleText(e)
	if !ok || c.memoized || e.Fn.Relabel {
		return c.call(e)
	}
	c.memoized = true
	return &byEntry{column: c.position(id), width: len(c.input), class: e.Of.Class(), inner: c.call(e)}
}

func (b *byEntry) eval(env *Env, in *vector.Batch) (*vector.Vector, error) {
	v := in.Columns[b.column]
	if v.Dictionary() == nil || !b.prepare(env, v) {
		return b.inner.eval(env, in)
	}
	k := b.known
	sources, fresh := k.place(v)
	if len(fresh) > 0 {
		k.batch.Rows = len(fresh)
		k.batch.Columns[b.column].Gather(v, fresh)
		computed, err := b.inner.eval(env, &k.batch)
		if err != nil {
			k.places = nil
			return nil, err
		}
		k.results.Append(computed)
	}
	k.out.Init(b.class, env.Arena)
	k.out.Gather(&k.results, sources)
	return &k.out, nil
}

// prepare makes room for the results of v's dictionary, and reports whether that pays.
func (b *byEntry) prepare(env *Env, v *vector.Vector) bool {
	if b.known == nil {
		b.known = &entryResults{batch: vector.Batch{Columns: make([]*vector.Vector, b.width)}}
		b.known.batch.Columns[b.column] = vector.New(types.TextClass, nil)
	}
	k, dict := b.known, v.Dictionary()
	if !k.valid.done(env) || k.dict != dict.ID {
		k.dict, k.rows, k.places = dict.ID, 0, nil
		k.valid.mark(env)
	}
	entries := dict.Entries.Len()
	if k.rows += v.Len(); entries > min(k.rows*entriesPerRow, maxEntries) {
		return false
	}
	if k.places == nil || k.results.Size() > maxResultBytes {
		k.places = k.table.Zeroed(env.Arena, entries+1)
		k.results.Init(b.class, env.Arena)
	}
	return true
}

// place returns where in results each row's is, once those of the fresh rows are appended.
func (k *entryResults) place(v *vector.Vector) (sources, fresh []uint32) {
	sources, fresh = k.sources.Make(v.Len()), k.fresh.Make(v.Len())[:0]
	places, nulls := k.places, v.Nulls()
	for row, code := range v.Int64s(&k.codes) {
		if nulls != nil && nulls.Has(row) {
			code = int64(len(places) - 1)
		}
		if places[code] == 0 {
			fresh = append(fresh, uint32(row))
			places[code] = uint32(k.results.Len() + len(fresh))
		}
		sources[row] = places[code] - 1
	}
	return sources, fresh
}
