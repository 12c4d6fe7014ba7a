package ingest

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// convert reads a stream in one format and writes it in another.
func convert(t testing.TB, dst io.Writer, to *Format, src io.Reader, from *Format, size int) {
	t.Helper()
	r, w := NewReader(src, from, nil, 0), NewWriter(dst, to, nil)
	defer r.Close()
	r.blocks.cutter.blockSize = size
	for {
		batch, err := r.Next()
		if err != nil {
			t.Fatal(err)
		}
		if batch == nil {
			break
		}
		if err := w.Write(batch); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestWrite(t *testing.T) {
	const rows = "1\t\n\\N\ta,\"b\"\\\\\\t\\n\n"
	for _, c := range []struct{ options, input, want string }{
		{text, rows, rows},
		{"delimiter ',', null '-', header", rows, "a,b\n1,\n-,a\\,\"b\"\\\\\\t\\n\n"},
		{csv, rows, "1,\"\"\n,\"a,\"\"b\"\"\\\t\n\"\n"},
		{csv + `, escape '\', force_quote (a)`, rows, "\"1\",\"\"\n,\"a,\\\"b\\\"\\\\\t\n\"\n"},
		{csv + ", header", "", "a,b\n"},
		{binaryOpt, "7\tx\n", header + tuple + binaryTrailer},
		{binaryOpt, "", header + binaryTrailer},
	} {
		var got strings.Builder
		convert(t, &got, mustFormat(t, "TO STDOUT", c.options, pair), strings.NewReader(c.input), mustFormat(t, "FROM STDIN", text, pair), blockSize)
		if got.String() != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.options, got.String(), c.want)
		}
	}
}

// samples gives some values of each type, as the text format has them.
var samples = []struct {
	t      types.Type
	values []string
}{
	{types.Of(types.Bool), []string{"t", "f"}},
	{types.Of(types.Int8), []string{"0", "-9223372036854775808", "12345"}},
	{types.Of(types.Float8), []string{"1.5", "-Infinity", "1e+100"}},
	{types.NumericType(12, 2), []string{"0.00", "-17.25", "9999999999.99"}},
	{types.NumericType(6, 1), []string{"1.0", "NaN"}},
	{types.Of(types.Numeric), []string{"1", "2.500", "123456789012345678901234567890123456789012.5"}},
	{types.Of(types.Date), []string{"1998-12-01", "infinity"}},
	{types.Of(types.TimestampTZ), []string{"2024-02-29 01:02:03.5+00"}},
	{types.Of(types.Interval), []string{"1 year 2 days 03:00:00"}},
	{types.Type{Kind: types.Char, Mod: 8}, []string{"   ", "é  ", "abc"}},
	{types.Of(types.Text), []string{"", `\\.`, `\\`, `\\N`, `"`, `""`, `'\\'`, `a\r\nb`, `\n`, `, \t|`, "a text too long to be inline"}},
}

func sampleRows(random *rand.Rand, rows int) (columns []Column, data string) {
	for _, s := range samples {
		columns = append(columns, Column{Name: s.t.String(), Type: s.t})
	}
	var b strings.Builder
	for range rows {
		var values []string
		for _, s := range samples {
			value := s.values[random.IntN(len(s.values))]
			if random.IntN(8) == 0 {
				value = `\N`
			}
			values = append(values, value)
		}
		b.WriteString(strings.Join(values, "\t") + "\n")
	}
	return columns, b.String()
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	columns, want := sampleRows(random, 2*vector.BlockRows+17)
	plain := mustFormat(t, "FROM STDIN", text, columns)
	for _, options := range []string{
		text, "delimiter '|', header", csv, csv + ", header, null 'NULL'", csv + `, quote '''', escape '\'`, binaryOpt, ndjson, jsonOpt,
	} {
		for _, size := range []int{blockSize, 1 + random.IntN(2000)} {
			var between, got bytes.Buffer
			format := mustFormat(t, "FROM STDIN", options, columns)
			convert(t, &between, format, strings.NewReader(want), plain, size)
			convert(t, &got, plain, &between, format, size)
			if got.String() != want {
				t.Errorf("%s in blocks of %d changed the rows", options, size)
			}
		}
	}
}

const order = "1,155190,7706,17.00,21168.23,0.04,N,1996-03-13,1996-02-12,DELIVER IN PERSON,TRUCK,\"egular courts, above the\"\n"

func orderFormat(t testing.TB) *Format {
	var columns []Column
	money, text := types.NumericType(15, 2), types.Of(types.Text)
	key, date := types.Of(types.Int8), types.Of(types.Date)
	for _, typ := range []types.Type{key, key, key, money, money, money, text, date, date, text, text, text} {
		columns = append(columns, Column{Type: typ})
	}
	return mustFormat(t, "FROM STDIN", csv, columns)
}

func TestNoAllocationForEachRow(t *testing.T) {
	const rows = 100_000
	input, f := strings.Repeat(order, rows), orderFormat(t)
	allocations := testing.AllocsPerRun(1, func() { convert(t, io.Discard, f, strings.NewReader(input), f, blockSize) })
	if allocations > rows/20 {
		t.Errorf("%v allocations for %d rows", allocations, rows)
	}
}
