package survey

import (
	"io"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
)

// tailBytes holds the last row of totals of the widest table.
const tailBytes = 64 << 10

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
	tail = strings.TrimRight(tail, around+"\r\n")
	row := strings.TrimLeft(tail[strings.LastIndexAny(tail, "\r\n")+1:], around)
	label, _, _ := strings.Cut(row, string(s.options.Delimiter))
	s.mayEndInTotals = isTotalsLabel(strings.TrimRight(label, around))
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
