package aggregate

import (
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A pile is some groups with all their rows.
type pile struct {
	roster
	arena *memory.Arena
	// leading has the classes of the keys and the carried columns.
	leading []types.Class
	rows    *vector.Batch
	// ids holds each row's group, if there are keys, until the pile is arranged.
	ids memory.Buffer[uint32]

	// Once it is, a group's rows are those in listed from its start up to the
	// next group's, in the order in which they came.
	listed, starts memory.Buffer[uint32]
	// stretches holds the first group of each morsel, and then their number.
	stretches []int
}

func (g *Gather) newPile() *pile {
	arena := g.site.Arena
	return &pile{
		roster: newRoster(group.NewTable(classesOf(g.keys), arena), len(g.keys), classesOf(g.carried), arena),
		arena:  arena, leading: classesOf(g.keys, g.carried), rows: vector.NewBatch(classesOf(g.kept), arena),
	}
}

func (p *pile) reset(expected int) {
	p.roster.reset(expected)
	p.rows.Free()
	p.ids.Free()
	p.listed.Free()
	p.starts.Free()
}

// size returns about how many bytes the pile takes to be arranged.
func (p *pile) size() int { return p.roster.size() + p.rows.Size() + 8*p.rows.Rows }

func (p *pile) add(in *vector.Batch) {
	g, columns := p.group(in)
	if before := p.rows.Rows; p.keys > 0 {
		copy(p.ids.Resize(p.arena, before+in.Rows)[before:], g.IDs())
	}
	p.rows.AppendSharing(&vector.Batch{Rows: in.Rows, Columns: columns})
}

// empty hands all rows to take, as they were added, and forgets them.
func (p *pile) empty(take func(*vector.Batch) error) error {
	p.table.Seal()
	groups, block := vector.NewBatch(p.leading, p.arena), vector.NewBatch(slices.Concat(p.leading, p.rows.Classes()), nil)
	if p.table.Len() > 0 {
		p.export(groups, 0, p.table.Len())
	}
	for from := 0; from < p.rows.Rows; from += vector.BlockRows {
		to := min(from+vector.BlockRows, p.rows.Rows)
		block.Rows = to - from
		for i, column := range groups.Columns {
			block.Columns[i].Gather(column, p.ids.Items()[from:to])
		}
		for i, column := range p.rows.Columns {
			block.Columns[len(p.leading)+i].Slice(column, from, to)
		}
		if err := take(block); err != nil {
			return err
		}
	}
	groups.Free()
	p.reset(0)
	return nil
}

// absorb moves the rows of another pile to p.
func (p *pile) absorb(env *eval.Env, other *pile) {
	other.table.Seal()
	groups, flat := vector.NewBatch(p.leading, nil), vector.NewBatch(p.leading, nil)
	renumbered := other.starts.Make(p.arena, other.table.Len())
	for from := 0; from < len(renumbered); from += vector.BlockRows {
		env.CheckCancel()
		other.export(groups, from, min(from+vector.BlockRows, len(renumbered)))
		g, _ := p.group(decode(flat, groups))
		copy(renumbered[from:], g.IDs())
	}
	before := len(p.ids.Items())
	ids := p.ids.Resize(p.arena, before+len(other.ids.Items()))[before:]
	for from, morsel := range flow.Morsels(env, other.ids.Items()) {
		for row, id := range morsel {
			ids[from+row] = renumbered[id]
		}
	}
	p.rows.AppendSharing(other.rows)
	other.reset(0)
}

// arrange ends the adding, and lists the rows by group. Without keys there is
// one group even if there are no rows.
func (p *pile) arrange(env *eval.Env) {
	if p.keys == 0 && p.table.Len() == 0 {
		p.table.Add(&vector.Batch{})
		for _, column := range p.carried.Columns {
			column.AppendNull()
		}
	}
	p.table.Seal()
	starts := p.list(env)
	p.stretches = append(p.stretches[:0], 0)
	for id, first := 1, 0; id < len(starts); id++ {
		if id == len(starts)-1 || id-first == vector.BlockRows || starts[id+1]-starts[first] > flow.MorselRows {
			p.stretches, first = append(p.stretches, id), id
		}
	}
}

// list is a counting sort. It returns the starts, and then the number of rows.
func (p *pile) list(env *eval.Env) []uint32 {
	listed, ends := p.listed.Make(p.arena, p.rows.Rows), p.starts.Zeroed(p.arena, p.table.Len()+1)[1:]
	if p.keys == 0 {
		for from, morsel := range flow.Morsels(env, listed) {
			for row := range morsel {
				morsel[row] = uint32(from + row)
			}
		}
		ends[0] = uint32(len(listed))
	} else {
		ids, start := p.ids.Items(), uint32(0)
		for _, morsel := range flow.Morsels(env, ids) {
			for _, id := range morsel {
				ends[id]++
			}
		}
		for id, n := range ends {
			ends[id], start = start, start+n
		}
		for from, morsel := range flow.Morsels(env, ids) {
			for row, id := range morsel {
				listed[ends[id]] = uint32(from + row)
				ends[id]++
			}
		}
		p.ids.Free()
	}
	return p.starts.Items()
}
