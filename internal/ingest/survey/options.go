package survey

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// Options are what a user states of the files. All else is worked out.
type Options struct {
	// Memory is what reading a Parquet file draws on. Without it, that may take 1 GiB.
	Memory *memory.Arena

	format, encoding, null            string
	delimiter, escape                 byte
	quote                             stated[byte]
	skip, header                      stated[int]
	mark                              spelling.Mark
	order                             spelling.Order
	firstYear                         int
	ragged, ignoreUnknown, keepTotals bool
}

// stated is a value whose zero can be stated too.
type stated[T byte | int] struct {
	value T
	ok    bool
}

// Setting is an option as a flag or a query parameter offers it.
type Setting struct {
	Name, Usage string
	// Boolean marks an option that is true or false.
	Boolean bool
	// Choices lists the values, if they are few.
	Choices []string

	set func(o *Options, value string) error
}

// Settings lists the options.
var Settings = []Setting{
	{
		Name: "format", Usage: "format of the files", Choices: []string{"csv", "tsv", "ndjson", "json", "parquet"},
		set: func(o *Options, v string) error { o.format = v; return nil },
	},
	{
		Name: "encoding", Usage: "encoding of text that is not UTF-8, such as windows-1252",
		set: func(o *Options, v string) error { o.encoding = v; return nil },
	},
	{
		Name: "delimiter", Usage: "character between fields, or tab",
		set: func(o *Options, v string) (err error) { o.delimiter, err = character(v); return err },
	},
	{
		Name: "quote", Usage: "character around fields, or none",
		set: func(o *Options, v string) (err error) {
			if o.quote = (stated[byte]{ok: true}); v != "none" {
				o.quote.value, err = character(v)
			}
			return err
		},
	},
	{
		Name: "escape", Usage: "character before a quote inside quotes",
		set: func(o *Options, v string) (err error) { o.escape, err = character(v); return err },
	},
	{
		Name: "skip", Usage: "number of lines above the table",
		set: func(o *Options, v string) (err error) { o.skip, err = count(v); return err },
	},
	{
		Name: "header", Usage: "number of header rows, of which the first has the names; 0 for none",
		set: func(o *Options, v string) (err error) { o.header, err = count(v); return err },
	},
	{
		Name: "null", Usage: "text that stands for NULL, such as NA",
		set: func(o *Options, v string) error { o.null = v; return nil },
	},
	{
		Name: "decimal", Usage: "decimal mark of numbers such as 1.234", Choices: []string{"point", "comma"},
		set: func(o *Options, v string) (err error) { o.mark, err = spelling.ParseMark(v); return err },
	},
	{
		Name: "date-order", Usage: "order of day, month and year in dates such as 01/02/2024", Choices: []string{"dmy", "mdy", "ymd"},
		set: func(o *Options, v string) (err error) { o.order, err = spelling.ParseOrder(v); return err },
	},
	{
		Name: "first-year", Usage: "first of the hundred years that those of two digits are in, such as 1950",
		set: func(o *Options, v string) (err error) { o.firstYear, err = spelling.ParseYear(v); return err },
	},
	{
		Name: "ragged", Usage: "take the fields that a short row lacks for NULL", Boolean: true,
		set: func(o *Options, v string) (err error) { o.ragged, err = types.ParseBool(v); return err },
	},
	{
		Name: "ignore-unknown", Usage: "leave out the columns that the table lacks", Boolean: true,
		set: func(o *Options, v string) (err error) { o.ignoreUnknown, err = types.ParseBool(v); return err },
	},
	{
		Name: "keep-totals", Usage: "load a last row that looks like totals", Boolean: true,
		set: func(o *Options, v string) (err error) { o.keepTotals, err = types.ParseBool(v); return err },
	},
}

// Set states one of the Settings.
func (o *Options) Set(name, value string) error {
	i := slices.IndexFunc(Settings, func(s Setting) bool { return s.Name == name })
	if i < 0 {
		return pgerr.New(pgerr.InvalidParameterValue, `option "%s" not recognized`, name)
	}
	invalid := pgerr.New(pgerr.InvalidParameterValue, `invalid value for option "%s": "%s"`, name, value)
	if choices := Settings[i].Choices; choices != nil {
		if value = strings.ToLower(value); !slices.Contains(choices, value) {
			return invalid.WithHint("Use one of: %s.", strings.Join(choices, ", "))
		}
	}
	if err := Settings[i].set(o, value); err != nil {
		return invalid.WithHint("The option means: %s.", Settings[i].Usage)
	}
	return nil
}

func character(value string) (byte, error) {
	switch {
	case value == "tab" || value == `\t`:
		return '\t', nil
	case len(value) != 1 || value[0] >= utf8.RuneSelf || strings.ContainsAny(value, "\x00\r\n"):
		return 0, strconv.ErrSyntax
	}
	return value[0], nil
}

func count(value string) (stated[int], error) {
	n, err := strconv.ParseUint(value, 10, 31)
	return stated[int]{int(n), true}, err
}
