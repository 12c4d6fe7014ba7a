package group

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/vector"
)

// minRunRows is the mean length from which runs of equal keys are worth
// treating as wholes.
const minRunRows = 8

// Groups says to which group each row of a block belongs.
type Groups struct {
	// Total is the number of groups so far.
	Total int
	// Fresh lists the rows that started a group, in order.
	Fresh []uint32
	// Runs, unless empty, covers the rows with stretches of one group.
	Runs []Run

	rows   int
	ids    []uint32
	buffer vector.Selection
}

// Run is the rows from From up to To, all of one group.
type Run struct {
	ID       uint32
	From, To int
}

// Reset starts a block of so many rows.
func (g *Groups) Reset(rows int) { g.rows, g.Runs, g.ids, g.Fresh = rows, g.Runs[:0], nil, nil }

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
		for _, run := range g.Runs {
			for row := run.From; row < run.To; row++ {
				ids[row] = run.ID
			}
		}
	}
	return g.ids
}

// Narrow makes g the groups of those rows of all that are in a mask.
func (g *Groups) Narrow(all *Groups, mask vector.Bitmap) {
	g.Reset(kernel.Count(mask))
	g.Total = all.Total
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
