package storage

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/order"
)

// orderings are the other orders of a part's rows. An index is no more than that.
type orderings struct {
	// all is replaced under mu, never changed.
	all atomic.Pointer[[]*ordering]
	mu  sync.Mutex
}

// An ordering is a permutation of rows, or empty if they are in order.
type ordering struct {
	columns []catalog.ColumnID
	get     func() (*cache.Column, error)
	// used makes a merge build the same ordering for its result, ahead of readers.
	used atomic.Bool
}

// Order returns the part's row numbers, deleted ones included, in ascending order
// of some columns with NULLs last, or nil if the rows are in that order. Equal
// rows keep theirs. It is made once, and valid while the snapshot is pinned.
func (p Part) Order(columns []catalog.ColumnID) (*vector.Vector, error) {
	if isPrefix(columns, p.def.SortKey) {
		return nil, nil
	}
	o := p.orderings.find(columns)
	if o == nil {
		o = p.addOrdering(columns)
	}
	if !o.used.Load() {
		o.used.Store(true)
	}
	rows, err := o.get()
	if err != nil || rows.Values.Len() == 0 {
		return nil, err
	}
	return &rows.Values, nil
}

func isPrefix(prefix, of []catalog.ColumnID) bool {
	return slices.Equal(prefix, of[:min(len(prefix), len(of))])
}

func (s *orderings) list() []*ordering {
	if all := s.all.Load(); all != nil {
		return *all
	}
	return nil
}

func (s *orderings) find(columns []catalog.ColumnID) *ordering {
	for _, o := range s.list() {
		if slices.Equal(o.columns, columns) {
			return o
		}
	}
	return nil
}

// addOrdering sorts nothing yet.
func (p *part) addOrdering(columns []catalog.ColumnID) *ordering {
	p.orderings.mu.Lock()
	defer p.orderings.mu.Unlock()
	if o := p.orderings.find(columns); o != nil {
		return o
	}
	o := &ordering{columns: slices.Clone(columns)}
	if p.file != nil {
		o.get = p.file.entry(orderName(columns), func() (*vector.Vector, error) { return p.sort(o.columns) }).Get
	} else {
		o.get = sync.OnceValues(func() (*cache.Column, error) {
			rows, err := p.sort(o.columns)
			if err != nil {
				return nil, err
			}
			return cache.Encode(rows), nil
		})
	}
	p.orderings.all.Store(new(append(slices.Clip(p.orderings.list()), o)))
	return o
}

// orderName names an ordering in the cache. It stays short enough for a file's name.
func orderName(columns []catalog.ColumnID) string {
	name := "order"
	for _, id := range columns {
		name += fmt.Sprint(".", id)
	}
	if len(name) > 100 {
		return fmt.Sprintf("order.%x", sha256.Sum256([]byte(name)))
	}
	return name
}

func (p *part) sort(columns []catalog.ColumnID) (*vector.Vector, error) {
	values, err := p.keys(columns)
	if err != nil {
		return nil, err
	}
	keys := make([]order.Key, len(values))
	for i, v := range values {
		keys[i].Values = v
	}
	var sorter order.Sorter
	rows := vector.New(types.IntegerClass, nil)
	if permutation := sorter.Sort(keys); !sorter.WasSorted() {
		vector.Wrap(rows, memory.Cast[int32](permutation))
	}
	return rows, nil
}

// indexedBy returns the lists of columns that a table keeps an ordering for.
func indexedBy(def *catalog.Table) (lists [][]catalog.ColumnID) {
	if hashesKeys(def) {
		lists = append(lists, def.Key)
	}
	for _, index := range def.Indexes {
		if !isPrefix(index.Columns, def.SortKey) {
			lists = append(lists, index.Columns)
		}
	}
	return lists
}

// inheritOrderings builds those for a merge's result that its spans were asked for.
func (p *part) inheritOrderings(spans []span) error {
	for _, columns := range indexedBy(p.def) {
		used := slices.ContainsFunc(spans, func(s span) bool {
			o := s.source.orderings.find(columns)
			return o != nil && o.used.Load()
		})
		if used {
			if _, err := (Part{part: p}).Order(columns); err != nil {
				return err
			}
		}
	}
	return nil
}
