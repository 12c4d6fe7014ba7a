package sort

import (
	"math"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// maxLeaders is the most places that a lane keeps for all its partitions.
	maxLeaders = 1 << 21
	// spareLeaders is how many of those may lack a row.
	spareLeaders = 1 << 17
	// leastSifted is the fewest rows that are quicker to sift than to sort.
	leastSifted = vector.BlockRows
)

// leaders keeps, for each partition, the least grades of a lane's rows so far. A row
// with a greater grade than all of those cannot be among the first.
type leaders struct {
	arena *memory.Arena
	table *group.Table
	by    *flow.Picker
	// heaps has top places for each partition, with the greatest grade first. Without
	// top, all rows are kept.
	top   int
	heaps memory.Buffer[int64]
	// entries describes the rows that the lane holds, of which settled have been sifted twice.
	entries memory.Buffer[entry]
	settled int
	grades  memory.Buffer[int64]
	kept    memory.Buffer[uint32]
}

type entry struct {
	grade int64
	heap  int
}

// resetLeaders starts afresh for a lane that holds no row.
func (s *Sort) resetLeaders(l *lane) {
	if s.leading == 0 {
		return
	}
	if l.leaders == nil {
		l.leaders = &leaders{arena: s.site.Arena, table: group.NewTable(s.site.Classes(s.partitions.By), s.site.Arena), by: flow.NewPicker(s.by)}
	}
	l.leaders.reset(s.leading)
}

func (d *leaders) reset(top int) {
	d.top, d.settled = top, 0
	d.table.Free()
	d.table.Reset(0)
	d.heaps.Free()
	d.entries.Free()
}

// sift returns the rows of a block that may yet be among the first of their partitions.
func (s *Sort) sift(l *lane, in *vector.Batch) *vector.Batch {
	d := l.leaders
	if d.top == 0 {
		return in
	}
	if l.rows.Rows > 2*d.settled+leastSifted {
		l.keep(d.stillLeading())
	}
	g := d.table.Add(d.by.Pick(in))
	if g.Total > maxLeaders/d.top || g.Total*d.top > spareLeaders+2*l.rows.Rows {
		d.reset(0)
		return in
	}
	known := len(d.heaps.Items())
	heaps := d.heaps.Resize(d.arena, g.Total*d.top)
	for i := known; i < len(heaps); i++ {
		heaps[i] = math.MaxInt64
	}
	grades := grade(d.grades.Make(d.arena, in.Rows), in.Columns[s.firstKey], s.partitions.First)
	entries, kept := d.entries.Resize(d.arena, l.rows.Rows+in.Rows)[:l.rows.Rows], d.kept.Make(d.arena, in.Rows)[:0]
	for row, id := range g.IDs() {
		if heap := int(id) * d.top; grades[row] <= heaps[heap] {
			replaceGreatest(heaps[heap:heap+d.top], grades[row])
			entries, kept = append(entries, entry{grades[row], heap}), append(kept, uint32(row))
		}
	}
	d.entries.Resize(d.arena, len(entries))
	l.gathered.Gather(in, kept)
	return l.gathered
}

// stillLeading returns those of the lane's rows that no later ones have displaced.
func (d *leaders) stillLeading() []uint32 {
	entries, heaps := d.entries.Items(), d.heaps.Items()
	kept := d.kept.Make(d.arena, len(entries))[:0]
	for row, e := range entries {
		if e.grade <= heaps[e.heap] {
			entries[len(kept)], kept = e, append(kept, uint32(row))
		}
	}
	d.settled = len(kept)
	d.entries.Resize(d.arena, len(kept))
	return kept
}

func replaceGreatest(heap []int64, grade int64) {
	at := 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1] > heap[child] {
			child++
		}
		if heap[child] <= grade {
			break
		}
		heap[at] = heap[child]
	}
	heap[at] = grade
}
