package survey

import (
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
		if t.err != nil {
			return t.err
		}
		return badFile("the file is empty")
	}
	g := newGrid(t)
	top, headerRows, err := s.findHeader(g)
	if err != nil {
		return err
	}
	first := g.rows[top]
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

// findHeader returns the index of the table's first row, and how many rows its header has.
func (s *sheet) findHeader(g *grid) (top, headerRows int, err error) {
	named := s.namedRow(g)
	switch {
	case s.given.skip.ok:
	case named >= 0 && s.given.header != stated[int]{0, true}:
		top = named
	default:
		top = g.findTop()
	}
	first := g.rows[top]
	switch {
	case s.given.header.ok:
		headerRows = s.given.header.value
	case named == top:
		headerRows = 1
	default:
		if headerRows, err = g.countHeader(top); err != nil {
			return 0, 0, err
		}
	}
	switch {
	case top > 0 && top != named && !g.areTitles(top, headerRows):
		return 0, 0, at(int64(g.rows[0].first), badFile(`it is not clear whether "%s" is a title or part of the table`, g.rows[0].shown()).
			WithHint("Set the option skip to %d if the table starts on line %d, or else to 0.", first.first-1, first.first))
	case !s.given.header.ok && headerRows == 1 && top+1 < len(g.rows) && g.isSubheader(top+1):
		next := g.rows[top+1]
		return 0, 0, at(int64(next.first), badFile(`"%s" looks like a second header row, such as one of units`, next.shown()).
			WithHint("Set the option header to 2 to leave it out, or to 1 to load it."))
	case headerRows == 0 && s.table != nil && !s.given.header.ok && g.width < len(s.table):
		return 0, 0, at(int64(first.first), badFile("the file has no header, and fewer fields than the table has columns").
			WithHint("Add a header, or set the option header to 0 to fill the first columns."))
	}
	return top, headerRows, nil
}

// namedRow returns the index of the row that names the most columns of a table
// that exists, or -1. It is looked for down to the second row of what seems the table.
func (s *sheet) namedRow(g *grid) int {
	if s.table == nil {
		return -1
	}
	columns, top, best, most := newMatcher(s.table), g.findTop(), -1, 0
	for i, r := range g.rows[:min(len(g.rows), top+2)] {
		names := 0
		for _, c := range r.cells {
			if !c.isBlank() && columns.find(c.text) >= 0 {
				names++
			}
		}
		// A title, or a value, may happen to be a column's name.
		if names > most && (i == top && r.typed == 0 || 2*names > max(r.filled, g.used/2)) {
			best, most = i, names
		}
	}
	return best
}

// quotesAll reports whether every field is in quotes, labels and numbers too.
// Empty quotes are then the only way to write NULL.
func quotesAll(rows []row) bool {
	isNumber := func(c cell) bool { return c.content == number }
	return slices.ContainsFunc(rows, func(r row) bool { return slices.ContainsFunc(r.cells, isNumber) }) &&
		!slices.ContainsFunc(rows, func(r row) bool { return slices.ContainsFunc(r.cells, func(c cell) bool { return !c.quoted }) })
}
