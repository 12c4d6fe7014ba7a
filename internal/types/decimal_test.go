package types

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func randomDecimal(r *rand.Rand) Decimal {
	digits := make([]byte, 1+r.IntN(1+r.IntN(44)))
	for i := range digits {
		digits[i] = "01234567890099"[r.IntN(14)]
	}
	d, _ := ParseDecimal(string(appendScaled(nil, r.IntN(2) == 0, digits, r.IntN(1+r.IntN(42)))))
	return d
}

// spelled holds d as text, which forces the paths that use math/big.
func spelled(d Decimal) Decimal { return Decimal{Wide: d.String()} }

func TestDecimalWidthsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		a, b := randomDecimal(r), randomDecimal(r)
		for name, op := range map[string]func(a, b Decimal) (Decimal, error){
			"+": Decimal.Add, "-": Decimal.Sub, "*": Decimal.Mul, "/": Decimal.Div, "%": Decimal.Mod,
		} {
			got, gotErr := op(a, b)
			want, wantErr := op(spelled(a), spelled(b))
			if got != want || !errors.Is(gotErr, wantErr) {
				t.Fatalf("%s %s %s: got %s, %v; want %s, %v", a, name, b, got, gotErr, want, wantErr)
			}
		}
		if a.Cmp(b) != spelled(a).Cmp(spelled(b)) {
			t.Fatalf("%s and %s compare differently when spelled", a, b)
		}
		for _, rescale := range []func(Decimal, int32) Decimal{Decimal.Round, Decimal.Trunc, Decimal.Floor, Decimal.Ceil} {
			if scale := r.Int32N(42); rescale(a, scale) != rescale(spelled(a), scale) {
				t.Fatalf("%s rounds differently to scale %d when spelled", a, scale)
			}
		}
		if longer := a.Round(int32(a.DisplayScale() + r.IntN(20))); longer.Trim() != a.Trim() {
			t.Fatalf("%s and %s trim differently", a, longer)
		}
		if back, err := parseBinaryDecimal(a.appendBinary(nil)); back != a || err != nil {
			t.Fatalf("%s comes back from binary as %s, %v", a, back, err)
		}
	}
}

func TestCompareFloats(t *testing.T) {
	ascending := []float64{math.Inf(-1), -1, 0, 1, math.Inf(1), math.NaN()}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := CompareFloats(a, b); got != cmp.Compare(i, j) {
				t.Errorf("CompareFloats(%v, %v) = %d", a, b, got)
			}
		}
	}
}

func TestDigitsAgreeWithBigArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 20000 {
		d, e := randomDecimal(r), randomDecimal(r)
		if i%100 == 0 {
			e = d.Neg()
		}
		a, b := alignBig(d, e)
		if got, want := spelled(d).Cmp(e), a.coef.Cmp(b.coef); got != want {
			t.Fatalf("comparing %s with %s: got %d, want %d", d, e, got, want)
		}
		a.coef.Add(a.coef, b.coef)
		if got, err := addDigits(d, e); got != a.decimal() || err != nil {
			t.Fatalf("%s + %s: got %#v (error %v), want %#v", d, e, got, err, a.decimal())
		}
	}
}

func TestLongDecimalsRoundToTheNearestFloat(t *testing.T) {
	zeros := strings.Repeat("0", 2000)
	// The first two lie at and just past the point halfway between two floats.
	for _, text := range []string{
		"9007199254740993." + zeros, "9007199254740993." + zeros + "1", "0." + zeros + "1", "0." + zeros[:320] + "7" + zeros,
		"1" + zeros[:308] + "." + zeros, "1" + zeros[:309], "1" + zeros,
	} {
		for _, text := range []string{text, "-" + text} {
			d, err := ParseDecimal(text)
			if want, _ := strconv.ParseFloat(text, 64); err != nil || d.Float64() != want {
				t.Errorf("%.30s, of %d bytes: got %v (%v), want %v", text, len(text), d.Float64(), err, want)
			}
		}
	}
}
