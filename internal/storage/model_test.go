package storage

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/cache"
)

var histories = flag.Int("histories", 60, "the number of seeds that TestModel runs")

// A model has the rows of each table, by name. Its slices never change.
type model map[string][]row

// graves names the tombstones of the table "versioned".
const graves = "versioned (tombstones)"

// write returns the rows after a write, its count, and its first duplicate or -1.
func (m model) write(name string, mode Mode, input []row) (rows []row, count int64, duplicate int) {
	rows = slices.Clone(m[name])
	places, won, byVersion := map[rowKey]int{}, map[rowKey]bool{}, name == "versioned" && mode == Replace
	for i, r := range rows {
		places[r.key()] = i
	}
	for i, r := range input {
		place, found := places[r.key()]
		buried := func(g row) bool { return g.key() == r.key() && g.at > r.at }
		switch {
		case byVersion && (found && rows[place].at > r.at || !found && slices.ContainsFunc(m[graves], buried)):
			continue
		case !found || len(shapes[name].Key) == 0:
			places[r.key()], rows = len(rows), append(rows, r)
		case mode == Fail:
			return nil, 0, i
		case mode == Keep:
			continue
		default:
			rows[place] = r
		}
		if !byVersion || !won[r.key()] {
			count, won[r.key()] = count+1, true
		}
	}
	if len(shapes[name].SortKey) > 0 {
		sortRows(rows)
	}
	return rows, count, -1
}

func (m model) delete(name string, doomed func(row) bool) {
	for _, r := range m[name] {
		if name == "versioned" && doomed(r) {
			r.note = ""
			m[graves] = sortRows(append(slices.DeleteFunc(slices.Clone(m[graves]), func(g row) bool { return g.key() == r.key() }), r))
		}
	}
	m[name] = slices.DeleteFunc(slices.Clone(m[name]), doomed)
}

func repeatsAt(rows []row) bool {
	seen := map[int64]bool{}
	for _, r := range rows {
		if r.at != 0 && seen[r.at] {
			return true
		}
		seen[r.at] = true
	}
	return false
}

func (m model) equal(other model) bool { return maps.EqualFunc(m, other, slices.Equal) }

// A history drives a store and a model with the same random steps, while merges
// run in the background and the disk fails and loses power.
type history struct {
	*fixture
	random *rand.Rand
	limits limits
	model  model
	// doubtful is what the last commit would leave, if its outcome is unknown.
	doubtful model
	// tables are those that this history uses.
	tables []string
	nextID int64

	mu sync.Mutex
	// faults is the hook's own source of chance, and failing how often it fails.
	faults  *rand.Rand
	failing float64
	// cut is the disk as it was when fuse had counted down.
	fuse int
	cut  *disk
}

func TestModel(t *testing.T) {
	for seed := range uint64(*histories) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{random: rand.New(rand.NewPCG(seed, 1)), faults: rand.New(rand.NewPCG(seed, 2)), limits: tiny, model: model{}}
			if seed%4 == 0 {
				h.limits.cache = cache.Limits{Bytes: 1 << 20, Files: 6}
			}
			if seed%5 == 0 {
				h.limits.heap = 256
			}
			for _, i := range h.random.Perm(len(shapes))[:2] {
				h.tables = append(h.tables, slices.Sorted(maps.Keys(shapes))[i])
			}
			h.open(t, newDisk())
			for range 50 {
				h.step()
			}
			h.expectNoLeftovers()
			h.stop()
		})
	}
}

func (h *history) open(t testing.TB, d disk) {
	h.fixture, h.cut, h.fuse = start(t, d, h.limits), nil, 1+h.random.IntN(800)
	d.files.SetHook(func(blobtest.Action, string) error {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.fuse--; h.fuse == 0 {
			cut := d.crash(h.faults)
			h.cut = &cut
		}
		if h.faults.Float64() < h.failing {
			return syscall.EIO
		}
		return nil
	})
}

// setFailing also returns the disk of a power cut, if there has been one.
func (h *history) setFailing(chance float64) *disk {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failing = chance
	return h.cut
}

func (h *history) step() {
	before, faulty := h.model, h.random.IntN(8) == 0
	if faulty {
		h.setFailing(h.random.Float64() / 2)
	}
	var err error
	switch n := h.random.IntN(100); {
	case n < 4:
		err = h.Checkpoint(h.t.Context())
	case n < 8:
		err = h.Vacuum(h.t.Context(), nil, n < 6)
	default:
		err = h.transaction(faulty)
	}
	// The failure of a background merge can surface in a later step.
	if err != nil && !strings.Contains(err.Error(), syscall.EIO.Error()) {
		h.t.Fatal(err)
	}
	cut := h.setFailing(0)
	h.expect(h.Snapshot(), h.model)
	switch {
	case cut != nil:
		h.restart(*cut, before, h.model, h.doubtful)
	case h.doubtful != nil || h.random.IntN(40) == 0:
		h.restart(h.crash(h.random), h.model, h.doubtful)
	case h.random.IntN(60) == 0:
		h.restart(h.disk, h.model)
	}
}

// restart must find one of the possible models.
func (h *history) restart(d disk, possible ...model) {
	h.stop()
	h.open(h.t, d)
	h.model, h.doubtful = h.read(h.Snapshot()), nil
	if !slices.ContainsFunc(possible, func(m model) bool { return m != nil && m.equal(h.model) }) {
		h.t.Fatalf("recovered\n%v\nwant one of\n%v", h.model, possible)
	}
}

func (h *history) read(s *Snapshot) model {
	defer s.Release()
	m := model{}
	for _, def := range storedTables(s.Catalog()) {
		rows, err := scan(s.Table(def.ID))
		check(h.t, err)
		m[def.Name] = rows
	}
	return m
}

func (h *history) expect(s *Snapshot, want model) {
	if got := h.read(s); !got.equal(want) {
		h.t.Fatalf("got\n%v\nwant\n%v", got, want)
	}
}

var errRefused = errors.New("the write had a duplicate")

func (h *history) transaction(faulty bool) error {
	txn, m := h.Begin(), maps.Clone(h.model)
	defer txn.Rollback()
	savepoint, saved := txn.Savepoint(), h.model
	for statements := 1 + h.random.IntN(1+h.random.IntN(8)); statements > 0; statements-- {
		if h.random.IntN(3) == 0 {
			savepoint, saved = txn.Savepoint(), maps.Clone(m)
		}
		err := h.statement(txn, m)
		if errors.Is(err, errRefused) || h.random.IntN(12) == 0 {
			txn.RollbackTo(savepoint)
			m = maps.Clone(saved)
		} else if err != nil {
			return err
		}
	}
	if !faulty && h.random.IntN(4) == 0 {
		s, err := txn.Latest(h.t.Context())
		if err != nil {
			return err
		}
		h.expect(s, m)
	}
	if h.random.IntN(10) == 0 {
		return nil
	}
	err := txn.Commit()
	if err == nil {
		h.model = m
	} else if pgerr.Is(err, pgerr.TransactionResolutionUnknown) {
		h.doubtful = m
	}
	return err
}

// expectNoLeftovers checks that a restart and a full vacuum leave one manifest,
// one log and the segments in use.
func (h *history) expectNoLeftovers() {
	h.restart(h.disk, h.model)
	check(h.t, h.Vacuum(h.t.Context(), nil, true))
	h.expect(h.Snapshot(), h.model)
	h.tasks.stop(errClosed) // The vacuum's own commits may have made another manifest due.
	v := h.durable.Load()
	if names := h.names(h.t, databasesDir); len(names) != 2+len(v.segments.parts) {
		h.t.Fatalf("%d segments are in use, and the files are %v", len(v.segments.parts), names)
	}
	for _, t := range v.tables {
		if len(t.runs) > 1 || len(t.runs) == 1 && (t.runs[0].inMemory() || slices.ContainsFunc(t.runs[0].Parts, Part.isOutdated)) {
			h.t.Fatalf("table %s is not compact", t.def.Name)
		}
	}
}

// storedTables describes all tables, hidden ones too, in the order of their ids.
func storedTables(d *catalog.Database) []*catalog.Table {
	tables := append(d.Tables(), subscriptionTables(d, nil)...)
	for _, def := range tables {
		if keepsTombstones(def) {
			tables = append(tables, tombstonesOf(def))
		}
	}
	return tables
}
