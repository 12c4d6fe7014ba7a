package picture

import (
	"math/rand/v2"
	"testing"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/types"
)

func TestTimesReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, template := range []string{
		"YYYYMMDDHH24MISSUS", `FMDay, DDth FMMonth Y,YYY "at" HH:MI:SS.FF6 p.m. AD`, "IYYY-IW-ID SSSS US", "J HH24 MI SS US", "YYYY DDD SSSSS.US",
	} {
		p := CompileTime(template)
		for range 500 {
			local := r.Int64N(2*365_000*types.MicrosPerDay) - 365_000*types.MicrosPerDay
			text := string(p.Append(nil, local, 0, ""))
			if got, err := p.Read(text, nil); err != nil || got.Days*types.MicrosPerDay+got.TimeOfDay != local {
				t.Fatalf("%q as %s: got %+v, %v", text, template, got, err)
			}
		}
	}
}

func TestNumbersReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, template := range []string{"S0000.00", "9G999D99MI", "9999.99PR", "FM9999.00"} {
		p, err := CompileNumber(template)
		if err != nil {
			t.Fatal(err)
		}
		for range 500 {
			d := types.Decimal{Coef: types.Int128From((100_000 + r.Int64N(900_000)) * (1 - 2*r.Int64N(2))), Scale: 2}
			text, _ := p.AppendDecimal(nil, d)
			if got, err := p.Read(string(text)); err != nil || got != d {
				t.Fatalf("%q as %s: got %v, %v", text, template, got, err)
			}
		}
	}
}

func FuzzTemplates(f *testing.F) {
	f.Add(`FXYYYY-Mon-DDth "é" HH:MI am TZ OF RM`, "2024-jan-3rd é 1:05 pm PST +01 iv", int64(1), 0.5)
	f.Add("FMS9,990.09th L", "-1,234.5", int64(-12345), 1e300)
	f.Add("9.9EEEE", "xiv", int64(0), -1e-9)
	f.Fuzz(func(t *testing.T, template, text string, n int64, x float64) {
		if !utf8.ValidString(template) || !utf8.ValidString(text) {
			return
		}
		times := CompileTime(template)
		out := times.Append(nil, n%-types.MinTimestamp, 0, "UTC")
		out, _ = times.AppendSpan(out, types.Span{Micros: n, Days: int32(n), Months: int32(n >> 16)})
		if r, err := times.Read(text, nil); err == nil && (r.TimeOfDay < 0 || r.TimeOfDay >= types.MicrosPerDay) {
			t.Errorf("read %+v", r)
		}
		if numbers, err := CompileNumber(template); err == nil {
			out, _ = numbers.AppendDecimal(out, types.Decimal{Coef: types.Int128From(n), Scale: 3})
			out, _ = numbers.AppendFloat(out, x, types.Float8)
			if d, err := numbers.Read(text); err == nil {
				out = d.Append(out)
			}
		}
		if err := types.CheckText(string(out)); err != nil && types.CheckText(template) == nil {
			t.Errorf("wrote %q", out)
		}
	})
}
