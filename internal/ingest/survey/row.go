package survey

import (
	"errors"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
)

// sampleRows is how many rows of a head show its layout.
const sampleRows = 200

// errEnough stops a scan that has seen all that it needs.
var errEnough = errors.New("enough rows")

// content is roughly what a cell holds.
type content uint8

const (
	// nothing includes the words for a missing value, such as n/a.
	nothing content = iota
	word
	number
	// other is a date, a time, a boolean or a uuid.
	other
)

type cell struct {
	text    string
	quoted  bool
	content content
}

// row is a row of a head that is not empty.
type row struct {
	cells []cell
	// first and last are its lines in the file.
	first, last int
	// filled counts the cells that are not blank, and typed those of them that
	// hold more than a word.
	filled, typed int
}

// split returns the first rows of a head. With an error it has those before it.
func (h *head) split(dialect ingest.Options) (rows []row, err error) {
	dialect.Compression, dialect.Encoding = ingest.Uncompressed, ""
	look := func(scanned *ingest.Rows) (rows []row) {
		for len(rows) < sampleRows && scanned.Next() {
			if r := newRow(scanned.Fields(), int(scanned.Line())); r.filled > 0 {
				rows = append(rows, r)
			}
		}
		return rows
	}
	err = ingest.Scan(strings.NewReader(h.text), dialect, look, func(more []row, linesBefore int64) error {
		for _, r := range more {
			r.first, r.last = r.first+h.skipped+int(linesBefore), r.last+h.skipped+int(linesBefore)
			rows = append(rows, r)
		}
		if len(rows) >= sampleRows {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return rows, err
}

func newRow(fields []ingest.Field, line int) row {
	r := row{first: line, last: line}
	for _, f := range fields[:min(len(fields), maxFields+1)] {
		c := cell{text: strings.Clone(f.Text), quoted: f.Kind == ingest.QuotedField}
		r.first -= strings.Count(c.text, "\n")
		traits := spelling.Examine(c.text)
		switch {
		case traits.Has(spelling.Blank):
			r.filled--
		case traits.Has(spelling.Finite):
			c.content = number
		case traits.Has(spelling.NotNumber) && !traits.Has(spelling.Text):
			c.content = other
		case traits.Has(spelling.Text) && !isMissing(c.text):
			c.content = word
		}
		if r.filled++; c.content > word {
			r.typed++
		}
		r.cells = append(r.cells, c)
	}
	return r
}

// at returns a blank cell past the row's end.
func (r row) at(i int) cell {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return cell{}
}

func (c cell) isBlank() bool { return strings.TrimSpace(c.text) == "" }

// extent counts the cells up to the last that is not blank.
func (r row) extent() int {
	for i, c := range slices.Backward(r.cells) {
		if !c.isBlank() {
			return i + 1
		}
	}
	return 0
}

func (r row) isComment() bool {
	text := r.cells[0].text
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "```")
}

// usualWidth returns the number of cells that most rows have, and how many have
// it. Titles of one cell do not count, nor narrower rows that an empty line sets
// apart from a header, and the later row wins a tie.
func usualWidth(rows []row) (width, count int) {
	counts := map[int]int{}
	start := max(0, slices.IndexFunc(rows, func(r row) bool { return len(r.cells) > 1 }))
	for i, widest := start, 0; i+1 < len(rows); i++ {
		r := rows[i]
		if i > start && r.first > rows[i-1].last+1 && r.typed == 0 && r.filled > widest && len(rows[i+1].cells) == len(r.cells) {
			start = i
		}
		widest = max(widest, r.filled)
	}
	for _, r := range rows[start:] {
		n := len(r.cells)
		if counts[n]++; counts[n] > count || counts[n] == count && n > 1 {
			width, count = n, counts[n]
		}
	}
	return width, count
}
