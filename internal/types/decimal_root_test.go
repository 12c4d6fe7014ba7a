package types

import (
	"math/rand/v2"
	"testing"
)

func TestSqrtAtIsRoundedToNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		d := Decimal{Coef: Mul64(random.Int64()>>random.IntN(63), random.Int64()>>(1+random.IntN(62))), Scale: random.Int32N(20)}
		root, err := d.SqrtAt(int(d.Scale))
		if err != nil || root.DisplayScale() != int(d.Scale) {
			t.Fatalf("the root of %s is %s, %v", d, root, err)
		}
		for _, sign := range []int{-1, 1} {
			bound, _ := root.Add(Decimal{Coef: Int128From(int64(5 * sign)), Scale: d.Scale + 1})
			if square, _ := bound.Mul(bound); bound.Sign() > 0 && square.Cmp(d) != sign {
				t.Fatalf("the root of %s is not %s", d, root)
			}
		}
	}
}
