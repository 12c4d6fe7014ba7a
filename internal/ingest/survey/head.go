package survey

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/parquet"
)

// headBytes is how much text shows a file's format and layout. It holds the
// header of the widest table.
const headBytes = 256 << 10

// zipMagic starts a ZIP archive, and so an Excel workbook; xlsMagic starts an older one.
const zipMagic, xlsMagic = "PK\x03\x04", "\xd0\xcf\x11\xe0"

var (
	// jsonStart matches the start of JSON, after any lines of comment. A header
	// such as [id],[name] is not that.
	jsonStart = regexp.MustCompile("^((?:[ \t]*(?:(?://|#|```).*)?\n)*)" + `\s*(?:\{\s*["}]|\[\s*(?:[{\[\]"]|-?[\d.]+\s*,|$))`)
	// objectLines matches two lines that each hold an object.
	objectLines = regexp.MustCompile(`^\s*\{.*\}[ \t]*\n\s*\{`)
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// head is the start of a file's text, in whole lines that end with a newline alone.
type head struct {
	text string
	// skipped counts the lines that are no longer in text.
	skipped int
	// whole says that the file ends where text does.
	whole bool
}

// readHead finds the compression and the syntax. Parquet has no head.
func (s *sheet) readHead() (head, error) {
	magic, err := io.ReadAll(io.LimitReader(s.Open(), int64(len(parquet.Magic))))
	switch format := s.given.format; {
	case err != nil:
		return head{}, err
	case format == "parquet" || format == "" && string(magic) == parquet.Magic:
		s.options.Syntax = ingest.ParquetSyntax
		return head{}, nil
	case string(magic) == zipMagic || string(magic) == xlsMagic:
		return head{}, badFile("the file is a ZIP archive or a workbook").WithHint("Unpack it, or save the sheet as CSV.")
	}
	s.options = ingest.Options{
		Syntax: ingest.CSVSyntax, Compression: ingest.CompressionOf(magic), Encoding: s.given.encoding, Loose: true,
	}
	h, err := s.readText()
	if err != nil {
		return h, err
	}
	h.skip(s.given.skip.value)
	start := jsonStart.FindStringSubmatch(h.text)
	if format := s.given.format; format == "json" || format == "ndjson" || format == "" && start != nil {
		if start != nil && !s.given.skip.ok {
			h.skip(strings.Count(start[1], "\n"))
		}
		if s.options.Syntax, s.options.Skip = ingest.JSONSyntax, h.skipped; objectLines.MatchString(h.text) {
			s.options.Syntax = ingest.NDJSONSyntax
		}
		return h, nil
	}
	if strings.TrimSpace(h.text) == "" {
		return h, h.errNoRows()
	}
	return h, nil
}

func (h *head) errNoRows() error {
	if h.whole {
		return errEmpty
	}
	return badFile("no table starts in the first %d bytes", headBytes)
}

func (s *sheet) readText() (head, error) {
	text, err := s.options.Open(s.Open())
	if err != nil {
		return head{}, err
	}
	data, err := io.ReadAll(io.LimitReader(text, headBytes))
	if err != nil {
		return head{}, err
	}
	h := head{whole: len(data) < headBytes}
	if end := bytes.LastIndexAny(data, "\r\n"); !h.whole && end >= 0 {
		data = data[:end+1]
	}
	h.text = lineEnds.Replace(string(data))
	return h, nil
}

func (h *head) skip(lines int) {
	h.skipped += lines
	for ; lines > 0 && h.text != ""; lines-- {
		_, h.text, _ = strings.Cut(h.text, "\n")
	}
}

// shown cuts a value short for a message.
func shown(text string) string {
	const most = 60
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}
