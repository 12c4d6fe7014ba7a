package ingest

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/sql/parse"
)

// Syntax is the value of COPY's option FORMAT.
type Syntax uint8

// The syntaxes. The first three are PostgreSQL's.
const (
	TextSyntax Syntax = iota
	CSVSyntax
	BinarySyntax
	// NDJSONSyntax has one object on each line.
	NDJSONSyntax
	// JSONSyntax has objects in any layout, in an array or one after another.
	JSONSyntax
	ParquetSyntax
)

var syntaxNames = []string{"text", "csv", "binary", "ndjson", "json", "parquet"}

func (s Syntax) String() string { return syntaxNames[s] }

// IsJSON reports whether rows are JSON objects.
func (s Syntax) IsJSON() bool { return s == NDJSONSyntax || s == JSONSyntax }

func (s Syntax) isDelimited() bool { return s == TextSyntax || s == CSVSyntax }

// Options state how a stream is written; nothing is guessed from its bytes. Each
// is the option of COPY that has the same name.
type Options struct {
	Syntax      Syntax
	Compression Compression
	// Encoding is a name of IANA's, or empty for UTF-8.
	Encoding string
	// Skip counts the lines, whatever they hold, above the header or the rows.
	Skip int

	// A Quote of zero means that nothing is quoted, and an Escape of zero that a
	// quote is doubled.
	Delimiter, Quote, Escape byte
	Null                     string
	// ForceNull takes Null for NULL even where it is quoted.
	ForceNull bool
	Header    bool

	// Loose reads CSV as programs save it: a byte-order mark may come first, line
	// ends may be mixed, a quote counts only at the start of a field, and a row may
	// end in surplus empty fields. The next four imply it.
	Loose bool
	// SkipEmpty drops rows of nothing but delimiters and spaces.
	SkipEmpty bool
	// Ragged takes the fields that a row lacks at its end for NULL.
	Ragged bool
	// Trim drops the spaces around a field, outside its quotes.
	Trim bool
	// IgnoreFields lists the fields that have no column, counted from one.
	IgnoreFields []int

	// Keys has, for JSON and Parquet, each column's key, if those are not the names.
	Keys []string
	// IgnoreUnknown drops the values whose keys have no column.
	IgnoreUnknown bool

	// Spellings says, by their names, how columns are written in CSV or in JSON strings.
	// A number of JSON always has a point, but may be a spelling.Whole.
	Spellings map[string]spelling.Spelling
}

// SQL returns the list that states o in the parentheses of a COPY.
func (o Options) SQL() string {
	list := []string{"FORMAT " + o.Syntax.String()}
	flag := func(set bool, option string) {
		if set {
			list = append(list, option)
		}
	}
	text := func(set bool, name, value string) { flag(set, name+" "+parse.QuoteText(value)) }
	char := func(c byte) string { return strings.Trim(string([]byte{c}), "\x00") }

	flag(o.Compression != Uncompressed, "COMPRESSION "+o.Compression.String())
	text(o.Encoding != "", "ENCODING", o.Encoding)
	flag(o.Skip > 0, "SKIP "+strconv.Itoa(o.Skip))
	if csv := o.Syntax == CSVSyntax; o.Syntax.isDelimited() {
		text(true, "DELIMITER", char(o.Delimiter))
		text(csv && o.Quote != '"', "QUOTE", char(o.Quote))
		text(csv && o.Escape != 0 && o.Escape != o.Quote, "ESCAPE", char(o.Escape))
		text(!csv || o.Null != "", "NULL", o.Null)
		flag(o.ForceNull, "FORCE_NULL *")
		flag(o.Header, "HEADER")
		flag(o.Loose, "LOOSE")
		flag(o.SkipEmpty, "SKIP_EMPTY")
		flag(o.Ragged, "RAGGED")
		flag(o.Trim, "TRIM")
		text(len(o.IgnoreFields) > 0, "IGNORE_FIELDS", jsonOf(o.IgnoreFields))
	}
	text(len(o.Keys) > 0, "KEYS", jsonOf(o.Keys))
	flag(o.IgnoreUnknown, "IGNORE_UNKNOWN")
	spellings := map[string]string{}
	for column, s := range o.Spellings {
		if s != (spelling.Spelling{}) {
			spellings[column] = s.String()
		}
	}
	text(len(spellings) > 0, "SPELLINGS", jsonOf(spellings))
	return strings.Join(list, ", ")
}

// jsonOf returns the text of an option that is a list or a map. What is not
// UTF-8 gives an empty text, which COPY refuses.
func jsonOf[T []int | []string | map[string]string](value T) string {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return ""
	}
	return string(text)
}

// complete fills in what other options imply.
func (o *Options) complete() {
	if o.Escape == 0 || o.Quote == 0 {
		o.Escape = o.Quote
	}
	o.Loose = o.Loose || o.SkipEmpty || o.Ragged || o.Trim || len(o.IgnoreFields) > 0
}

// isSaved reports whether the stream is read by Terrace's rules, not PostgreSQL's.
func (o *Options) isSaved() bool { return o.Loose || o.Syntax.IsJSON() }
