package scan

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

func (s *scan) forgetSpans() {
	clear(s.spans)
	s.spans, s.sequences, s.morsels = s.spans[:0], s.sequences[:0], s.morsels[:0]
}

// begin forgets all spans, and returns the table unless no row can pass.
func (s *scan) begin() (*storage.Table, error) {
	s.forgetSpans()
	table := (*s.snapshot).Table(s.op.Table.ID)
	if table == nil {
		return nil, pgerr.New(pgerr.UndefinedTable, "relation %q does not exist", s.op.Table.Name)
	}
	if possible, err := s.first.prepare(); err != nil || !possible {
		return nil, err
	}
	return table, nil
}

// addTable adds the spans that the first reader's limits leave.
func (s *scan) addTable(table *storage.Table) error {
	var share storage.Share
	if s.op.Divided {
		share = (*s.snapshot).Share()
	}
	for _, run := range table.Runs() {
		for i, part := range run.Parts {
			if share.Has(part) {
				if err := s.addPart(part); err != nil {
					return err
				}
			}
			if s.op.Index != nil || i == len(run.Parts)-1 {
				s.sequences = append(s.sequences, len(s.spans))
			}
		}
	}
	return nil
}

// addPart adds the spans of a part that may hold a row.
func (s *scan) addPart(part storage.Part) error {
	whole := span{part: part, to: part.Rows()}
	if !s.mayMatch(part) {
		whole.to = 0
	} else if err := s.seek(&whole); err != nil {
		return err
	}
	if m := s.site.Meter; m != nil {
		blocks := blocksOf(0, part.Rows())
		m.Segments.Add(1)
		m.Blocks.Add(blocks)
		m.BlocksSkipped.Add(blocks - blocksOf(whole.from, whole.to))
		if whole.from == whole.to {
			m.SegmentsSkipped.Add(1)
		}
	}
	for whole.from < whole.to {
		piece := whole
		piece.to = min(whole.to, (whole.from/flow.MorselRows+1)*flow.MorselRows)
		s.spans, whole.from = append(s.spans, piece), piece.to
	}
	return nil
}

func blocksOf(from, to int) int64 {
	if from == to {
		return 0
	}
	return int64((to-1)/vector.BlockRows - from/vector.BlockRows + 1)
}

func (s *scan) mayMatch(part storage.Part) bool {
	for _, l := range s.first.limits {
		if s.stored[l.column] == 0 {
			continue
		}
		if lo, hi, ok := part.Bounds(s.stored[l.column]); !ok || !l.Overlaps(lo, hi) {
			return false
		}
	}
	return true
}

// seek narrows a span by the sort key or index, for as long as its columns are fixed.
func (s *scan) seek(sp *span) (err error) {
	if s.op.Index != nil {
		if sp.order, err = sp.part.Order(s.op.Index); err != nil {
			return err
		}
	}
	for place, position := range s.sortKey {
		var isLimited, isPoint bool
		for _, l := range s.first.limits {
			if l.column != position {
				continue
			}
			if err := s.seekColumn(sp, position, l.Interval); err != nil {
				return err
			}
			isLimited, isPoint = true, isPoint || l.IsPoint()
		}
		if isLimited {
			sp.sought++
		}
		if err := s.seekCuts(sp, s.cuts[place]); err != nil {
			return err
		}
		if !isPoint || sp.from == sp.to {
			break
		}
		sp.fixed++
	}
	return nil
}

// seekColumn narrows a span, in which a tested column ascends, to an interval of that.
func (s *scan) seekColumn(sp *span, position int, within *eval.Interval) error {
	column, err := sp.part.Column(s.stored[position])
	if err != nil {
		return err
	}
	if sp.order != nil {
		sp.from, sp.to = within.SeekBy(&column.Values, sp.order, sp.from, sp.to)
	} else {
		sp.from, sp.to = within.Seek(&column.Values, sp.from, sp.to)
	}
	return nil
}
