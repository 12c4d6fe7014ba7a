package ingest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var quickTypes = []types.Type{
	types.Of(types.Int2), types.Of(types.Int4), types.Of(types.Int8), types.Of(types.Float8), types.Of(types.Numeric),
	types.NumericType(4, 2), types.NumericType(2, 2), types.NumericType(18, 0), types.NumericType(3, -1), types.NumericType(30, 7),
	types.Of(types.Date), types.Of(types.Timestamp), types.Of(types.TimestampTZ),
	types.Of(types.Text), {Kind: types.Char, Mod: 10}, {Kind: types.Varchar, Mod: 10},
}

var quickSeeds = []string{
	"0", "-0", "1", "-12.3", "12.", ".5", "99.99", "99.995", "1.005", "100", "0012", "+1", " 1", "1e1", "NaN", "", "-", ".", "--1", "1.2.3",
	"32767", "-32768", "2147483647", "12345.67", ".1234567", "9007199254740993", "0.1234567890123456", "999999999999999999", "9999999999999999999",
	"2024-02-29", "1800-01-01", "2199-12-31", "2024-02-29 23:59:59", "1999-12-31T00:00:00.123456Z", "2020-10-10 10:10:10.5-05:30", "2020-10-10 10:10:10+15",
}

// checkQuick reads inputs as one column, whose values must be those of types.
func checkQuick(t *testing.T, typ types.Type, zone *time.Location, inputs ...string) {
	t.Helper()
	f := mustFormat(t, "FROM STDIN", "delimiter '|'", []Column{{Name: "v", Type: typ}})
	r := NewReader(strings.NewReader(strings.Join(inputs, "\n")+"\n\\N\n"), f, zone, 0)
	batch, err := r.Next()
	for row, input := range inputs {
		want, wantErr := types.ParseAt(input, typ, zone, 0)
		switch {
		case wantErr != nil:
			if err == nil || err.Error() != wantErr.Error() || !strings.Contains(pgerr.From(err).Where, fmt.Sprint("line ", row+1)) {
				t.Fatalf("%q as %s: got %v, want %v", input, typ, err, wantErr)
			}
			return
		case err != nil:
		case batch.Columns[0].Value(row) != want || !batch.Columns[0].IsNull(len(inputs)):
			t.Fatalf("%q of %q as %s: got %v, want %v", input, inputs, typ, batch.Columns[0].Value(row), want)
		case typ.Kind == types.Text && vector.Data[vector.View](batch.Columns[0])[row].Head != vector.NewView(input, 0).Head,
			typ.Kind == types.Text && len(input) <= vector.InlineBytes && vector.Data[vector.View](batch.Columns[0])[row] != vector.NewView(input, 0):
			t.Fatalf("the view of %q has stray bytes", input)
		}
	}
	if err != nil {
		t.Fatalf("%q as %s: %v", inputs, typ, err)
	}
}

func TestQuickDecodersAgreeWithTypes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	zones := []*time.Location{nil, time.FixedZone("", 3600)}
	for _, typ := range quickTypes {
		for _, seed := range quickSeeds {
			checkQuick(t, typ, nil, seed)
			if _, err := types.Parse(seed, typ, nil); err != nil || seed == "" {
				continue
			}
			for range 30 {
				const alphabet = "0123456789012369-.:/ +TZ"
				changed := []byte(seed)
				changed[r.IntN(len(changed))] = alphabet[r.IntN(len(alphabet))]
				checkQuick(t, typ, zones[r.IntN(2)], seed, string(changed))
			}
		}
	}
}

func FuzzQuickDecoders(f *testing.F) {
	for i, seed := range quickSeeds {
		f.Add(seed, quickSeeds[i/2])
	}
	f.Fuzz(func(t *testing.T, one, other string) {
		if strings.ContainsAny(one+other, "\\|\r\n") || types.CheckText(one) != nil || types.CheckText(other) != nil {
			return
		}
		for _, typ := range quickTypes {
			checkQuick(t, typ, nil, one, other)
		}
	})
}
