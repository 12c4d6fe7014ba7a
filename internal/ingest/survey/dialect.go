package survey

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
)

// delimiters are those that are tried. Of two that fit equally well the first
// wins, since it is the less likely to be part of a value.
const delimiters = "\t;|,"

// sepLine matches the first line by which Excel is told the delimiter.
var sepLine = regexp.MustCompile(`^(?i)"?sep=([[:punct:]\t ])"?[,;\t ]*\n`)

// trial is a head split in one dialect.
type trial struct {
	options ingest.Options
	rows    []row
	err     error
	// width is that of most rows, share their part of all, and typed the part of
	// the cells that hold more than a word.
	width        int
	share, typed float64
}

// findDialect returns the head's rows in the dialect that fits it best.
func (s *sheet) findDialect(h *head) trial {
	delimiter := s.given.delimiter
	if line := sepLine.FindStringSubmatch(h.text); line != nil {
		delimiter = cmp.Or(delimiter, line[1][0])
		h.skip(1)
	}
	if s.given.format == "tsv" {
		delimiter = cmp.Or(delimiter, '\t')
	}
	if delimiter != 0 {
		return s.try(h, delimiter)
	}
	var best trial
	for _, delimiter := range []byte(delimiters) {
		if strings.IndexByte(h.text, delimiter) < 0 {
			continue
		}
		t := s.try(h, delimiter)
		if t.width > 1 && cmp.Or(cmp.Compare(t.share, best.share), cmp.Compare(t.typed, best.typed)) > 0 {
			best = t
		}
	}
	if best.width > 0 && !s.hasOneColumn(&best) {
		return best
	}
	return s.tryOneColumn(h)
}

// hasOneColumn reports whether a trial has only cut the values of a lone column
// apart, and would take its label for a title.
func (s *sheet) hasOneColumn(t *trial) bool {
	if len(t.rows[0].cells) > 1 {
		return false
	}
	columns := newMatcher(s.table)
	isName := func(c cell) bool { return columns.find(c.text) >= 0 }
	if s.given.skip.ok || isName(t.rows[0].cells[0]) && !slices.ContainsFunc(t.rows[1].cells, isName) && t.rows[1].filled > 1 {
		return true
	}
	// A decimal comma looks like a delimiter.
	return !slices.ContainsFunc(t.rows[1:], func(r row) bool {
		var texts []string
		for _, c := range r.cells {
			texts = append(texts, c.text)
		}
		return spelling.Examine(strings.Join(texts, string(t.options.Delimiter))).Has(spelling.NotNumber)
	})
}

// tryOneColumn picks a delimiter for a file that seems to have none: one that
// its first row has, or else one that no row has.
func (s *sheet) tryOneColumn(h *head) trial {
	var whole []trial
	for _, delimiter := range []byte(",;\t|") {
		t := s.try(h, delimiter)
		if len(t.rows) > 0 && t.rows[0].extent() > 1 && !t.rows[0].isComment() {
			t.width = len(t.rows[0].cells)
			return t
		}
		if !slices.ContainsFunc(t.rows, func(r row) bool { return len(r.cells) > 1 }) {
			whole = append(whole, t)
		}
	}
	if len(whole) == 0 {
		return s.try(h, '\t')
	}
	return whole[0]
}

// try splits the head at a delimiter, and finds how quotes and spaces go with that.
func (s *sheet) try(h *head, delimiter byte) trial {
	o := s.options
	o.Delimiter, o.Quote, o.Escape = delimiter, '"', s.given.escape
	if s.given.quote.ok {
		o.Quote = s.given.quote.value
	}
	t := h.tryQuoting(o, !s.given.quote.ok && o.Escape == 0)
	if delimiter == '\t' || delimiter == ' ' || !strings.Contains(h.text, string(delimiter)+" ") {
		return t
	}
	o.Trim = true
	if trimmed := h.tryQuoting(o, !s.given.quote.ok && o.Escape == 0); trimmed.isPadded(h) {
		return trimmed
	}
	return t
}

// tryQuoting tries a dialect and, if quoting is open and the usual kind does not
// fit, quotes behind backslashes and a TSV without quoting.
func (h *head) tryQuoting(o ingest.Options, open bool) trial {
	t := h.measure(o)
	if !open || t.err == nil {
		return t
	}
	if escaped := o; strings.Contains(h.text, `\"`) {
		escaped.Escape = '\\'
		if t := h.measure(escaped); t.err == nil {
			return t
		}
	}
	if o.Delimiter == '\t' {
		o.Quote = 0
		return h.measure(o)
	}
	return t
}

func (h *head) measure(o ingest.Options) trial {
	t := trial{options: o}
	t.rows, t.err = h.split(o)
	// The end of a head may cut a field in quotes short.
	if !h.whole && len(t.rows) > 0 && isUnterminated(t.err) {
		t.err = nil
	}
	var usual, rows, cells, typed int
	t.width, usual = usualWidth(t.rows)
	for _, r := range t.rows {
		if len(r.cells) == t.width || !r.isComment() {
			rows, cells, typed = rows+1, cells+len(r.cells), typed+r.typed
		}
	}
	if t.err != nil {
		rows++
	}
	t.share, t.typed = float64(usual)/float64(max(1, rows)), float64(typed)/float64(max(1, cells))
	return t
}

func isUnterminated(err error) bool {
	return err != nil && strings.Contains(err.Error(), "unterminated")
}

// isPadded reports whether the rows of the usual width have a space after their delimiters.
func (t *trial) isPadded(h *head) bool {
	lines, delimiter := strings.Split(h.text, "\n"), string(t.options.Delimiter)
	seen := false
	for _, r := range t.rows {
		if len(r.cells) != t.width {
			continue
		}
		line := strings.Join(lines[r.first-1-h.skipped:r.last-h.skipped], "\n")
		// Some programs put no space before a quote.
		spaces, quotes := strings.Count(line, delimiter+" "), strings.Count(line, delimiter+`"`)
		if spaces+quotes < r.filled-1 || !seen && (spaces == 0 || quotes >= r.filled-1) {
			return false
		}
		seen = true
	}
	return seen
}
