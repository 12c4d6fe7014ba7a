package survey

import (
	"context"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/types"
)

// maxFields is the most columns that a table may have.
const maxFields = 1600

// sheet is what is known of one file.
type sheet struct {
	Source
	given Options
	// table is nil if it is new.
	table []ingest.Column

	options ingest.Options
	fields  []*field
	// headless marks a delimited file whose fields have no labels.
	headless bool
	// presumedHeader is the header if neither an option nor a table's names say so.
	presumedHeader *row
	// startsTyped says that the first field of a delimited file holds more than words.
	startsTyped bool
	// mayHaveFooter says that the last line starts as totals or a remark do.
	mayHaveFooter bool
	notices       []string
}

// field is a file's column.
type field struct {
	// label is the header's text or the key, on line, and name what a new table calls it.
	label, name string
	line        int64
	// declared is the type that a Parquet file gives it.
	declared types.Type
	tally
	// column indexes the table's columns, or is -1 for a field that is left out.
	column   int
	spelling spelling.Spelling
}

// read finds the file's fields, what their values show, and their columns in a
// table that exists.
func (s *sheet) read(ctx context.Context) error {
	head, err := s.readHead()
	switch {
	case err != nil:
	case s.options.Syntax == ingest.ParquetSyntax:
		err = s.readSchema(ctx)
	case s.options.Syntax == ingest.CSVSyntax:
		if err = s.layOut(head); err == nil {
			err = s.lookAtTail(head)
		}
		if err == nil {
			err = s.scanRows(ctx)
		}
	default:
		err = s.scanObjects(ctx)
	}
	if err != nil {
		return err
	}
	if s.options.Syntax == ingest.CSVSyntax {
		for _, f := range s.fields {
			if f.isVoid() && !s.headless {
				f.column = -1
			}
		}
	}
	return s.checkUnknown()
}

// isVoid reports whether a field has neither a label nor a value.
func (f *field) isVoid() bool { return columnName(f.label) == "" && !f.hasValue() }

// file returns the COPY that loads the sheet into a table.
func (s *sheet) file(table []ingest.Column) File {
	file := File{Source: s.Source, Options: s.options, Notices: s.notices}
	o := &file.Options
	delimited := o.Syntax == ingest.CSVSyntax
	fields, leftOut := s.fields, []string(nil)
	// An empty field at the end of a row is dropped anyway, and some rows may lack it.
	for delimited && len(fields) > 0 && fields[len(fields)-1].column < 0 && fields[len(fields)-1].isVoid() {
		fields = fields[:len(fields)-1]
	}
	for i, f := range fields {
		if f.column < 0 {
			if delimited {
				o.IgnoreFields = append(o.IgnoreFields, i+1)
			}
			if !f.isVoid() {
				leftOut = append(leftOut, f.shown())
			}
			continue
		}
		name := table[f.column].Name
		if file.Columns = append(file.Columns, name); !delimited {
			o.Keys = append(o.Keys, f.label)
		}
		if f.spelling.Kind != spelling.AsIs {
			if o.Spellings == nil {
				o.Spellings = map[string]spelling.Spelling{}
			}
			o.Spellings[name] = f.spelling
		}
	}
	o.IgnoreUnknown = !delimited && s.given.ignoreUnknown
	if leftOut != nil {
		file.Notices = append(file.Notices, `left out what the table has no column for: "`+strings.Join(leftOut, `", "`)+`"`)
	}
	return file
}
