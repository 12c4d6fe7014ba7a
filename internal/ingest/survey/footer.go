package survey

import (
	"io"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
)

const (
	// tailBytes holds the last row of totals of the widest table.
	tailBytes = 64 << 10
	// mostFooterRows is how many rows a footer may have. More of their kind are data.
	mostFooterRows = 10
)

// footer follows the rows that look like totals or remarks.
type footer struct {
	// seen counts them. The last run rows are all such, from the line first on.
	rows, seen, run, first int64
	// totals is the line of the last totals in the run, or zero.
	totals int64
}

func (f *footer) add(line int64, isTotals, isRemark bool) {
	if f.rows++; !isTotals && !isRemark {
		f.run, f.totals = 0, 0
	} else if f.seen, f.run = f.seen+1, f.run+1; f.run == 1 {
		f.first = line
	}
	if isTotals {
		f.totals = line
	}
}

// merge adds the rows of a later block.
func (f *footer) merge(later footer, linesBefore int64) {
	if later.run < later.rows || f.run == 0 {
		f.run, f.first, f.totals = 0, linesBefore+later.first, 0
	}
	if later.totals > 0 {
		f.totals = linesBefore + later.totals
	}
	f.rows, f.seen, f.run = f.rows+later.rows, f.seen+later.seen, f.run+later.run
}

// check refuses a file that ends in totals, or in remarks of which it has none among its other rows.
func (f *footer) check() error {
	line := f.totals
	if f.run > 0 && f.run == f.seen && f.run <= mostFooterRows {
		line = f.first
	}
	if line == 0 || f.run == f.rows {
		return nil
	}
	return at(line, badFile("from this row on, the file looks like totals or a footer rather than data").
		WithHint("Remove that, or set the option keep-totals to load it."))
}

// isRemarkRow reports whether a row looks like a remark on the file.
func (s *sheet) isRemarkRow(fields []ingest.Field) bool {
	hasText := func(f ingest.Field) bool { return f.Text != "" }
	return len(fields) > 0 && s.isRemark(fields[0].Text, len(s.fields) > 1 && !slices.ContainsFunc(fields[1:], hasText))
}

// isRemark reports whether the first field of a row reads as a remark on the file. It
// takes less if it is alone in a row that has room for more.
func (s *sheet) isRemark(text string, alone bool) bool {
	word, rest, _ := strings.Cut(text, " ")
	if rest != "" {
		next, _, _ := strings.Cut(rest, " ")
		next = strings.TrimRight(next, ":.)")
		if isOneOf(next, "rows", "row", "records") && strings.Trim(word, "(0123456789,") == "" ||
			isOneOf(next, "on", "by", "at", "from") && isOneOf(word, "generated", "exported", "printed", "downloaded") ||
			isOneOf(next, "of") && isOneOf(word, "end") || isOneOf(word, "©", "copyright", "source:") {
			return true
		}
	}
	return alone && text != "" && (s.startsTyped && spelling.Examine(text).Has(spelling.Text) && !isMissing(text) ||
		strings.Count(rest, " ") >= 2 || strings.HasSuffix(word, ":") || strings.Contains(rest, ": ") || strings.IndexByte("#*-=", text[0]) >= 0 && !s.startsTyped ||
		isOneOf(word, "page", "report", "generated", "exported", "confidential", "end", "eof", "total"))
}

// isTotals reports whether a row has the word total and then only numbers.
func isTotals(fields []ingest.Field) bool {
	i := slices.IndexFunc(fields, func(f ingest.Field) bool { return f.Text != "" })
	if i < 0 || !isTotalsLabel(fields[i].Text) {
		return false
	}
	var traits spelling.Traits
	for _, f := range fields[i+1:] {
		traits |= spelling.Examine(f.Text)
	}
	return traits.Has(spelling.Finite) && !traits.Has(spelling.NotNumber)
}

func isTotalsLabel(text string) bool {
	return text != "" && text[0] > '9' && isOneOf(strings.TrimRight(text, ": "),
		"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal")
}

// lookAtTail finds whether a file that would not be read to its end must be.
func (s *sheet) lookAtTail(h head) error {
	if s.table == nil || s.given.keepTotals {
		return nil
	}
	tail, err := s.readTail(h)
	around := string([]byte{s.options.Delimiter, s.options.Quote, ' ', '\t'})
	tail = strings.TrimRight(tail, "\r\n")
	alone := s.given.ragged || strings.HasSuffix(strings.TrimRight(tail, around[1:]), around[:1])
	tail = strings.TrimRight(tail, around+"\r\n")
	row, end := strings.TrimLeft(tail[strings.LastIndexAny(tail, "\r\n")+1:], around[:1]+" \t"), around[:1]
	if quoted, ok := strings.CutPrefix(row, around[1:2]); ok {
		row, end = strings.TrimLeft(quoted, around), around[1:2]
	}
	label, _, _ := strings.Cut(row, end)
	label = strings.TrimRight(label, around)
	s.mayHaveFooter = isTotalsLabel(label) || s.isRemark(label, alone)
	return err
}

// readTail returns the end of the file's text. What is compressed or in another
// encoding can only be read from its start.
func (s *sheet) readTail(h head) (string, error) {
	if h.whole {
		return h.text, nil
	}
	text, err := s.options.Open(s.Open())
	if err != nil {
		return "", err
	}
	if s.options.Compression == ingest.Uncompressed && !ingest.IsTranscoded(text) {
		text = io.NewSectionReader(s.Data, s.Size-tailBytes, tailBytes)
	}
	var tail lastBytes
	_, err = io.Copy(&tail, text)
	return string(tail), err
}

// lastBytes is a writer that keeps at least the last tailBytes.
type lastBytes []byte

func (l *lastBytes) Write(p []byte) (int, error) {
	if len(*l) > 8*tailBytes {
		*l = slices.Delete(*l, 0, len(*l)-tailBytes)
	}
	*l = append(*l, p...)
	return len(p), nil
}
