package segment

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

type table struct {
	fields  []Field
	columns []*vector.Vector
}

func (tb *table) add(kind types.Kind, v *vector.Vector) {
	n := len(tb.fields)
	tb.fields = append(tb.fields, Field{ID: uint32(3 * n), Name: fmt.Sprint("c", n), Type: types.Of(kind)})
	tb.columns = append(tb.columns, v)
}

func (tb *table) addValues(kind types.Kind, values ...types.Value) {
	v := vector.New(types.Of(kind).Class(), nil)
	for _, value := range values {
		v.AppendValue(value)
	}
	tb.add(kind, v)
}

func randomTable(seed uint64, rows, columns int) *table {
	r, tb := rand.New(rand.NewPCG(seed, 0)), new(table)
	for range columns {
		kind := vectortest.Kind(r)
		tb.add(kind, vectortest.Random(r, kind, rows))
	}
	return tb
}

func (tb *table) write(t testing.TB) []byte {
	var file bytes.Buffer
	if err := Write(&file, tb.fields, tb.columns); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// check returns the first error, and fails if a column is read but differs.
func (tb *table) check(t *testing.T, file []byte) error {
	r, err := Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	for i, field := range tb.fields {
		v, err := r.Column(field.ID, field.Type)
		if err != nil {
			return err
		}
		vectortest.Equal(t, v, tb.columns[i])
	}
	return nil
}

func TestRoundTrip(t *testing.T) {
	for seed, rows := range []int{1, 2, 7, 8, 9, 63, 64, 65, 129, 1000, 4096, 20_000, 1<<16 + 1} {
		tb := randomTable(uint64(seed), rows, min(200, 20+400_000/rows))
		if err := tb.check(t, tb.write(t)); err != nil {
			t.Fatalf("%d rows: %v", rows, err)
		}
	}
}

func TestRoundTripOfRarerTypes(t *testing.T) {
	columns := []struct {
		kind  types.Kind
		texts []string
	}{
		{types.Int4.Array(), []string{"{1,NULL,3}", "{}", "{NULL}"}},
		{types.Int4.Array(), []string{"{{1,2},{3,4}}", "{}", "{5}"}},
		{types.Int4.Array(), []string{"[0:1]={1,2}", "{}", "{5}"}},
		{types.Text.Array(), []string{`{"a, b","",NULL}`, `{"a text that is not inline"}`, "{}"}},
		{types.Char.Array(), []string{`{a}`, `{""}`, "{}"}},
		{types.Numeric.Array(), []string{"{1.5,2.25}", "{NaN}", "{}"}},
		{types.Numeric.Array(), []string{"{1.50,2.25}", "{-7.00}", "{}"}},
		{types.Interval.Array(), []string{`{"-1 day"}`, "{00:00:00.000001}", "{}"}},
		{types.Date.Array(), []string{"{infinity,-infinity}", "{2020-02-29}", "{}"}},
		{types.UUID.Array(), []string{"{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}", "{NULL}", "{}"}},
		{types.JSONB.Array(), []string{`{"[1]"}`, "{null}", "{}"}},
		{types.Bool.Array(), []string{"{t,f}", "{NULL}", "{}"}},
		{types.OID.Array(), []string{"{4294967295}", "{0}", "{}"}},
		{types.Int2Vector, []string{"1 2", "3", "4"}},
		{types.TimestampTZ, []string{"294276-12-31 23:59:59+00", "infinity", "0044-03-15 BC"}},
		{types.Time, []string{"24:00", "00:00", "12:00:00.000001"}},
		{types.XID, []string{"4294967295", "0", "1"}},
		{types.JSONPath, []string{"$.a", "$", "$[1]"}},
		{types.JSON, []string{`{"a":1, "a":2}`, "1", `"\u0000"`}},
	}
	var tb table
	for _, column := range columns {
		values := []types.Value{{}}
		for _, text := range column.texts {
			value, err := types.Parse(text, types.Of(column.kind), nil)
			if err != nil {
				t.Fatal(err)
			}
			values = append(values, value)
		}
		tb.addValues(column.kind, values...)
	}
	if err := tb.check(t, tb.write(t)); err != nil {
		t.Fatal(err)
	}
}

func TestTextsLargerThanAPage(t *testing.T) {
	var tb table
	large := types.TextValue(strings.Repeat("x", 5<<20))
	tb.addValues(types.Text, types.Value{}, large, types.TextValue(""), large, types.Value{})
	if err := tb.check(t, tb.write(t)); err != nil {
		t.Fatal(err)
	}
}

func TestOtherReadersSeeLogicalTypes(t *testing.T) {
	var tb table
	tb.addValues(types.Bool, types.BoolValue(true), types.Value{})
	tb.addValues(types.Date, types.IntValue(1), types.Value{})
	tb.addValues(types.TimestampTZ, types.Value{}, types.IntValue(0))
	tb.addValues(types.Numeric, types.DecimalValue(types.Decimal{Coef: types.Int128From(-150), Scale: 2}), types.Value{})
	tb.addValues(types.Text, types.TextValue("one"), types.TextValue("two"))
	tb.addValues(types.UUID, types.TextValue("sixteen bytes id"), types.Value{})
	tb.addValues(types.Time, types.IntValue(5), types.Value{})
	tb.addValues(types.JSONB, types.TextValue("[1]"), types.Value{})
	tb.addValues(types.Bytea, types.TextValue("\xff"), types.Value{})
	tb.addValues(types.Int4.Array(), types.ArrayValue(types.Int4, types.IntValue(1), types.Value{}), types.Value{})
	data := tb.write(t)
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, column := range file.Root().Columns() {
		got = append(got, fmt.Sprint(column.ID(), " ", column.Type()))
	}
	rows := make([]parquet.Row, 2)
	reader := file.RowGroups()[0].Rows()
	defer reader.Close()
	if n, err := reader.ReadRows(rows); n != len(rows) {
		t.Fatal(n, err)
	}
	for _, value := range slices.Concat(rows...) {
		got = append(got, value.String())
	}
	epoch := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	want := []string{
		"0 BOOLEAN", "3 DATE", "6 TIMESTAMP(isAdjustedToUTC=true,unit=MICROS)", "9 DECIMAL(18,2)", "12 STRING",
		"15 UUID", "18 TIME(isAdjustedToUTC=false,unit=MICROS)", "21 JSON", "24 BYTE_ARRAY", "27 LIST",
		"true", fmt.Sprint(epoch.Unix()/86400 + 1), "<null>", "-150", "one", "sixteen bytes id", "5", "[1]", "\xff", "1", "<null>",
		"<null>", "<null>", fmt.Sprint(epoch.UnixMicro()), "<null>", "two", "<null>", "<null>", "<null>", "<null>", "<null>",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestDamageIsNeverReadAsData(t *testing.T) {
	tb := randomTable(1, 30, 6)
	file := tb.write(t)
	for i := len(parquetio.Magic); i < len(file); i++ {
		flipped := slices.Clone(file)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, file[:i]} {
			if err := tb.check(t, damaged); !pgerr.Is(err, pgerr.DataCorrupted) {
				t.Fatalf("damage at %d of %d: got %v", i, len(file), err)
			}
		}
	}
}

func TestOtherVersionIsRefused(t *testing.T) {
	file := randomTable(1, 1, 1).write(t)
	r, err := Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	r.meta.KeyValueMetadata[0].Value = "2"
	var later bytes.Buffer
	if err := writeFooter(&later, r.meta); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(bytes.NewReader(later.Bytes()), int64(later.Len())); !pgerr.Is(err, pgerr.FeatureNotSupported) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	tb := randomTable(2, 10, 8)
	f.Add(tb.write(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := tb.check(t, file); err != nil && !pgerr.Is(err, pgerr.DataCorrupted) {
			t.Fatal(err)
		}
	})
}
