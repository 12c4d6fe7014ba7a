package survey

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// grid is the rows of a head, of which some may be above the table.
type grid struct {
	rows []row
	// width is that of most rows, and used the most cells that one of those fills.
	width, used int
	// contents holds what nearly all values of each column are, or else word.
	contents []content
	// typed counts the contents that are not word.
	typed int
	// padded says that a space follows each delimiter.
	padded bool
}

func newGrid(t trial) *grid {
	rows, width := t.rows, t.width
	g := &grid{rows: rows, width: width, contents: make([]content, width), padded: t.options.Trim}
	for _, r := range rows {
		if len(r.cells) == width {
			g.used = max(g.used, r.filled)
		}
	}
	// The later rows are the surest to be data.
	below := rows[max(1, len(rows)/2):]
	if i := slices.IndexFunc(below, func(r row) bool { return r.typed > 0 && r.filled > 1 }); i > 0 && i < 3 {
		below = below[i:]
	}
	for i := range g.contents {
		if g.contents[i] = contentOf(below, i); g.contents[i] == nothing {
			g.contents[i] = cmp.Or(lastContent(rows[1:], i), word)
		}
		if g.contents[i] != word {
			g.typed++
		}
	}
	return g
}

// contentOf returns what nearly all values of a column are, word if they differ,
// and nothing if it has none.
func contentOf(rows []row, column int) content {
	var counts [other + 1]int
	for _, r := range rows {
		counts[r.at(column).content]++
	}
	usual := number
	if counts[other] >= counts[number] {
		usual = other
	}
	switch {
	case counts[usual] < 4*counts[word]:
		return word
	case counts[usual] == 0:
		return nothing
	}
	return usual
}

func lastContent(rows []row, column int) content {
	for _, r := range slices.Backward(rows) {
		if c := r.at(column).content; c != nothing {
			return c
		}
	}
	return nothing
}

// words counts the typed columns in which a row has a word.
func (g *grid) words(r row) (n int) {
	for i, c := range g.contents {
		if c != word && r.at(i).content == word {
			n++
		}
	}
	return n
}

// isEvident reports whether a row stands out from the data as a header does.
func (g *grid) isEvident(r row) bool { return r.typed == 0 && g.words(r) > 0 }

// findTop returns the index of the first row that is no title.
func (g *grid) findTop() int {
	top := 0
	for top+1 < len(g.rows) && g.isTitle(top) {
		top++
	}
	return top
}

// isTitle reports whether a row that has only titles above it seems to be one too.
func (g *grid) isTitle(i int) bool {
	r, next := g.rows[i], g.rows[i+1]
	apart := next.first > r.last+1
	switch {
	case g.used == 1:
		return next.typed == 0 && r.isComment() && len(r.cells[0].text) > 1 || apart && r.typed == 0 && g.isEvident(next)
	case r.extent() == 1 && r.typed == 0:
		return true
	case len(r.cells) != g.width && r.filled < g.used:
		return true
	case r.isComment() && g.isEvident(next) && next.filled == g.used:
		return true
	case strings.HasPrefix(r.cells[0].text, "# ") && next.typed == 0 && (apart || next.isComment()):
		return true
	}
	// Details of an export, or names of groups of columns, fill fewer cells than
	// the header below them, or stand apart from it.
	below := g.rows[i+1:]
	full := slices.IndexFunc(below, func(r row) bool { return r.filled >= g.used })
	if full < 0 || !g.isEvident(below[full]) || g.words(below[full]) < g.typed {
		return false
	}
	return r.filled < g.used || below[full].first > g.rows[i+full].last+1
}

// areTitles reports whether the rows above top are surely no part of the table.
func (g *grid) areTitles(top, headerRows int) bool {
	first := g.rows[top]
	if headerRows > 0 && g.isEvident(first) || first.first > g.rows[top-1].last+1 {
		return true
	}
	return !slices.ContainsFunc(g.rows[:top], func(r row) bool {
		// Values such as "Smith, John" under one label look like a table under a title,
		// and so does a header of which the second label is missing.
		phrase := r.filled == 1 && (len(r.cells) != 2 || strings.Contains(r.cells[0].text, " ")) &&
			headerRows > 0 && !g.padded
		return !r.isComment() && !phrase
	})
}

// countHeader says whether a table's first row is a header or data.
func (g *grid) countHeader(top int) (int, error) {
	r := g.rows[top]
	if r.typed == 0 {
		return 1, nil
	}
	if r.countsFromZero() && top+1 < len(g.rows) {
		return 0, errHeaderOrData(r)
	}
	// Labels may be years or dates, above values that are none.
	periods := 0
	for i, c := range r.cells {
		if c.isPeriod() && top+1 < len(g.rows) && !slices.ContainsFunc(g.rows[top+1:], func(r row) bool { return r.at(i).isPeriod() }) &&
			slices.ContainsFunc(g.rows[top+1:], func(r row) bool { return !r.at(i).isBlank() }) {
			periods++
		}
	}
	switch words := g.words(r); {
	case periods == r.typed && (periods > 1 || words > 0), words > r.typed:
		return 1, nil
	case words == 0 && periods < r.typed:
		return 0, nil
	}
	return 0, errHeaderOrData(r)
}

// mayTitleLoneColumn reports whether the row below a lone column's first could be its label.
func (g *grid) mayTitleLoneColumn(top int) bool {
	if g.used > 1 || top+2 >= len(g.rows) {
		return false
	}
	r, next, rest := g.rows[top], g.rows[top+1], g.rows[top+2:]
	if g.isEvident(next) {
		return !slices.ContainsFunc(rest, g.isEvident)
	}
	return next.typed == 0 && next.first > r.last+1 && rest[0].first == next.last+1
}

// countsFromZero reports whether a row is 0, 1, 2 and so on, as pandas labels columns that have no names.
func (r row) countsFromZero() bool {
	cells := r.cells
	if cells[0].isBlank() {
		cells = cells[1:]
	}
	for i, c := range cells {
		if c.text != strconv.Itoa(i) {
			return false
		}
	}
	return len(r.cells) > 2
}

// isPeriod reports whether a cell could be a year or a date.
func (c cell) isPeriod() bool {
	year, err := strconv.Atoi(strings.TrimSpace(c.text))
	return c.content == other || err == nil && 1800 <= year && year < 2200
}

// isSubheader reports whether a row below the header has no value of the
// columns' types, but units or more names.
func (g *grid) isSubheader(i int) bool {
	r := g.rows[i]
	words := g.words(r)
	return r.typed == 0 && i+1 < len(g.rows) && (words > 1 || words == r.filled && g.used > 1)
}

func (r row) shown() string {
	var texts []string
	for _, c := range r.cells[:r.extent()] {
		texts = append(texts, c.text)
	}
	return shown(strings.Join(texts, ", "))
}
