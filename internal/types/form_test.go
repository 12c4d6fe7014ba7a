package types

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

// forms holds PostgreSQL's text and binary output for usual inputs. Package
// function has cases for the other spellings, as casts from text.
var forms = []struct {
	t                  Type
	input, text, bytes string
}{
	{Of(Bool), "true", "t", "01"},
	{Of(Int2), "-2", "-2", "fffe"},
	{Of(Int4), "+70000", "70000", "00011170"},
	{Of(Int8), "-1", "-1", "ffffffffffffffff"},
	{Of(Float4), "1e6", "1e+06", "49742400"},
	{Of(Float8), "1e23", "9.999999999999999e+22", "44b52d02c7e14af6"},
	{NumericType(12, 2), "-12345.678", "-12345.68", "0003000140000002000109291a90"},
	{Of(Numeric), "0.00001", "0.00001", "0001fffe0000000503e8"},
	{withTypmod(Char, 3+headerSize), "é", "é  ", "c3a92020"},
	{Of(Date), "1999-12-31", "1999-12-31", "ffffffff"},
	{Of(Timestamp), "2000-01-01T00:00:01.50", "2000-01-01 00:00:01.5", "000000000016e360"},
	{Of(TimestampTZ), "2000-01-01 01:00:00+01", "2000-01-01 00:00:00+00", "0000000000000000"},
	{Of(Interval), "1 mon -2 days 3 us", "1 mon -2 days +00:00:00.000003", "0000000000000003fffffffe00000001"},
	{IntervalType(YearField, -1), "2", "2 years", "00000000000000000000000000000018"},
	{IntervalType(MinuteField|SecondField, 0), "1:02", "00:01:02", "0000000003b20b800000000000000000"},
}

func TestForms(t *testing.T) {
	for _, f := range forms {
		v, err := Parse(f.input, f.t, nil)
		if err != nil {
			t.Fatal(err)
		}
		text, data := AppendText(nil, v, f.t, nil), AppendBinary(nil, v, f.t)
		if string(text) != f.text || hex.EncodeToString(data) != f.bytes {
			t.Errorf("%s %q: got %q and %x, want %q and %s", f.t, f.input, text, data, f.text, f.bytes)
		}
		if back, err := ParseBinary(data, f.t); back != v || err != nil {
			t.Errorf("%s %q comes back from binary as %v, %v", f.t, f.input, back, err)
		}
		allocations := testing.AllocsPerRun(10, func() {
			v, _ = Parse(f.input, f.t, nil)
			text, data = AppendText(text[:0], v, f.t, nil), AppendBinary(data[:0], v, f.t)
			if f.t.Class() != TextClass {
				v, _ = ParseBinary(data, f.t)
			}
		})
		if allocations != 0 {
			t.Errorf("%s %q allocates %v times", f.t, f.input, allocations)
		}
	}
}

func TestTypeNames(t *testing.T) {
	lookup := func(name string, modifiers ...int) string {
		typ, err := Lookup(name, modifiers...)
		if err != nil {
			return string(pgerr.From(err).Code)
		}
		return typ.String()
	}
	dayToSecond, _ := IntervalFieldRange("day", "second")
	for _, c := range [][2]string{
		{lookup("numeric", 5, -2), "numeric(5,-2)"},
		{lookup("varchar", 7), "character varying(7)"},
		{lookup("timestamptz", 3), "timestamp(3) with time zone"},
		{lookup("interval", 2), "interval(2)"},
		{IntervalType(dayToSecond, 1).String(), "interval day to second(1)"},
		{lookup("numeric", 0), "22023"},
		{lookup("int4", 1), "42601"},
		{lookup("inet"), "0A000"},
		{lookup("nothing"), "42704"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestCheckText(t *testing.T) {
	for text, want := range map[string]string{"a\xe2(\xa1b": "0xe2 0x28 0xa1", "a\x00": "0x00", "\xff": "0xff", "\xc3": "0xc3"} {
		if err := CheckText(text); err == nil || !strings.HasSuffix(err.Error(), `"UTF8": `+want) {
			t.Errorf("CheckText(%q) = %v", text, err)
		}
	}
}

// checkDecoded demands a user's error, or a value that its text form gives back.
func checkDecoded(t *testing.T, typ Type, v Value, err error) {
	t.Helper()
	if err != nil {
		if pgerr.From(err).Code == pgerr.InternalError {
			t.Fatal(err)
		}
		return
	}
	text := string(AppendText(nil, v, typ, nil))
	if back, err := Parse(text, typ, nil); err != nil || Compare(back, v) != 0 {
		t.Fatalf("%s %q reads back as %v, %v", typ, text, back, err)
	}
}

func FuzzParse(f *testing.F) {
	for i, form := range forms {
		f.Add(uint8(i), form.input)
	}
	f.Add(uint8(11), "Thu Jan 2 3:04:05 pm 2020 BC utc+3")
	f.Add(uint8(12), "P1Y2M3DT4H5M6.5S")
	f.Fuzz(func(t *testing.T, form uint8, input string) {
		typ := forms[int(form)%len(forms)].t
		v, err := Parse(input, typ, nil)
		checkDecoded(t, typ, v, err)
	})
}

func FuzzParseBinary(f *testing.F) {
	for i, form := range forms {
		data, _ := hex.DecodeString(form.bytes)
		f.Add(uint8(i), data)
	}
	f.Fuzz(func(t *testing.T, form uint8, data []byte) {
		typ := forms[int(form)%len(forms)].t
		v, err := ParseBinary(data, typ)
		checkDecoded(t, typ, v, err)
	})
}

func BenchmarkParse(b *testing.B) {
	for _, f := range forms {
		b.Run(f.t.String(), func(b *testing.B) {
			for b.Loop() {
				_, _ = Parse(f.text, f.t, nil)
			}
		})
	}
}
