package types

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestDigitsAreThoseOfStrconv(t *testing.T) {
	numbers, r := []int64{math.MinInt64, math.MaxInt64}, rand.New(rand.NewPCG(1, 2))
	for _, power := range Pow10 {
		numbers = append(numbers, power-1, power, -power)
	}
	for i := range int64(10_000) {
		numbers = append(numbers, i*10_001, int64(r.Uint64())>>r.IntN(64))
	}
	for _, n := range numbers {
		if got, want := string(AppendInt([]byte("x"), n)), "x"+strconv.FormatInt(n, 10); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		width := r.IntN(24)
		if got, want := string(appendDigits(nil, uint64(n), width)), fmt.Sprintf("%0*d", width, uint64(n)); got != want {
			t.Fatalf("width %d: got %s, want %s", width, got, want)
		}
	}
}

func TestShortDecimalsHaveTheFormsOfWideOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		coef, scale := int64(r.Uint64())>>(10+r.IntN(54))*Pow10[r.IntN(4)], r.IntN(MaxDigits+1)
		short := Decimal{Coef: Int128From(coef), Scale: int32(scale)}
		wide := Decimal{Wide: string(appendScaled(nil, coef < 0, strconv.AppendInt(nil, max(coef, -coef), 10), scale))}
		if short.String() != wide.Wide || coef != 0 && string(short.appendBinary(nil)) != string(wide.appendBinary(nil)) {
			t.Fatalf("%s is %s, and %x in place of %x", wide, short, short.appendBinary(nil), wide.appendBinary(nil))
		}
	}
}
