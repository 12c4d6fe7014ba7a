package join

import (
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// prober joins blocks of the left input with a side. For each block it looks the keys up, then
// works through the candidate pairs, at most a block of them at a time.
type prober struct {
	*side
	keys     *flow.Picker
	searcher searcher
	result   *combiner
	// residual checks what the lookup does not prove; sameKeys, the keys; strict, both.
	residual, sameKeys, strict *check

	in     *vector.Batch
	check  *check
	isLast bool
	// The next candidate is the member at offset of the key of searcher.rows[next].
	next   int
	offset uint32
	// found marks the probe rows that have had a match.
	found                vector.Bitmap
	foundRoom, scratch   vector.Mask
	probeRoom, buildRoom vector.Selection
	padder               padder
}

// check tests candidate pairs.
type check struct {
	columns *combiner
	filter  *eval.Filter
}

func newProber(s *side) *prober {
	p := &prober{side: s, keys: flow.NewPicker(s.probeKeys), result: newCombiner(s.site, s.output, s.probeColumns, s.buildColumns)}
	if len(s.op.Residual) > 0 {
		p.residual = p.newCheck(s.op.Residual)
	}
	return p
}

func (p *prober) newCheck(conditions []plan.Expr) *check {
	columns := plan.ColumnsOf(conditions...).List()
	return &check{
		columns: newCombiner(p.site, columns, p.probeColumns, p.buildColumns),
		filter:  eval.NewFilter(conditions, columns),
	}
}

func (p *prober) keyConditions() (conditions []plan.Expr) {
	for _, key := range p.op.Keys {
		conditions = append(conditions, &plan.Compare{Op: plan.NotDistinct, Left: p.site.Columns.Ref(key.Left), Right: p.site.Columns.Ref(key.Right)})
	}
	return conditions
}

func (p *prober) strictCheck() *check {
	if p.strict == nil {
		p.strict = p.newCheck(slices.Concat(p.keyConditions(), p.op.Residual))
	}
	return p.strict
}

// pass returns the positions of the pairs that pass a check.
func (p *prober) pass(c *check, m pairs) ([]uint32, error) {
	return c.filter.Select(p.site.Env, c.columns.combine(p.in, p.build, m))
}

// Push implements flow.Operator.
func (p *prober) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	return p.probe(in, p.foundRoom.Zero(in.Rows), true)
}

// probe starts on a block that may meet several sides, one after another. Found
// keeps its matches from one to the next, and only the last side settles what
// becomes of a row by itself.
func (p *prober) probe(in *vector.Batch, found vector.Bitmap, isLast bool) (*vector.Batch, flow.Status, error) {
	p.in, p.check, p.found, p.isLast = in, p.residual, found, isLast
	if !p.table.coding.isExact && !p.table.isVerified {
		p.check = p.strictCheck()
	}
	p.searcher.test(&p.table, p.keys.Pick(in))
	if p.check == nil && !p.table.isVerified && !p.pairs && !p.marksBuild() {
		p.found.Or(p.searcher.mask)
		return p.probeRows(), flow.NeedInput, nil
	}
	if p.searcher.list(&p.table); p.table.isVerified {
		if err := p.confirm(); err != nil {
			return nil, flow.NeedInput, err
		}
	}
	p.next, p.offset = 0, 0
	p.padder.reset()
	return p.Resume()
}

// Resume implements flow.Expander.
func (p *prober) Resume() (*vector.Batch, flow.Status, error) {
	var matches pairs
	if !p.padder.hasMore() {
		var err error
		if matches, err = p.match(); err != nil {
			return nil, flow.NeedInput, err
		}
		if p.pairs && p.unmatchedProbe && p.isLast && !matches.whole {
			p.padder.pad(matches, p.found, p.settled())
		}
	}
	if p.padder.hasMore() {
		matches = p.padder.take(p.in.Rows, p.table.isUnique())
	}
	status := flow.NeedInput
	if p.next < len(p.searcher.rows) || p.padder.hasMore() {
		status = flow.HaveMore
	}
	switch {
	case p.pairs && len(matches.probe) > 0:
		return p.result.combine(p.in, p.build, matches), status, nil
	case !p.pairs && !p.marksBuild() && status == flow.NeedInput:
		return p.probeRows(), status, nil
	default:
		return nil, status, nil
	}
}

// settled returns the number of probe rows that have no candidate left.
func (p *prober) settled() int {
	if p.next < len(p.searcher.rows) {
		return int(p.searcher.rows[p.next])
	}
	return p.in.Rows
}

// match returns the next candidates that pass the check, and marks their rows.
func (p *prober) match() (pairs, error) {
	m := p.candidates()
	if p.check != nil && len(m.probe) > 0 {
		passed, err := p.pass(p.check, m)
		if err != nil {
			return m, err
		}
		if len(passed) < len(m.probe) {
			for i, pair := range passed {
				m.probe[i], m.build[i] = m.probe[pair], m.build[pair]
			}
			m = pairs{probe: m.probe[:len(passed)], build: m.build[:len(passed)]}
		}
	}
	if p.marksBuild() {
		p.markBuild(m.build)
	}
	switch {
	case !p.matchedProbe && !p.unmatchedProbe:
	case p.op.Kind == plan.SingleJoin:
		for _, row := range m.probe {
			if p.found.Has(int(row)) {
				return m, ErrManyRows
			}
			p.found.Set(int(row))
		}
	case m.whole:
		p.found.Fill(p.in.Rows)
	default:
		for _, row := range m.probe {
			p.found.Set(int(row))
		}
	}
	return m, nil
}

// ErrManyRows is the error of a scalar subquery with more than one row.
var ErrManyRows = pgerr.New(pgerr.CardinalityViolation, "more than one row returned by a subquery used as an expression")

// candidates returns the next pairs whose keys have the same number.
func (p *prober) candidates() pairs {
	t, rows, numbers := &p.table, p.searcher.rows, p.searcher.numbers
	if t.isUnique() {
		p.next = len(rows)
		m := pairs{probe: rows, build: numbers, whole: len(rows) == p.in.Rows}
		if !t.inOrder {
			m.build = p.buildRoom.Make(len(rows))
			kernel.Gather(m.build, t.members.Items(), numbers)
		}
		return m
	}
	probe, build := p.probeRoom.Make(vector.BlockRows), p.buildRoom.Make(vector.BlockRows)
	starts, members := t.starts.Items(), t.members.Items()
	n := 0
	for ; p.next < len(rows); p.next, p.offset = p.next+1, 0 {
		row, number := rows[p.next], numbers[p.next]
		rest := members[starts[number]+p.offset : starts[number+1]]
		if !p.pairs && p.isDecided(row, rest[0]) {
			continue
		}
		if p.check == nil && !p.pairs && !p.marksBuild() {
			rest = rest[:1]
		}
		taken := min(len(rest), len(build)-n)
		for _, member := range rest[:taken] {
			probe[n], build[n] = row, member
			n++
		}
		if taken < len(rest) {
			p.offset += uint32(taken)
			break
		}
	}
	return pairs{probe: probe[:n], build: build[:n]}
}

// isDecided reports whether the rest of a row's candidates, from member on, can
// change nothing for a join that yields no pairs.
func (p *prober) isDecided(row, member uint32) bool {
	if !p.marksBuild() {
		return p.found.Has(int(row))
	}
	// Whoever marked a key's first row, with no check to pass, marks them all.
	return p.check == nil && p.offset == 0 && isMarked(p.matched.Items(), member)
}

// probeRows returns the result of a semi, anti or mark join for the block.
func (p *prober) probeRows() *vector.Batch {
	if !p.isLast {
		return nil
	}
	unknown := p.unknown()
	if p.op.Kind == plan.MarkJoin {
		out := p.result.combine(p.in, p.build, pairs{whole: true})
		if i := slices.Index(p.output, p.op.Mark); i >= 0 {
			eval.SetBooleans(out.Columns[i], out.Rows, p.found, unknown)
		}
		return out
	}
	wanted := p.found
	if p.unmatchedProbe {
		p.found.Or(unknown)
		wanted = p.scratch.Fill(p.in.Rows)
		wanted.AndNot(p.found)
	}
	if kernel.Count(wanted) == p.in.Rows {
		return p.result.combine(p.in, p.build, pairs{whole: true})
	}
	return p.result.combine(p.in, p.build, pairs{probe: p.probeRoom.Of(wanted)})
}

// unknown returns the probe rows for which IN is NULL, or nil.
func (p *prober) unknown() vector.Bitmap {
	if !p.op.NullAware || !p.whole.hasRows {
		return nil
	}
	if !p.isUndecidable() {
		return p.keys.Pick(p.in).Columns[0].Nulls()
	}
	unknown := p.scratch.Fill(p.in.Rows)
	unknown.AndNot(p.found)
	return unknown
}
