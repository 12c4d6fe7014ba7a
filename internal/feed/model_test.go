package feed

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/catalog"
)

var histories = flag.Int("histories", 12, "how many random histories each model test runs")

// A history is a source's transactions, and the state after each number of them.
type history struct {
	tables []catalog.TableID
	steps  []func(tables []*Table) error
	states [][][]string
	// rejected has the offsets that are bad, in order. Each step has one offset.
	rejected []int64
}

var errCut = errors.New("the connection was cut")

// play gives a feed the transactions after its position, with a queue that is soon full.
// Before some of their changes it may fail, or end the run as a crash would.
func (y *history) play(f *Feed, random *rand.Rand, crash func()) error {
	f.queue.mu.Lock()
	f.queue.limit.rows = 1 << random.IntN(9)
	f.queue.mu.Unlock()
	tables := make([]*Table, len(y.tables))
	for i, id := range y.tables {
		var err error
		if tables[i], err = f.Open(id, nil); err != nil {
			return err
		}
	}
	done, _ := strconv.Atoi(f.Position())
	for i, step := range y.steps[done:] {
		if err := step(tables); err != nil {
			return err
		}
		switch random.IntN(150) {
		case 0:
			return errCut
		case 1:
			crash()
		}
		if err := f.Mark(strconv.AppendInt(nil, int64(done+i+1), 10), time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

// check fails unless a snapshot has just what its position says.
func (y *history) check(h *harness) (done int, err error) {
	snapshot := h.Database.Snapshot()
	defer snapshot.Release()
	progress, err := ProgressOf(snapshot, h.Subscription.ID)
	if err != nil {
		return 0, err
	}
	done, _ = strconv.Atoi(progress.Position)
	for i, id := range y.tables {
		if got, err := rowsOf(snapshot, id); err != nil || !slices.Equal(got, y.states[done][i]) {
			return 0, cmp.Or(err, fmt.Errorf("after %d transactions table %d has\n%q, not\n%q", done, i, got, y.states[done][i]))
		}
	}
	var got []int64
	for r, err := range Rejections(snapshot, h.Subscription.ID) {
		if err != nil {
			return 0, err
		}
		got = append(got, r.Offset)
	}
	bad, _ := slices.BinarySearch(y.rejected, int64(done))
	if slices.Sort(got); !slices.Equal(got, y.rejected[:bad]) {
		return 0, fmt.Errorf("after %d records %v are rejected, not %v", done, got, y.rejected[:bad])
	}
	return done, nil
}

// follow runs one or two runners at once beside a reader, again and again, until all is applied.
func (y *history) follow(h *harness, random *rand.Rand) {
	for done := 0; done < len(y.steps); {
		var runners sync.WaitGroup
		for range 1 + random.IntN(2) {
			own := rand.New(rand.NewPCG(random.Uint64(), 0))
			runners.Go(func() {
				ctx, crash := context.WithCancel(h.Context())
				defer crash()
				err := Run(ctx, h.Config, sourceFunc(func(f *Feed) error { return y.play(f, own, crash) }))
				// One of two runners is overtaken, or ends a deadlock.
				if err != nil && !errors.Is(err, errCut) && ctx.Err() == nil && !inClass(err, "40") {
					h.Error(err)
				}
			})
		}
		_, during := y.check(h)
		runners.Wait()
		if h.must(during); h.Failed() {
			h.FailNow()
		}
		switch random.IntN(4) {
		case 0:
			h.restart()
		case 1:
			h.must(h.Database.Checkpoint(h.Context()))
		}
		var err error
		done, err = y.check(h)
		h.must(err)
	}
}

func eachSeed(t *testing.T, test func(*harness, *rand.Rand)) {
	for seed := range *histories {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { test(newHarness(t), rand.New(rand.NewPCG(uint64(seed), 0))) })
	}
}

// model is a table with a key, and one without.
type model struct {
	*rand.Rand
	keyed   map[string]string
	keyless []string
}

func (m *model) word() string {
	return []string{"-", "1", "2", "3"}[m.IntN(4)]
}

func (m *model) state() [][]string {
	var keyed []string
	for id, rest := range m.keyed {
		keyed = append(keyed, id+" "+rest)
	}
	return [][]string{slices.Sorted(slices.Values(keyed)), slices.Sorted(slices.Values(m.keyless))}
}

func (m *model) changeKeyed() func(*Table) error {
	id, other := strconv.Itoa(m.IntN(30)), strconv.Itoa(m.IntN(30))
	number, text := m.word(), m.word()
	if text != "-" {
		text = strings.Repeat(strconv.Itoa(m.IntN(1000)), 1+m.IntN(9))
	}
	given := text
	old, exists := m.keyed[id]
	if exists && m.IntN(2) == 0 {
		given, text = "=", strings.Fields(old)[1]
	}
	switch _, taken := m.keyed[other]; {
	case m.IntN(300) == 0:
		clear(m.keyed)
		return (*Table).Truncate
	case m.IntN(5) == 0:
		delete(m.keyed, id)
		return func(t *Table) error { return t.Delete(fields(id + " - -")) }
	case exists && (!taken || id == other):
		delete(m.keyed, id)
		m.keyed[other] = number + " " + text
		return func(t *Table) error { return t.Update(fields(id+" - -"), fields(other+" "+number+" "+given)) }
	}
	m.keyed[id] = number + " " + text
	return func(t *Table) error { return t.Put(fields(id + " " + number + " " + given)) }
}

func (m *model) changeKeyless() func(*Table) error {
	row := m.word() + " " + m.word()
	if len(m.keyless) == 0 || m.IntN(5) < 2 {
		m.keyless = append(m.keyless, row)
		return func(t *Table) error { return t.Put(fields(row)) }
	}
	i := m.IntN(len(m.keyless))
	old := m.keyless[i]
	if m.IntN(2) == 0 {
		m.keyless = slices.Delete(m.keyless, i, i+1)
		return func(t *Table) error { return t.Delete(fields(old)) }
	}
	m.keyless[i] = row[:2] + old[2:]
	return func(t *Table) error { return t.Update(fields(old), fields(row[:2]+"=")) }
}

func TestModelOfTransactions(t *testing.T) {
	eachSeed(t, func(h *harness, random *rand.Rand) {
		m := &model{Rand: random, keyed: map[string]string{}}
		y := &history{states: [][][]string{m.state()}}
		y.tables = []catalog.TableID{h.create(define("keyed", 1, "id", "n", "text")), h.create(define("keyless", 0, "n", "text"))}
		for range 300 {
			var changes [2][]func(*Table) error
			for range 1 << random.IntN(1+random.IntN(6)) {
				changes[0], changes[1] = append(changes[0], m.changeKeyed()), append(changes[1], m.changeKeyless())
			}
			y.states = append(y.states, m.state())
			y.steps = append(y.steps, func(tables []*Table) (err error) {
				for i := 0; i < len(changes[0]) && err == nil; i++ {
					err = cmp.Or(changes[0][i](tables[0]), changes[1][i](tables[1]))
				}
				return err
			})
		}
		y.follow(h, random)
	})
}

// versions is a table whose rows have a key, a version and a number, which must not be 0.
type versions struct {
	*rand.Rand
	rows   map[int][2]int
	buried map[int]int
}

// next returns a record, and whether it is to be rejected.
func (m *versions) next() (value string, bad bool) {
	id, row := m.IntN(12), [2]int{m.IntN(20), m.IntN(10)}
	old, exists := m.rows[id]
	given := strconv.Itoa(row[1])
	switch m.IntN(12) {
	case 0:
		return "put x 1 1", true
	case 1:
		return "put - 1 1", true
	case 2, 3:
		if delete(m.rows, id); exists {
			m.buried[id] = old[0]
		}
		return fmt.Sprintf("delete %d - -", id), false
	case 4, 5:
		given, row[1] = "=", old[1]
	case 6:
		given, row[1] = "?", 42
	}
	if row[1] != 0 && (exists && row[0] >= old[0] || !exists && row[0] >= m.buried[id]) {
		m.rows[id] = row
	}
	return fmt.Sprintf("put %d %d %s", id, row[0], given), row[1] == 0
}

func TestModelOfRecords(t *testing.T) {
	eachSeed(t, func(h *harness, random *rand.Rand) {
		def := define("t", 1, "id", "version", "n")
		def.Upsert, def.VersionColumn, def.TombstoneRetention, def.Columns[2].Default = true, 2, time.Hour, "42"
		def.Checks = []catalog.Check{{Name: "positive", SQL: "n > 0", Columns: []catalog.ColumnID{3}}}
		m := &versions{random, map[int][2]int{}, map[int]int{}}
		y := &history{tables: []catalog.TableID{h.create(def)}, states: [][][]string{{nil}}}
		for offset := range int64(400) {
			value, bad := m.next()
			if bad {
				y.rejected = append(y.rejected, offset)
			}
			var rows []string
			for id, row := range m.rows {
				rows = append(rows, fmt.Sprint(id, row[0], row[1]))
			}
			y.states = append(y.states, [][]string{slices.Sorted(slices.Values(rows))})
			y.steps = append(y.steps, func(tables []*Table) error {
				return addRecords(tables[0], []Record{{Offset: offset, Value: []byte(value)}})
			})
		}
		y.follow(h, random)
	})
}
