package types

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var mood = NewEnum(20000, "mood", []string{"sad", "ok", "happy"})

// samples holds values of each sort of element, in ascending order.
var samples = []struct {
	t      Type
	values []string
}{
	{Of(Bool), []string{"f", "t"}},
	{Of(Int2), []string{"-32768", "-1", "0", "256", "32767"}},
	{Of(Int8), []string{"-9223372036854775808", "0", "1", "9223372036854775807"}},
	{Of(OID), []string{"0", "2147483648", "4294967295"}},
	{Of(Float8), []string{"-Infinity", "-1.5", "0", "5e-324", "Infinity", "NaN"}},
	{Of(Numeric), []string{"-Infinity", "-1e50", "-10", "-9.99", "-0.01", "0.00", "0.001", "0.01", "1", "1.05", "10", "Infinity", "NaN"}},
	{Of(Interval), []string{"-1 mon", "-1 us", "29 days", "1 mon", "infinity"}},
	{Of(Time), []string{"00:00", "00:00:00.000001", "24:00"}},
	{Of(Text), []string{"", " ", `"`, "NULL", `\`, "a", "a,b", "ab", "{"}},
	{Of(Bytea), []string{`\x`, `\x00`, `\x0000`, `\x0001`, `\x01`, `\xff`}},
	{Of(UUID), []string{"00000000-0000-0000-0000-000000000000", "ff000000-0000-0000-0000-000000000001"}},
	{mood, []string{"sad", "ok", "happy"}},
}

func mustParse(t *testing.T, text string, typ Type) Value {
	t.Helper()
	v, err := Parse(text, typ, nil)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestArraysKeepTheirElementsAndOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, sample := range samples {
		typ := sample.t.Array()
		// The rank after the last stands for NULL.
		random := func() (ranks []int, array Value) {
			elements := make([]Value, r.IntN(4))
			for i := range elements {
				if ranks = append(ranks, r.IntN(len(sample.values)+1)); ranks[i] < len(sample.values) {
					elements[i] = mustParse(t, sample.values[ranks[i]], sample.t)
				}
			}
			array = ArrayValue(sample.t.Kind, elements...)
			for i, want := range elements {
				if got := ReadArray(array.Text(), sample.t.Kind).At(i); got != want {
					t.Fatalf("%s: element %d is %v, want %v", typ, i, got, want)
				}
			}
			return ranks, array
		}
		for range 300 {
			x, a := random()
			y, b := random()
			text := string(AppendText(nil, a, typ, nil))
			if back, err := ParseBinary(AppendBinary(nil, a, typ), typ); back != a || err != nil || mustParse(t, text, typ) != a {
				t.Fatalf("%s %s does not come back: %v", typ, text, err)
			}
			want := slices.Compare(x, y)
			if bytes.Compare(AppendKey(nil, a, typ), AppendKey(nil, b, typ)) != want || !typ.HasKey() && Compare(a, b) != want {
				t.Fatalf("%s: %v and %v are out of order", typ, x, y)
			}
		}
	}
}

func TestEqualValuesHaveOneKey(t *testing.T) {
	for kind, texts := range map[Kind][2]string{Numeric: {"1.50", "1.5"}, Float8: {"0", "-0"}, Interval: {"1 mon", "720:00"}} {
		key := func(i int) []byte { return AppendKey(nil, mustParse(t, texts[i], Of(kind)), Of(kind)) }
		if !bytes.Equal(key(0), key(1)) {
			t.Errorf("%q have different keys", texts)
		}
	}
}

func TestArrayBinaryForm(t *testing.T) {
	typ := Of(Int4.Array())
	got := hex.EncodeToString(AppendBinary(nil, mustParse(t, "[0:1]={7,NULL}", typ), typ))
	if want := "00000001" + "00000001" + "00000017" + "0000000200000000" + "0000000400000007" + "ffffffff"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestArraysAreReadAndBuiltInPlace(t *testing.T) {
	for _, sample := range samples {
		array := ArrayValue(sample.t.Kind, mustParse(t, sample.values[1], sample.t), Value{})
		if sample.t.Kind == Numeric {
			array = ArrayValue(Numeric, mustParse(t, "1.5", sample.t))
		}
		var b ArrayBuilder
		var text []byte
		allocations := testing.AllocsPerRun(5, func() {
			b.Reset(sample.t.Kind)
			for _, v := range ReadArray(array.Text(), sample.t.Kind).All() {
				b.Append(v)
			}
			b.Finish()
			text = AppendText(text[:0], array, sample.t.Array(), nil)
		})
		if allocations != 0 {
			t.Errorf("%s allocates %v times", sample.t, allocations)
		}
	}
}

func TestEnumsAreEqualByDefinition(t *testing.T) {
	if same := NewEnum(20000, "mood", slices.Clone(mood.Enum.Labels)); same != mood || EnumerationOf(mood.Enum.Definition()) != mood.Enum {
		t.Error("one definition gives two types")
	}
	if NewEnum(20000, "mood", []string{"sad"}) == mood || len(NewEnum(1, "none", nil).Enum.Labels) != 0 {
		t.Error("the labels are no part of a definition")
	}
}

func TestEachKindIsFoundByNameAndOID(t *testing.T) {
	for _, kind := range Kinds() {
		named, err := Lookup(kind.Name())
		if numbered, _ := FromOID(Of(kind).OID()); kind.Elem() != Enum && (named.Kind != kind || numbered.Kind != kind) {
			t.Errorf("%s is found as %s and %s: %v", kind, named, numbered, err)
		}
	}
}

func FuzzArrays(f *testing.F) {
	for i, sample := range samples {
		text := `[0:0][1:2]={{"` + strings.ReplaceAll(sample.values[1], `\`, `\\`) + `",NULL}}`
		v, _ := Parse(text, sample.t.Array(), nil)
		f.Add(uint8(i), text)
		f.Add(uint8(i), v.Text())
		f.Add(uint8(i), string(AppendBinary(nil, v, sample.t.Array())))
	}
	f.Fuzz(func(t *testing.T, sample uint8, input string) {
		elem := samples[int(sample)%len(samples)].t
		for _, typ := range []Type{elem, elem.Array()} {
			v, err := Parse(input, typ, nil)
			checkDecoded(t, typ, v, err)
			if v, err = ParseBinary([]byte(input), typ); elem.Class() != FloatClass {
				checkDecoded(t, typ, v, err)
			}
		}
		ReadArray(input, elem.Kind).At(3)
	})
}
