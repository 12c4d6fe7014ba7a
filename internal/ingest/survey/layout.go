package survey

import (
	"cmp"
	"slices"
)

// layOut finds a delimited file's dialect, its fields and the line that its data starts on.
func (s *sheet) layOut(h head) error {
	t := s.findDialect(&h)
	if len(t.rows) == 0 && !s.given.skip.ok {
		// A title need not keep the rules of quoting.
		h.skip(1)
		if below := s.findDialect(&h); len(below.rows) > 0 {
			if g := newGrid(below); g.isEvident(g.rows[g.findTop()]) {
				t = below
			}
		}
	}
	s.options = t.options
	s.options.Null, s.options.Ragged, s.options.SkipEmpty = s.given.null, s.given.ragged, true
	if len(t.rows) == 0 {
		return cmp.Or(t.err, h.errNoRows())
	}
	g := newGrid(t)
	top, headerRows, err := s.findHeader(g)
	if err != nil {
		return err
	}
	first := g.rows[top]
	s.startsTyped = len(g.rows) > 2 && contentOf(g.rows[min(top+headerRows, len(g.rows)-1):len(g.rows)-1], 0) > word
	if s.headless = headerRows == 0; s.headless {
		s.options.Skip = first.first - 1
	} else {
		s.options.Skip = g.rows[min(top+headerRows, len(g.rows))-1].last
		s.options.ForceNull = quotesAll(g.rows[top:])
	}
	for i := range s.widthOf(g, top) {
		f := &field{line: int64(first.first)}
		if !s.headless {
			f.label = first.at(i).text
		}
		s.fields = append(s.fields, f)
	}
	return s.match()
}

// widthOf returns the number of fields of a table that starts at a row.
func (s *sheet) widthOf(g *grid, top int) int {
	first := g.rows[top]
	if !s.headless {
		return len(first.cells)
	}
	width := 0
	for _, r := range g.rows[top:] {
		width = max(width, r.extent())
	}
	if s.table != nil {
		return max(width, min(g.width, len(s.table)))
	}
	return width
}

// quotesAll reports whether every field is in quotes, labels and numbers too.
// Empty quotes are then the only way to write NULL.
func quotesAll(rows []row) bool {
	isNumber := func(c cell) bool { return c.content == number }
	return slices.ContainsFunc(rows, func(r row) bool { return slices.ContainsFunc(r.cells, isNumber) }) &&
		!slices.ContainsFunc(rows, func(r row) bool { return slices.ContainsFunc(r.cells, func(c cell) bool { return !c.quoted }) })
}
