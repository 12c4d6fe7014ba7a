package survey

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// loading is some files on their way into a table.
type loading struct {
	// table is a list such as "id int, day date", or empty for a new table.
	table string
	// options is a list such as "header=0 null=NA".
	options string
	files   []string
}

func (l loading) survey(t testing.TB) (*Result, error) {
	t.Helper()
	var table []ingest.Column
	for definition := range strings.SplitSeq(l.table, ", ") {
		if i := strings.LastIndexByte(definition, ' '); i > 0 {
			columnType, err := types.Lookup(definition[i+1:])
			if err != nil {
				t.Fatal(err)
			}
			table = append(table, ingest.Column{Name: definition[:i], Type: columnType})
		}
	}
	var options Options
	for option := range strings.FieldsSeq(l.options) {
		name, value, _ := strings.Cut(option, "=")
		if err := options.Set(name, value); err != nil {
			return nil, err
		}
	}
	var sources []Source
	for i, text := range l.files {
		sources = append(sources, Source{Name: fmt.Sprint("file", i+1), Data: strings.NewReader(text), Size: int64(len(text))})
	}
	return Files(t.Context(), sources, table, options)
}

// read returns the rows that the COPY of each file gives, with ~ for NULL and
// nothing for a column that the file lacks.
func (r *Result) read() (rows [][]string, err error) {
	for _, file := range r.Files {
		if len(file.Columns) == 0 {
			continue
		}
		var columns []ingest.Column
		for _, name := range file.Columns {
			columns = append(columns, r.Columns[Match(r.Columns, name)])
		}
		statement, err := parse.Parse("COPY t FROM STDIN WITH ("+file.Options.SQL()+")", 0)
		if err != nil {
			return nil, err
		}
		format, err := ingest.CopyFormat(statement.(*parse.Copy), columns)
		if err != nil {
			return nil, err
		}
		if rows, err = r.appendRows(rows, ingest.NewReader(file.Open(), format, time.UTC, 0), columns); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (r *Result) appendRows(rows [][]string, reader *ingest.Reader, columns []ingest.Column) ([][]string, error) {
	defer reader.Close()
	places := make([]int, len(columns))
	for i, column := range columns {
		places[i] = Match(r.Columns, column.Name)
	}
	for {
		batch, err := reader.Next()
		if batch == nil {
			return rows, err
		}
		for i := range batch.Rows {
			row := make([]string, len(r.Columns))
			for c, column := range columns {
				row[places[c]] = "~"
				if value := batch.Columns[c].Value(i); !value.IsNull() {
					row[places[c]] = string(types.AppendText(nil, value, column.Type, time.UTC))
				}
			}
			rows = append(rows, row)
		}
	}
}

func (r *Result) definition() string {
	short := strings.NewReplacer(" without time zone", "", " with time zone", "tz")
	var columns []string
	for _, column := range r.Columns {
		columns = append(columns, column.Name+" "+short.Replace(column.Type.String()))
	}
	return strings.Join(columns, ", ")
}

// outcome returns a new table's definition and the rows, or an error's message and hint.
func (l loading) outcome(t testing.TB) string {
	t.Helper()
	result, err := l.survey(t)
	var rows [][]string
	if err == nil {
		rows, err = result.read()
	}
	if err != nil {
		e := pgerr.From(err)
		return strings.TrimSpace("ERROR " + e.Message + ". " + e.Hint + " " + e.Where)
	}
	var lines []string
	if l.table == "" {
		lines = append(lines, result.definition())
	}
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return strings.Join(lines, " / ")
}

// example is one file and its outcome. That of an error need only have the parts between its "...".
type example struct{ name, table, options, file, want string }

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			expect(t, loading{e.table, e.options, []string{e.file}}, e.want)
		})
	}
}

func expect(t *testing.T, l loading, want string) {
	t.Helper()
	got := l.outcome(t)
	ok := got == want
	if parts, fails := strings.CutPrefix(want, "ERROR "); fails {
		ok = strings.HasPrefix(got, "ERROR ")
		for part := range strings.SplitSeq(parts, "...") {
			ok = ok && strings.Contains(got, part)
		}
	}
	if !ok {
		t.Errorf("got  %.500q\nwant %q", got, want)
	}
}
