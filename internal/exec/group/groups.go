package group

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// Groups says to which group each row of a block belongs.
type Groups struct {
	// Total is the number of groups so far.
	Total int
	// Fresh lists the rows that started a group, in order.
	Fresh []uint32
	// Runs, unless empty, covers the rows with stretches of one group.
	Runs []Run
	// Tags, unless nil, has a number below MaxTags for each row that stands for its group.
	Tags    []int8
	tagging *tagging

	rows            int
	ids             []uint32
	buffer, tagRoom vector.Selection
}

// Run is the rows from From up to To, all of one group.
type Run struct {
	ID       uint32
	From, To int
}

// Reset starts a block of so many rows.
func (g *Groups) Reset(rows int) {
	g.rows, g.Runs, g.Tags, g.ids, g.Fresh = rows, g.Runs[:0], nil, nil, nil
}

// Tagged returns the group of each of the Tags, and perhaps of others.
func (g *Groups) Tagged() []Tagged { return g.tagging.seen }

// TagSums returns sums of zero, which the caller must leave so.
func (g *Groups) TagSums() *kernel.TagSums {
	if g.tagging.sums == nil {
		g.tagging.sums = new(kernel.TagSums)
	}
	return g.tagging.sums
}

// Rows returns the number of rows.
func (g *Groups) Rows() int { return g.rows }

// MakeIDs returns each row's group, for the caller to fill.
func (g *Groups) MakeIDs() []uint32 {
	g.ids = g.buffer.Make(g.rows)
	return g.ids
}

// SetRuns gives the groups by the first row and the group of each run.
func (g *Groups) SetRuns(heads, ids []uint32) {
	for i, head := range heads {
		to := g.rows
		if i+1 < len(heads) {
			to = int(heads[i+1])
		}
		g.Runs = append(g.Runs, Run{ID: ids[i], From: int(head), To: to})
	}
}

// IDs returns each row's group.
func (g *Groups) IDs() []uint32 {
	if g.ids == nil {
		ids := g.MakeIDs()
		for row, tag := range g.Tags {
			ids[row] = g.tagging.ids[uint8(tag)]
		}
		for _, run := range g.Runs {
			vector.Repeat(ids[run.From:run.To], run.ID)
		}
	}
	return g.ids
}

// Narrow makes g the groups of those rows of all that are in a mask.
func (g *Groups) Narrow(all *Groups, mask vector.Bitmap) {
	g.Reset(kernel.Count(mask))
	g.Total = all.Total
	if all.Tags != nil {
		tags := memory.Cast[int8](g.tagRoom.Make(all.rows/4 + 1))
		kernel.Compress(tags, all.Tags, mask)
		g.Tags, g.tagging = tags[:g.rows], all.tagging
		return
	}
	if len(all.Runs) == 0 {
		g.ids = g.buffer.Make(all.rows)
		kernel.Compress(g.ids, all.ids, mask)
		g.ids = g.ids[:g.rows]
		return
	}
	from := 0
	for _, run := range all.Runs {
		if n := mask.CountIn(run.From, run.To); n > 0 {
			g.Runs = append(g.Runs, Run{ID: run.ID, From: from, To: from + n})
			from += n
		}
	}
}
