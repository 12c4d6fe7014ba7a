package spelling

import (
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/types"
)

func TestAppend(t *testing.T) {
	// A result that starts with ! is a part of an error.
	for _, c := range []struct{ spelling, field, want string }{
		{"", " 1,5 ", " 1,5 "},
		{"trimmed", "\u00a0true ", "true"},
		{"trimmed", " ", ""},
		{"number point", "1,234,567.50", "1234567.50"},
		{"number point", "12,34,567", "1234567"},
		{"number point", "(.5)", "-0.5"},
		{"number point", "1,5", "!decimal point"},
		{"number point", "1,2345.6", "1,2345.6"},
		{"number point", "NaN", "NaN"},
		{"number comma", "1.234,5-", "-1234.5"},
		{"number comma", "\u22121 234,5E+3", "-1234.5e+3"},
		{"number comma", "1.234", "1234"},
		{"number comma", "0.234", "!decimal comma"},
		{"number", "1234,567", "1234.567"},
		{"number", "0.234", "0.234"},
		{"number", "1.234", "!ambiguous"},
		{"number", "1,234", "!ambiguous"},
		{"whole point", "12.00", "12"},
		{"whole point", "1.25e3", "1250"},
		{"whole point", "1.25e1", "1.25e1"},
		{"date dmy", "1/2/2024 10:00", "2024-02-01 10:00"},
		{"date mdy", "1-2-70", "1970-01-02"},
		{"date ymd", "29/1/2", "2029-01-02"},
		{"date ymd", "69/1/2", "!1969 or 2069"},
		{"date", "15-Mar-30", "!1930 or 2030"},
		{"date ymd from 1970", "69/1/2", "2069-01-02"},
		{"date from 1926", "15-Mar-65", "1965-03-15"},
		{"date dmy", "29/2/00", "2000-02-29"},
		{"date dmy from 1900", "29/2/00", "!not a date in the year 1900"},
		{"date mdy", "13/2/2024", "!order mdy"},
		{"date dmy", "2024.1.2", "2024-01-02"},
		{"date", "13/2/2024", "2024-02-13"},
		{"date", "1/2/2024", "!ambiguous"},
		{"date", "Thursday, Sept. 5, 2024", "2024-09-05"},
		{"date", "2024-Jan-31", "2024-01-31"},
		{"date", "20240131", "20240131"},
		{"date", "infinity", "infinity"},
		{"date", "1 2 2024", "!not a date"},
		{"date", "30/02/2024", "!not a date"},
	} {
		s, err := Parse(c.spelling)
		if err != nil || s.String() != c.spelling {
			t.Fatalf("%q is read as %q, %v", c.spelling, s, err)
		}
		got, err := s.Append(nil, c.field)
		if part, fails := strings.CutPrefix(c.want, "!"); fails != (err != nil) ||
			fails && !strings.Contains(err.Error(), part) || !fails && string(got) != c.want {
			t.Errorf("%q as %q: got %q, %v; want %q", c.field, c.spelling, got, err, c.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"money", "number dmy", "date comma", "trimmed point", "number point comma", "date from 70"} {
		if s, err := Parse(text); err == nil {
			t.Errorf("%q is read as %q", text, s)
		}
	}
}

// FuzzExamine checks that a field is a value of each type that its traits allow,
// and that the short cuts agree with the long ways.
func FuzzExamine(f *testing.F) {
	for _, field := range []string{
		"-12", "12.50", "1.234", "1'234,5-", "1.5E+10", "inf", "TRUE", "9:05:00 pm", "2024-01-31", "1/2/24, 1:05 PM",
		"2024-01-31T10:00:00.5+05:30", "Wed, 31 Jan 2024 10:00 GMT", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
	} {
		f.Add(field)
	}
	f.Fuzz(func(t *testing.T, field string) {
		traits := Examine(field)
		if quick, ok := examinePlain(field); ok && quick != examineInFull(field) {
			t.Fatalf("traits are %b by the short cut, but %b", quick, examineInFull(field))
		}
		for _, c := range []struct {
			without  Traits
			spelling Spelling
			kind     types.Kind
		}{
			{NotNumber | NeedsComma, Spelling{Kind: Number, Mark: Point}, types.Numeric},
			{NotNumber | NeedsPoint, Spelling{Kind: Number, Mark: Comma}, types.Numeric},
			{NotNumber | NeedsComma | PointFraction | Large, Spelling{Kind: Whole, Mark: Point}, types.Int8},
			{NotDate | NotDMY, Spelling{Kind: Date, Order: DMY}, types.TimestampTZ},
			{NotDate | OpenOrder | Timed, Spelling{Kind: Date}, types.Date},
			{NotTime, Spelling{Kind: Trimmed}, types.Time},
			{NotBoolean, Spelling{Kind: Trimmed}, types.Bool},
			{NotUUID, Spelling{Kind: Trimmed}, types.UUID},
		} {
			text, err := c.spelling.Append(nil, field)
			if traits.Any(c.without | Blank | Lossy) {
				continue
			}
			var value types.Value
			if err == nil {
				value, err = types.Parse(string(text), types.Of(c.kind), time.UTC)
			}
			if err != nil {
				t.Fatalf("as %s: %v", c.spelling, err)
			}
			if c.spelling.Plain(field) || !traits.Has(Respelled) && c.spelling.Mark != Comma {
				if plain, err := types.Parse(field, types.Of(c.kind), time.UTC); err != nil || types.Compare(plain, value) != 0 {
					t.Fatalf("as %s it is %s, but as it stands %v, %v", c.spelling, text, plain, err)
				}
			}
		}
	})
}
