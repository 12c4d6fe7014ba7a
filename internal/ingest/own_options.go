package ingest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// ownOption is an option of COPY FROM that PostgreSQL does not have.
type ownOption struct {
	syntaxes []Syntax
	set      func(f *Format, o parse.Option) error
}

var (
	csvOnly   = []Syntax{CSVSyntax}
	keyed     = []Syntax{NDJSONSyntax, JSONSyntax, ParquetSyntax}
	lined     = []Syntax{TextSyntax, CSVSyntax, NDJSONSyntax, JSONSyntax}
	streaming = []Syntax{TextSyntax, CSVSyntax, NDJSONSyntax, JSONSyntax, BinarySyntax, ParquetSyntax}
)

var ownOptions = map[string]ownOption{
	"compression":    {streaming, (*Format).setCompression},
	"skip":           {lined, (*Format).setSkip},
	"spellings":      {lined, (*Format).setSpellings},
	"loose":          {csvOnly, func(f *Format, o parse.Option) error { return setFlag(&f.Loose, o) }},
	"skip_empty":     {csvOnly, func(f *Format, o parse.Option) error { return setFlag(&f.SkipEmpty, o) }},
	"ragged":         {csvOnly, func(f *Format, o parse.Option) error { return setFlag(&f.Ragged, o) }},
	"trim":           {csvOnly, func(f *Format, o parse.Option) error { return setFlag(&f.Trim, o) }},
	"ignore_fields":  {csvOnly, func(f *Format, o parse.Option) error { return setJSON(&f.IgnoreFields, o, "[1, 4]") }},
	"keys":           {keyed, func(f *Format, o parse.Option) error { return setJSON(&f.Keys, o, `["Id", "Unit price"]`) }},
	"ignore_unknown": {keyed, func(f *Format, o parse.Option) error { return setFlag(&f.IgnoreUnknown, o) }},
}

func (own ownOption) apply(f *Format, o parse.Option, from bool) error {
	switch name := strings.ToUpper(o.Name); {
	case !from:
		return invalid("COPY %s cannot be used with COPY TO", name)
	case !slices.Contains(own.syntaxes, f.Syntax):
		return pgerr.New(pgerr.FeatureNotSupported, "cannot specify %s in %s mode", name, f.mode())
	}
	return own.set(f, o)
}

func setFlag(flag *bool, o parse.Option) (err error) {
	*flag, err = o.Bool()
	return err
}

func setJSON[T []int | []string | map[string]string](value *T, o parse.Option, example string) error {
	if json.Unmarshal([]byte(o.Value), value) != nil {
		return invalid(`argument to option "%s" must be JSON such as %s`, o.Name, example)
	}
	return nil
}

func (f *Format) setCompression(o parse.Option) error {
	i := slices.Index(compressionNames, o.Value)
	if i < 0 {
		return invalid(`COPY compression "%s" not recognized`, o.Value).WithHint("Use none, gzip or zstd.")
	}
	f.Compression = Compression(i)
	return nil
}

func (f *Format) setSkip(o parse.Option) (err error) {
	if f.Skip, err = strconv.Atoi(o.Value); err != nil || f.Skip < 0 {
		return invalid(`argument to option "skip" must be a number of lines`)
	}
	return nil
}

func (f *Format) setSpellings(o parse.Option) error {
	var texts map[string]string
	if err := setJSON(&texts, o, `{"born": "date dmy"}`); err != nil {
		return err
	}
	f.Spellings, f.spellings = map[string]spelling.Spelling{}, make([]*spelling.Spelling, len(f.columns))
	for i, column := range f.columns {
		if text, ok := texts[column.Name]; ok {
			s, err := spelling.Parse(text)
			if err != nil {
				return err
			}
			f.Spellings[column.Name], f.spellings[i] = s, &s
			delete(texts, column.Name)
		}
	}
	for name := range texts {
		return pgerr.New(pgerr.InvalidColumnReference, `SPELLINGS column "%s" not referenced by COPY`, name)
	}
	return nil
}
