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
