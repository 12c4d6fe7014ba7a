package storage

import (
	"cmp"
	"slices"
	"sort"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/key"
)

// A cut divides the rows of a merge's inputs in two, by giving the number of
// each run's rows that lie before it. Rows are in the order of their sort keys,
// then of their runs, then of their positions, so that no two are equal.
type cut []int

func (c cut) rows() int {
	total := 0
	for _, rows := range c {
		total += rows
	}
	return total
}

// A splitter divides a merge into outputs that can be built one by one.
type splitter struct {
	runs []Run
	// starts has, for each run, the position of each part's first row, and the end.
	starts [][]int
	// keys has the sort key of each part of each run.
	keys [][]key.Columns
}

func newSplitter(def *catalog.Table, runs []Run) (*splitter, error) {
	s := &splitter{runs: runs, starts: make([][]int, len(runs)), keys: make([][]key.Columns, len(runs))}
	for i, run := range runs {
		s.starts[i] = []int{0}
		for j, p := range run.Parts {
			keys, err := p.keys(def.SortKey)
			if err != nil {
				return nil, err
			}
			s.starts[i], s.keys[i] = append(s.starts[i], s.starts[i][j]+p.Rows()), append(s.keys[i], keys)
		}
	}
	return s, nil
}

// plan sets the outputs. A large segment that has no garbage and that no other
// row falls into is kept, so rows that arrive in order are not written again.
func (m *merge) plan() error {
	s, err := newSplitter(m.def, m.inputs)
	if err != nil {
		return err
	}
	limit, total := m.db.store.limits.segment, sizeOf(m.inputs)
	most := max(1, min(limit.rows, limit.bytes/max(1, total.bytes/total.rows)))
	from, end := make(cut, len(m.inputs)), s.end()
	var kept [][2]cut
	for i, run := range m.inputs {
		for j, p := range run.Parts {
			large := 2*p.size.rows >= limit.rows || 8*p.size.bytes >= limit.bytes
			if p.file == nil || p.file.scratch || p.isOutdated() || !large && !m.keepSmall {
				continue
			}
			before, after := s.before(i, s.starts[i][j], from, end), s.before(i, s.starts[i][j+1]-1, from, end)
			if after[i]++; after.rows()-before.rows() == p.Rows() {
				kept = append(kept, [2]cut{before, after})
			}
		}
	}
	slices.SortFunc(kept, func(a, b [2]cut) int { return cmp.Compare(a[0].rows(), b[0].rows()) })
	for _, k := range kept {
		m.outputs = append(m.outputs, s.divide(from, k[0], most)...)
		m.outputs = append(m.outputs, &output{spans: s.spans(k[0], k[1]), kept: true})
		from = k[1]
	}
	m.outputs = append(m.outputs, s.divide(from, end, most)...)
	return nil
}

func (s *splitter) end() cut {
	end := make(cut, len(s.runs))
	for i, starts := range s.starts {
		end[i] = starts[len(starts)-1]
	}
	return end
}

// divide returns outputs of even size, and of at most most rows, for the rows
// between two cuts.
func (s *splitter) divide(from, to cut, most int) []*output {
	var outputs []*output
	for left := to.rows() - from.rows(); left > 0; {
		rows := left / ((left + most - 1) / most)
		next := s.cutAt(from.rows()+rows, from, to)
		outputs = append(outputs, &output{spans: s.spans(from, next)})
		from, left = next, left-rows
	}
	return outputs
}

// cutAt returns the cut that has a number of rows before it, which lies between
// lo and hi. Each step halves the widest range that is left.
func (s *splitter) cutAt(rows int, lo, hi cut) cut {
	for lo.rows() < rows && rows < hi.rows() {
		widest := 0
		for i := range lo {
			if hi[i]-lo[i] > hi[widest]-lo[widest] {
				widest = i
			}
		}
		if middle := s.before(widest, (lo[widest]+hi[widest])/2, lo, hi); middle.rows() < rows {
			middle[widest]++
			lo = middle
		} else {
			hi = middle
		}
	}
	if lo.rows() == rows {
		return lo
	}
	return hi
}

// before returns the cut just before a row of a run, which lies between lo and hi.
func (s *splitter) before(run, position int, lo, hi cut) cut {
	keys, row := s.key(run, position)
	c := slices.Clone(lo)
	for i := range c {
		if i == run {
			c[i] = position
			continue
		}
		c[i] += sort.Search(hi[i]-lo[i], func(offset int) bool {
			other, otherRow := s.key(i, lo[i]+offset)
			return cmp.Or(key.Compare(other, otherRow, keys, row), cmp.Compare(i, run)) > 0
		})
	}
	return c
}

func (s *splitter) key(run, position int) (key.Columns, int) {
	j := sort.SearchInts(s.starts[run], position+1) - 1
	return s.keys[run][j], position - s.starts[run][j]
}

func (s *splitter) spans(from, to cut) []span {
	var spans []span
	for i, run := range s.runs {
		for j, p := range run.Parts {
			start := s.starts[i][j]
			if first, end := max(from[i]-start, 0), min(to[i]-start, p.Rows()); first < end {
				spans = append(spans, span{source: p, run: i, part: j, from: first, to: end})
			}
		}
	}
	return spans
}
