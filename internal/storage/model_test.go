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

var histories = flag.Int("histories", 16, "the number of seeds that TestModel runs")

// A model has the rows of each table, by name. Its slices never change.
type model map[string][]row

// write returns the rows after a write, its count, and its first duplicate or -1.
func (m model) write(name string, mode Mode, input []row) (rows []row, count int64, duplicate int) {
	rows = slices.Clone(m[name])
	places := map[rowKey]int{}
	for i, r := range rows {
		places[r.key()] = i
	}
	for i, r := range input {
		place, found := places[r.key()]
		switch {
		case !found || len(shapes[name].Key) == 0:
			places[r.key()], rows = len(rows), append(rows, r)
		case mode == Fail:
			return nil, 0, i
		case mode == Keep:
			continue
		default:
			rows[place] = r
		}
		count++
	}
	if len(shapes[name].SortKey) > 0 {
		sortRows(rows)
	}
	return rows, count, -1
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
	nextID   int64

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
			h.open(t, newDisk())
			for range 120 {
				h.step()
			}
			h.expectNoLeftovers()
			h.stop()
		})
	}
}

func (h *history) open(t testing.TB, d disk) {
	h.fixture, h.cut, h.fuse = start(t, d, h.limits), nil, 1+h.random.IntN(1500)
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
	for _, def := range s.Catalog().Tables() {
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
	for statements := 1 + h.random.IntN(1+h.random.IntN(8)); statements > 0; statements-- {
		if err := h.statement(txn, m); errors.Is(err, errRefused) {
			return nil
		} else if err != nil {
			return err
		}
	}
	if !faulty && h.random.IntN(4) == 0 {
		s, err := txn.Snapshot()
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

func (h *history) statement(txn *Txn, m model) error {
	name := slices.Sorted(maps.Keys(shapes))[h.random.IntN(len(shapes))]
	if _, exists := m[name]; !exists {
		m[name] = nil
		return txn.Alter(h.t.Context(), createTable(name))
	}
	s, err := txn.Snapshot()
	if err != nil {
		return err
	}
	def := s.Catalog().Schemas[catalog.DefaultSchema].Tables[name]
	s.Release()
	if txn.change(def.ID) == nil && h.random.IntN(6) == 0 {
		if err := h.startMergeUnder(txn, def); err != nil {
			return err
		}
	}
	switch n := h.random.IntN(60); {
	case n == 0 || len(m[name]) > 600:
		delete(m, name)
		return txn.Alter(h.t.Context(), func(d *catalog.Database) (*catalog.Database, error) { return d.DropTable(def.ID) })
	case n < 8 && len(def.Key) > 0:
		return h.findAndDelete(txn, def, m)
	}
	mode, input := []Mode{Fail, Replace, Replace, Keep}[h.random.IntN(4)], h.input()
	rows, want, duplicate := m.write(name, mode, input)
	got, err := h.write(txn, def, mode, input)
	if refusal, ok := errors.AsType[*DuplicateError](err); ok {
		// A load reports a duplicate, though not always the first.
		r := input[refusal.Row]
		repeats := slices.ContainsFunc(slices.Concat(m[name], input[:refusal.Row]), func(o row) bool { return o.key() == r.key() })
		if !repeats || len(input) <= h.limits.chunk.rows && refusal.Row != int64(duplicate) || duplicate < 0 {
			h.t.Fatalf("row %d was refused, and the first duplicate is %d", refusal.Row, duplicate)
		}
		return errRefused
	}
	if err == nil && (got != want || duplicate >= 0) {
		h.t.Fatalf("wrote %d rows, want %d, with a duplicate at %d", got, want, duplicate)
	}
	m[name] = rows
	return err
}

// startMergeUnder starts a merge of any runs, which has to carry over whatever
// the transaction goes on to delete.
func (h *history) startMergeUnder(txn *Txn, def *catalog.Table) error {
	c, err := txn.lock(h.t.Context(), def)
	if err != nil {
		return err
	}
	h.Database.mu.Lock()
	defer h.Database.mu.Unlock()
	if runs := len(c.before.runs); runs > 0 && len(h.jobs[def.ID]) == 0 && txn.read.failure() == nil {
		from := h.random.IntN(runs)
		h.startJob(c.before, from, runs-h.random.IntN(runs-from), 2)
	}
	return nil
}

// input returns rows with new keys in order, or with old and new ones mixed.
func (h *history) input() []row {
	rows := make([]row, h.random.IntN([]int{3, 3, 10, 10, 10, 30, 30, 120, 400}[h.random.IntN(9)]))
	ordered, old := h.random.IntN(3) == 0, h.random.Float64()*h.random.Float64()
	for i := range rows {
		h.nextID++
		r := row{tenant: 3, id: h.nextID, at: h.nextID, note: fmt.Sprintf("%0*d", h.random.IntN(80), h.random.IntN(300))}
		if !ordered {
			r.at = h.random.Int64N(20)
			if r.tenant = h.random.Int64N(4); h.random.Float64() < old {
				r.id = h.random.Int64N(40)
			} else if h.random.Float64() < old {
				r.tenant, r.id = 3, h.nextID-h.random.Int64N(200)
			}
		}
		rows[i] = r
	}
	return rows
}

func (h *history) findAndDelete(txn *Txn, def *catalog.Table, m model) error {
	probes := h.input()
	for _, r := range m[def.Name] {
		if h.random.IntN(4) == 0 {
			probes = slices.Insert(probes, h.random.IntN(len(probes)+1), r)
		}
	}
	matches, err := txn.Find(h.t.Context(), def, batchOf(probes).Columns[:2])
	if err != nil {
		return err
	}
	notes, err := matches.Fetch(4)
	if err != nil {
		return err
	}
	var which []uint32
	found, doomed := 0, map[rowKey]bool{}
	for position, probe := range probes {
		i := slices.IndexFunc(m[def.Name], func(r row) bool { return r.key() == probe.key() })
		if i < 0 {
			continue
		}
		if found == notes.Len() || matches.Rows()[found] != uint32(position) || notes.Text(found) != m[def.Name][i].note {
			h.t.Fatalf("did not find %v", m[def.Name][i])
		}
		if h.random.IntN(2) == 0 {
			which, doomed[probe.key()] = append(which, uint32(found)), true
		}
		found++
	}
	if found != len(matches.Rows()) {
		h.t.Fatalf("found %d rows, want %d", len(matches.Rows()), found)
	}
	matches.Delete(which)
	m[def.Name] = slices.DeleteFunc(slices.Clone(m[def.Name]), func(r row) bool { return doomed[r.key()] })
	return nil
}

// expectNoLeftovers checks that a restart and a full vacuum leave one manifest,
// one log and the segments in use.
func (h *history) expectNoLeftovers() {
	h.restart(h.disk, h.model)
	check(h.t, h.Vacuum(h.t.Context(), nil, true))
	h.expect(h.Snapshot(), h.model)
	v := h.durable.Load()
	if names := h.names(h.t, databasesDir); len(names) != 2+len(v.segments.parts) {
		h.t.Fatalf("%d segments are in use, and the files are %v", len(v.segments.parts), names)
	}
	for _, t := range v.tables {
		if len(t.runs) > 1 || len(t.runs) == 1 && (t.runs[0].inMemory() || t.runs[0].deletedRows() > 0) {
			h.t.Fatalf("table %s is not compact", t.def.Name)
		}
	}
}
