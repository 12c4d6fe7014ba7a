package parquet

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

func write(t types.Type, parts ...*vector.Vector) ([]byte, error) {
	var file bytes.Buffer
	w := NewWriter(&file, []Column{{Name: "c", Type: t}})
	for _, v := range parts {
		if err := w.Write(&vector.Batch{Rows: v.Len(), Columns: []*vector.Vector{v}}); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return file.Bytes(), err
}

func parsed(t *testing.T, of types.Type, times int, texts ...string) *vector.Vector {
	v := vector.New(of.Class(), nil)
	for _, text := range texts {
		value, err := types.Parse(text, of, nil)
		if err != nil {
			t.Fatal(err)
		}
		for range times {
			v.AppendValue(value)
		}
	}
	return v
}

func TestResultsAreReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for range 200 {
		of := types.Of(vectortest.Kind(r))
		want := vectortest.Random(r, of.Kind, 1+r.IntN(5000))
		file, err := write(of, want)
		if err != nil {
			t.Fatal(err)
		}
		_, got, err := load(file, math.MaxInt, of)
		if err != nil || got.Rows != want.Len() {
			t.Fatal(of, err)
		}
		for row := range got.Rows {
			if vector.Compare(got.Columns[0], row, want, row) != 0 {
				t.Fatalf("%s, row %d: got %v, want %v", of, row, got.Columns[0].Value(row), want.Value(row))
			}
		}
	}
}

func TestTypesOfResults(t *testing.T) {
	numeric, interval, integers := types.Of(types.Numeric), types.Of(types.Interval), types.Of(types.Int4.Array())
	for _, c := range []struct {
		of    types.Type
		texts []string
		want  string
	}{
		{types.NumericType(12, 2), nil, "numeric(12,2): "},
		{types.NumericType(30, 2), []string{"1"}, "numeric(30,2): 1.00"},
		{types.NumericType(12, 2), []string{"1", "NaN"}, "text: 1.00 | NaN"},
		{numeric, []string{"1.5", "-2.25"}, "numeric(38,2): 1.50 | -2.25"},
		{interval, []string{"1 mon 2 days 3.004 s"}, "interval: 1 mon 2 days 00:00:03.004"},
		{interval, []string{"-1 day"}, "text: -1 days"},
		{integers, []string{"{1,NULL}", "{}"}, "integer[]: {1,NULL} | {}"},
		{integers, []string{"{{1},{2}}"}, "text: {{1},{2}}"},
		{types.Of(types.JSONPath), []string{"$.a"}, `text: $."a"`},
	} {
		file, err := write(c.of, parsed(t, c.of, 1, c.texts...))
		if got := show(file); err != nil || got != c.want {
			t.Errorf("got %s, %v, want %s", got, err, c.want)
		}
	}
}

func TestLaterGroupsKeepTheFirstOnesTypes(t *testing.T) {
	numeric := types.Of(types.Numeric)
	for _, c := range []struct {
		of                 types.Type
		first, later, want string
	}{
		{numeric, "1.50", "2.5", "2.50"},
		{numeric, "NaN", "2.5", "2.5"},
		{numeric, "1.5", "2.25", ""},
		{numeric, "1.5", "NaN", ""},
		{types.Of(types.Interval), "1 day", "-1 day", ""},
		{types.Of(types.Int4.Array()), "{1}", "{{1}}", ""},
	} {
		file, err := write(c.of, parsed(t, c.of, groupRows, c.first), parsed(t, c.of, 1, c.later))
		if c.want == "" && !pgerr.Is(err, pgerr.FeatureNotSupported) || c.want != "" && !strings.HasSuffix(show(file), "| "+c.want) {
			t.Errorf("%s after %s: %v", c.later, c.first, err)
		}
	}
}

func TestLongTextsMakeShortGroups(t *testing.T) {
	text := types.Of(types.Text)
	file, err := write(text, parsed(t, text, 5, strings.Repeat("x", groupBytes/2)))
	if err != nil {
		t.Fatal(err)
	}
	if f, err := Open(bytes.NewReader(file), int64(len(file)), nil); err != nil || len(f.groups) != 3 || f.Rows() != 5 {
		t.Fatal(f, err)
	}
}

func TestRepeatedNamesAreNumbered(t *testing.T) {
	var file bytes.Buffer
	var columns []Column
	for _, name := range []string{"a", "a", "a_2", "b", "a"} {
		columns = append(columns, Column{Name: name, Type: types.Of(types.Int4)})
	}
	if err := NewWriter(&file, columns).Close(); err != nil {
		t.Fatal(err)
	}
	f, err := Open(bytes.NewReader(file.Bytes()), int64(file.Len()), nil)
	if err != nil || strings.Join(f.Names(), " ") != "a a_3 a_2 b a_4" {
		t.Fatal(f, err)
	}
}

func TestTimesHaveConvertedTypes(t *testing.T) {
	for kind, want := range map[types.Kind]deprecated.ConvertedType{
		types.Time: deprecated.TimeMicros, types.Timestamp: deprecated.TimestampMicros, types.TimestampTZ: deprecated.TimestampMicros,
	} {
		w := NewWriter(io.Discard, []Column{{Name: "c", Type: types.Of(kind)}})
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		if got := w.file.Metadata().Schema[1].ConvertedType; !got.Valid || got.V != want {
			t.Errorf("%s has %v", types.Of(kind), got)
		}
	}
}
