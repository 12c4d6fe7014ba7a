package aggregate

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// An accumulator keeps one running value for each group. What it exports is a
// partial result: merging the partials of some rows gives that of them all.
type accumulator interface {
	// reset forgets all groups, and gives their memory back.
	reset()
	// skip makes room for so many groups, of which the new ones have no value yet.
	skip(total int)
	// add takes partials that are not NULL. Each group that is new since the
	// last call has one among them.
	add(g *group.Groups, values *vector.Vector) error
	// export makes out the partials of the groups from from up to to, NULL
	// for a group that has no value. Calls may be concurrent.
	export(out *vector.Vector, from, to int) error
}

// A digester is an accumulator whose rows are not partials themselves.
type digester interface {
	accumulator
	// digest takes rows, as add does partials.
	digest(g *group.Groups, args []*vector.Vector) error
}

// A bulky accumulator may hold more than a word or two for each group.
type bulky interface {
	// size returns about how many bytes more.
	size() int
}

// presence knows which groups have had a value. Usually all have, and it costs
// nothing.
type presence struct {
	arena  *memory.Arena
	groups int
	// started says that some group has.
	started bool
	// seen is kept from the first time that a group may lack a value.
	tracked bool
	seen    memory.Buffer[bool]
}

func (p *presence) forget() {
	p.groups, p.started, p.tracked = 0, false, false
	p.seen.Free()
}

func (p *presence) allow(total int) {
	if total == p.groups {
		return
	}
	if !p.tracked {
		p.tracked = true
		seen := p.seen.Make(p.arena, p.groups)
		for i := range seen {
			seen[i] = true
		}
	}
	p.groups = total
	p.seen.Extend(p.arena, total)
}

func (p *presence) mark(g *group.Groups) {
	p.groups, p.started = g.Total, true
	if !p.tracked {
		return
	}
	seen := p.seen.Extend(p.arena, g.Total)
	if len(g.Runs) == 0 {
		for _, id := range g.IDs() {
			seen[id] = true
		}
	}
	for _, run := range g.Runs {
		seen[run.ID] = true
	}
}

func (p *presence) has(id int) bool { return id < p.groups && (!p.tracked || p.seen.Items()[id]) }

func (p *presence) setNulls(out *vector.Vector, from, to int) {
	if p.tracked {
		for i, seen := range p.seen.Items()[from:to] {
			if !seen {
				out.SetNull(i)
			}
		}
	}
}

// counter counts rows or, given partials, adds them up.
type counter struct {
	arena  *memory.Arena
	counts memory.Buffer[int64]
}

func (c *counter) reset() { c.counts.Free() }

func (c *counter) skip(total int) { c.counts.Extend(c.arena, total) }

func (c *counter) add(g *group.Groups, partials *vector.Vector) error {
	counts := c.counts.Extend(c.arena, g.Total)
	if partials != nil {
		addInts(counts, g, partials)
	} else {
		addRows(counts, g)
	}
	return nil
}

func (c *counter) export(out *vector.Vector, from, to int) error {
	vector.Wrap(out, c.counts.Items()[from:to])
	return nil
}

// nullCounter counts the NULLs of a column. It takes no room until it sees one.
type nullCounter struct{ counter }

func (c *nullCounter) skip(int) {}

func (c *nullCounter) count(g *group.Groups, values *vector.Vector) {
	nulls := values.Nulls()
	if nulls == nil {
		return
	}
	counts := c.counts.Extend(c.arena, g.Total)
	if len(g.Runs) == 0 {
		ids := g.IDs()
		for row := range nulls.All() {
			counts[ids[row]]++
		}
	}
	for _, run := range g.Runs {
		counts[run.ID] += int64(nulls.CountIn(run.From, run.To))
	}
}

func (c *nullCounter) export(out *vector.Vector, from, to int) error {
	counts, partials := c.counts.Items(), vector.Make[int64](out, to-from)
	clear(partials)
	copy(partials, counts[min(from, len(counts)):])
	return nil
}

// One that lacked the method would take its rows for partials.
var _ = []digester{(*squareSum)(nil), (*moments)(nil), (*comoments)(nil), (*sketches)(nil)}
