package parquet

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// load reads a file into columns of the given types, or else of the inferred ones.
func load(file []byte, limit int, targets ...types.Type) (columns []Column, all *vector.Batch, err error) {
	pool := memory.NewPool(256 << 20)
	defer pool.Close()
	env := &eval.Env{Arena: pool.NewArena()}
	defer env.Arena.Release()
	f, err := Open(bytes.NewReader(file), int64(len(file)), env.Arena)
	if err == nil {
		columns, err = f.Infer(context.Background())
	}
	if err != nil {
		return nil, nil, err
	}
	sources, classes := make([]int, len(columns)), make([]types.Class, len(columns))
	for i := range columns {
		if i < len(targets) {
			columns[i].Type = targets[i]
		}
		sources[i], classes[i] = i, columns[i].Type.Class()
	}
	env.Context, env.Zone = context.Background(), time.UTC
	r, err := NewReader(f, "t", columns, sources, env)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	for all = vector.NewBatch(classes, nil); all.Rows < limit; {
		batch, err := r.Next()
		if batch == nil {
			return columns, all, err
		}
		if line := r.Line(0); line != int64(all.Rows)+1 {
			return nil, nil, fmt.Errorf("line %d follows %d rows", line, all.Rows)
		}
		all.Append(batch)
	}
	return columns, all, nil
}

// show gives each column's type and values, or the error with its place.
func show(file []byte, targets ...types.Type) string {
	columns, all, err := load(file, math.MaxInt, targets...)
	if err != nil {
		e := pgerr.From(err)
		return fmt.Sprintf("%s %s (%s)", e.Code, e.Message, e.Where)
	}
	var lines []string
	for i, column := range columns {
		values := make([]string, all.Rows)
		for row := range values {
			if values[row] = "NULL"; !all.Columns[i].IsNull(row) {
				values[row] = string(types.AppendText(nil, all.Columns[i].Value(row), column.Type, time.UTC))
			}
		}
		lines = append(lines, fmt.Sprintf("%s: %s", column.Type, strings.Join(values, " | ")))
	}
	return strings.Join(lines, "\n")
}

// oneColumn has parquet-go write an optional column, in which nil is NULL.
func oneColumn(t testing.TB, node library.Node, values []any, options ...library.WriterOption) []byte {
	var file bytes.Buffer
	w := library.NewWriter(&file, append(options, library.NewSchema("t", library.Group{"c": library.Optional(node)}))...)
	for _, value := range values {
		row := library.Row{library.ValueOf(value).Level(0, 1, 0)}
		if value == nil {
			row[0] = row[0].Level(0, 0, 0)
		}
		if _, err := w.WriteRows([]library.Row{row}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func fromRows[T any](t testing.TB, rows []T, options ...library.WriterOption) []byte {
	var file bytes.Buffer
	if err := library.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func int96(day int32, nanos int64) deprecated.Int96 {
	return deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32(day)}
}

func TestTypes(t *testing.T) {
	of, fixed := types.Of, library.FixedLenByteArrayType
	varchar3, _ := types.WithModifiers(types.Varchar, 3)
	char3, _ := types.WithModifiers(types.Char, 3)
	nanos, blob := library.TimestampAdjusted(library.Nanosecond, false), library.Leaf(library.ByteArrayType)
	wrapped := time.Date(290000, 12, 30, 23, 0, 0, 0, time.UTC).UnixMicro() + 2440588*types.MicrosPerDay
	sparkDay, sparkNanos := int32(wrapped/types.MicrosPerDay), wrapped%types.MicrosPerDay*1000
	var big [20]byte
	big[0] = 0xff
	for _, c := range []struct {
		node   library.Node
		values []any
		target types.Type
		want   string
	}{
		{node: library.Int(8), values: []any{int32(-128), nil}, want: "smallint: -128 | NULL"},
		{node: library.Uint(16), values: []any{int32(65535)}, want: "integer: 65535"},
		{node: library.Uint(32), values: []any{int32(-1)}, want: "bigint: 4294967295"},
		{node: library.Uint(64), values: []any{int64(-1), int64(1)}, want: "numeric(20,0): 18446744073709551615 | 1"},
		{node: library.Int(16), values: []any{nil, int32(1 << 20)}, want: "22003 smallint out of range (COPY t, row 2, column c)"},
		{node: library.Decimal(2, 4, library.Int32Type), values: []any{int32(-150)}, want: "numeric(4,2): -1.50"},
		{node: library.Decimal(2, 4, library.Int32Type), values: []any{int32(10000)}, want: "22003 numeric field overflow (COPY t, row 1, column c)"},
		{node: library.Decimal(1, 4, fixed(2)), values: []any{[2]byte{0xff, 0x9c}}, want: "numeric(4,1): -10.0"},
		{node: library.Decimal(0, 21, fixed(9)), values: []any{[9]byte{1}, [9]byte{0xff}}, want: "numeric(21,0): 18446744073709551616 | -18446744073709551616"},
		{node: library.Decimal(40, 47, fixed(20)), values: []any{big}, want: "numeric(47,40): -570899.0770823839524233143877797980545530986496"},
		{node: library.Date(), values: []any{int32(0), int32(math.MaxInt32), int32(-math.MaxInt32)}, want: "date: 1970-01-01 | infinity | -infinity"},
		{node: library.Date(), values: []any{int32(-1 << 30)}, want: "22008 date out of range (COPY t, row 1, column c)"},
		{node: library.Time(library.Millisecond), values: []any{int32(1500)}, want: "time without time zone: 00:00:01.5"},
		{node: library.Time(library.Nanosecond), values: []any{int64(1)}, want: "text: 00:00:00.000000001"},
		{node: library.Timestamp(library.Millisecond), values: []any{int64(-1)}, want: "timestamp with time zone: 1969-12-31 23:59:59.999+00"},
		{node: library.Timestamp(library.Millisecond), values: []any{int64(1 << 62)}, want: "22008 timestamp out of range (COPY t, row 1, column c)"},
		{node: nanos, values: []any{int64(-1000)}, want: "timestamp without time zone: 1969-12-31 23:59:59.999999"},
		{node: nanos, values: []any{int64(0), int64(-1)}, want: "text: 1970-01-01 00:00:00 | 1969-12-31 23:59:59.999999999"},
		{node: nanos, values: []any{int64(1499), int64(1500), int64(2500)}, target: of(types.Timestamp),
			want: "timestamp without time zone: 1970-01-01 00:00:00.000001 | 1970-01-01 00:00:00.000002 | 1970-01-01 00:00:00.000002"},
		{node: library.Leaf(library.Int96Type), values: []any{int96(2451545, 1000), int96(5373484, 0)},
			want: "timestamp without time zone: 2000-01-01 00:00:00.000001 | 9999-12-31 00:00:00"},
		// Spark's microseconds since day zero wrap around.
		{node: library.Leaf(library.Int96Type), values: []any{int96(sparkDay, sparkNanos)}, want: "timestamp without time zone: 290000-12-30 23:00:00"},
		{node: library.UUID(), values: []any{[16]byte{15: 1}}, want: "uuid: 00000000-0000-0000-0000-000000000001"},
		{node: library.Enum(), values: []any{"a"}, want: "text: a"},
		{node: library.JSON(), values: []any{`{"a":1,"a":2}`}, want: `json: {"a":1,"a":2}`},
		{node: library.JSON(), values: []any{`{"a":1,"a":2}`}, target: of(types.JSONB), want: `jsonb: {"a": 2}`},
		{node: library.JSON(), values: []any{"1", "{"}, want: "22P02 invalid input syntax for type json (COPY t, row 2, column c)"},
		{node: blob, values: []any{"a\x00"}, want: `bytea: \x6100`},
		{node: blob, values: []any{"é"}, target: of(types.Text), want: "text: é"},
		{node: library.String(), values: []any{"\\x"}, target: of(types.Bytea), want: `bytea: \x5c78`},
		{node: library.Encoded(library.String(), &library.DeltaLengthByteArray), values: []any{"a", "\xc3", "\xa9"},
			want: `22021 invalid byte sequence for encoding "UTF8": 0xc3 (COPY t, row 2, column c)`},
		{node: library.Encoded(library.String(), &library.RLEDictionary), values: []any{"a", nil, "\x00"},
			want: `22021 invalid byte sequence for encoding "UTF8": 0x00 (COPY t, row 3, column c)`},
		{node: library.String(), values: []any{"2020-02-29", nil}, target: of(types.Date), want: "date: 2020-02-29 | NULL"},
		{node: library.String(), values: []any{"{1,2}"}, target: of(types.Int4.Array()), want: "integer[]: {1,2}"},
		{node: library.String(), values: []any{"1.005"}, target: types.NumericType(3, 2), want: "numeric(3,2): 1.01"},
		{node: library.String(), values: []any{"a ", "ééé"}, target: char3, want: "character(3): a   | ééé"},
		{node: library.String(), values: []any{"abc", "abcd"}, target: varchar3, want: "22001 value too long for type character varying(3) (COPY t, row 2, column c)"},
		{node: library.Leaf(library.DoubleType), values: []any{2.5, nil}, target: of(types.Int4), want: "integer: 2 | NULL"},
		{node: library.Int(64), values: []any{nil, int64(1 << 40), nil}, target: of(types.Int4), want: "22003 integer out of range (COPY t, row 2, column c)"},
		{node: library.Int(64), values: []any{int64(1)}, target: of(types.Date),
			want: `42804 column "c" is of type date but the file's column is of type bigint (COPY t, column c)`},
	} {
		var targets []types.Type
		if c.target.Kind != types.Unknown {
			targets = append(targets, c.target)
		}
		if got := show(oneColumn(t, c.node, c.values), targets...); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.node.Type(), got, c.want)
		}
	}
}

func TestEncodingsAndCodecs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	word := func() any { return strings.Repeat("é", r.IntN(12)) + fmt.Sprint(r.IntN(300)) }
	var (
		plain, dictionary, streams = &library.Plain, &library.RLEDictionary, &library.ByteStreamSplit
		deltas, prefixed           = &library.DeltaBinaryPacked, &library.DeltaByteArray
	)
	codecs := []compress.Codec{&library.Uncompressed, &library.Snappy, &library.Gzip, &library.Zstd, &library.Lz4Raw, &library.Brotli, &library.Snappy}
	turn := 0
	for _, c := range []struct {
		node      library.Node
		value     func() any
		encodings []encoding.Encoding
	}{
		{library.Leaf(library.BooleanType), func() any { return r.IntN(9) == 0 }, []encoding.Encoding{plain, &library.RLE}},
		{library.Int(32), func() any { return int32(r.Uint32()) >> r.IntN(32) }, []encoding.Encoding{plain, dictionary, streams, deltas}},
		{library.Int(64), func() any { return int64(r.Uint64()) >> r.IntN(64) }, []encoding.Encoding{plain, dictionary, streams, deltas}},
		{library.Leaf(library.FloatType), func() any { return float32(r.IntN(999)) / 4 }, []encoding.Encoding{plain, dictionary, streams}},
		{library.Leaf(library.DoubleType), func() any { return float64(r.IntN(999)) / 4 }, []encoding.Encoding{plain, dictionary, streams}},
		{library.String(), word, []encoding.Encoding{plain, dictionary, dictionary, prefixed, &library.DeltaLengthByteArray}},
		{library.Leaf(library.FixedLenByteArrayType(2)), func() any { return [2]byte{7, byte(r.Uint32())} }, []encoding.Encoding{plain, dictionary, streams, prefixed}},
	} {
		for _, e := range c.encodings {
			turn++
			values, want := make([]any, maxStepRows+3000), []string(nil)
			for i := range values {
				text := "NULL"
				if i < 5000 || i > 6000 && r.IntN(5) > 0 {
					values[i] = c.value()
					text = strings.NewReplacer("true", "t", "false", "f").Replace(fmt.Sprint(values[i]))
					if b, ok := values[i].([2]byte); ok {
						text = fmt.Sprintf(`\x%x`, b)
					}
				}
				want = append(want, text)
			}
			// A small dictionary fills up, and plain pages follow it.
			file := oneColumn(t, library.Encoded(c.node, e), values, library.Compression(codecs[turn%len(codecs)]), library.DataPageVersion(1+turn%2),
				library.PageBufferSize(3000), library.MaxRowsPerRowGroup(maxStepRows+100), library.DictionaryMaxBytes(int64(turn%2*2000)))
			if _, got, _ := strings.Cut(show(file), ": "); got != strings.Join(want, " | ") {
				t.Errorf("%s in %s: got %.200s", c.node.Type(), e, got)
			}
		}
	}
}

type point struct {
	X    *int32  `parquet:"x,optional"`
	Tags []int64 `parquet:"tags,list"`
}

type nested struct {
	Words  []string                 `parquet:"words,list"`
	Bare   []float64                `parquet:"bare"`
	Point  *point                   `parquet:"point,optional"`
	Points []point                  `parquet:"points,list"`
	Maps   map[int32]map[string]int `parquet:"maps"`
}

func nestedRows() []nested {
	one := int32(1)
	return []nested{
		{[]string{"a b", `"`}, []float64{1.5, math.NaN()}, &point{&one, []int64{2, 3}}, []point{{}, {&one, []int64{4}}}, map[int32]map[string]int{7: {"k": 8}}},
		{},
	}
}

func TestNestedColumns(t *testing.T) {
	file := fromRows(t, nestedRows())
	const documents = `
jsonb: {"x": 1, "tags": [2, 3]} | NULL
jsonb: [{"x": null, "tags": []}, {"x": 1, "tags": [4]}] | []
jsonb: {"7": {"k": 8}} | {}`
	if got := show(file); got != `text[]: {"a b","\""} | {}`+"\ndouble precision[]: {1.5,NaN} | {}"+documents {
		t.Error(got)
	}
	if got := show(file, types.Of(types.JSONB), types.Of(types.Numeric.Array())); got != `jsonb: ["a b", "\""] | []`+"\nnumeric[]: {1.5,NaN} | {}"+documents {
		t.Error(got)
	}
}

func TestListsAcrossPagesAndSteps(t *testing.T) {
	type row struct {
		Points []point `parquet:"points,list"`
	}
	rows, want := make([]row, maxStepRows+10), []string(nil)
	for i := range rows {
		var items []string
		for n := range int64(i % 3) {
			rows[i].Points = append(rows[i].Points, point{Tags: []int64{int64(i), n}})
			items = append(items, fmt.Sprintf(`{"x": null, "tags": [%d, %d]}`, i, n))
		}
		want = append(want, "["+strings.Join(items, ", ")+"]")
	}
	if got := show(fromRows(t, rows, library.PageBufferSize(1000))); got != "jsonb: "+strings.Join(want, " | ") {
		t.Errorf("got %.200s", got)
	}
}
