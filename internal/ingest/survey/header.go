package survey

import (
	"fmt"
	"slices"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/types"
)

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
	return top, headerRows, s.checkHeader(g, top, headerRows, named == top)
}

// checkHeader refuses a layout that has another reading, unless an option or the
// names of the table's columns bear it out.
func (s *sheet) checkHeader(g *grid, top, headerRows int, named bool) error {
	first := g.rows[top]
	guessed := headerRows == 1 && !s.given.header.ok && !named
	switch {
	case top > 0 && !named && !g.areTitles(top, headerRows):
		return errTitleOrTable(g.rows[0], first)
	case guessed && !s.given.skip.ok && g.mayTitleLoneColumn(top):
		return errTitleOrTable(first, g.rows[top+1])
	case !s.given.header.ok && headerRows == 1 && top+1 < len(g.rows) && g.isSubheader(top+1):
		next := g.rows[top+1]
		return at(int64(next.first), badFile(`"%s" looks like a second header row, such as one of units`, next.shown()).
			WithHint("Set the option header to 2 to leave it out, or to 1 to load it."))
	case headerRows == 0 && s.table != nil && !s.given.header.ok && g.width < len(s.table):
		return at(int64(first.first), badFile("the file has no header, and fewer fields than the table has columns").
			WithHint("Add a header, or set the option header to 0 to fill the first columns."))
	case guessed && s.table == nil && g.typed == 0 && !g.isHeaderOfText(top):
		return errHeaderOrData(first)
	}
	if guessed && s.table == nil {
		s.presumedHeader = &first
	}
	if top > 0 {
		s.notices = append(s.notices, fmt.Sprintf(`left out the lines above line %d, from "%s" on, as a title`, first.first, g.rows[0].shown()))
	}
	return nil
}

// noteHeader tells of a header that nothing in a new table sets apart from its rows.
func (s *sheet) noteHeader(table []ingest.Column) {
	if r := s.presumedHeader; r != nil && !slices.ContainsFunc(table, func(c ingest.Column) bool { return c.Type.Kind != types.Text }) {
		s.notices = append(s.notices, fmt.Sprintf(
			`took line %d, "%s", for the header; if it is data, drop the table and set the option header to 0`, r.first, r.shown()))
	}
}

func errTitleOrTable(r, below row) error {
	return at(int64(r.first), badFile(`it is not clear whether "%s" is a title or part of the table`, r.shown()).
		WithHint("Set the option skip to %d if the table starts on line %d, or else to %d.", below.first-1, below.first, r.first-1))
}

func errHeaderOrData(r row) error {
	return at(int64(r.first), badFile(`it is not clear whether "%s" is a header or data`, r.shown()).
		WithHint("Set the option header to 1 or 0."))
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
