package function

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/kernel/precise"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// Random is a session's source of random numbers. Once seeded it is xoroshiro128**,
// so that a seed gives the floats and integers that it does in PostgreSQL.
type Random struct {
	seeded atomic.Bool
	mutex  sync.Mutex
	state  [2]uint64
}

func (r *Random) seed(seed uint64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for i := range r.state { // by SplitMix64
		seed += 0x9e3779b97f4a7c15
		z := (seed ^ seed>>30) * 0xbf58476d1ce4e5b9
		z = (z ^ z>>27) * 0x94d049bb133111eb
		r.state[i] = z ^ z>>31
	}
	r.seeded.Store(true)
}

func (r *Random) next() uint64 {
	if r == nil || !r.seeded.Load() {
		return rand.Uint64()
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	first, both := r.state[0], r.state[0]^r.state[1]
	r.state = [2]uint64{bits.RotateLeft64(first, 24) ^ both ^ both<<16, bits.RotateLeft64(both, 37)}
	return bits.RotateLeft64(first*5, 7) * 9
}

func (r *Random) float() float64 { return float64(r.next()>>12) / (1 << 52) }

// upTo returns a number from zero to most.
func (r *Random) upTo(most uint64) uint64 {
	for most > 0 {
		if n := r.next() >> bits.LeadingZeros64(most); n <= most {
			return n
		}
	}
	return 0
}

var errRandomBounds error = pgerr.New(pgerr.InvalidParameterValue, "lower bound must be less than or equal to upper bound")

func randomFunctions() []*Function {
	all := slices.Concat(optional(0, rowwise("random_normal", kinds(types.Float8, types.Float8), double, randomNormal).infallible()), []*Function{
		rowwise("random", nil, double, func(c *call) (float64, error) { return c.env.Random.float(), nil }).infallible(),
		binary("random", numeric, numeric, numeric, randomDecimal),
		unary("setseed", double, textShape(types.Void), func(c *call, seed float64) (string, error) {
			if !(math.Abs(seed) <= 1) {
				return "", pgerr.New(pgerr.InvalidParameterValue, "setseed parameter %.6g is out of allowed range [-1,1]", seed)
			}
			if c.env.Random == nil {
				return "", pgerr.Unsupported("setseed outside a session")
			}
			c.env.Random.seed(uint64(int64(seed * (1<<52 - 1))))
			return "", nil
		}),
	})
	for _, kind := range kinds(types.Int4, types.Int8) {
		all = append(all, binary("random", intShape(kind), intShape(kind), intShape(kind), func(c *call, lo, hi int64) (int64, error) {
			if lo > hi {
				return 0, errRandomBounds
			}
			return lo + int64(c.env.Random.upTo(uint64(hi-lo))), nil
		}))
	}
	for _, f := range all {
		f.volatile()
	}
	return all
}

func randomNormal(c *call) (float64, error) {
	radius := math.Sqrt(-2 * precise.Log(1-c.env.Random.float()))
	z := radius * precise.Sin(2*math.Pi*(1-c.env.Random.float()))
	if len(c.args) > 1 {
		z *= c.args[1].Float(c.row)
	}
	if len(c.args) > 0 {
		z = float64(z) + c.args[0].Float(c.row)
	}
	return z, nil
}

// randomDecimal draws a multiple of the last place of either bound.
func randomDecimal(c *call, lo, hi types.Decimal) (types.Decimal, error) {
	for i, bound := range [...]types.Decimal{lo, hi} {
		if which := [...]string{"lower", "upper"}[i]; bound.IsNaN() {
			return bound, pgerr.New(pgerr.InvalidParameterValue, "%s bound cannot be NaN", which)
		} else if !bound.IsFinite() {
			return bound, pgerr.New(pgerr.InvalidParameterValue, "%s bound cannot be infinity", which)
		}
	}
	width, err := hi.Sub(lo)
	if err != nil || width.Sign() < 0 {
		return width, cmp.Or(err, errRandomBounds)
	}
	if most, ok := width.Coef.Int64(); ok && width.Wide == "" {
		return lo.Add(types.Decimal{Coef: types.Int128From(int64(c.env.Random.upTo(uint64(most)))), Scale: width.Scale})
	}
	for widest := width.String(); ; {
		c.buf = append(c.buf[:0], widest...)
		// The first digit that is not zero bounds its own, so that at least half of the draws fit.
		first := slices.IndexFunc(c.buf, func(b byte) bool { return b > '0' })
		for i, most := first, c.buf[first]; i < len(c.buf); i, most = i+1, '9' {
			if c.buf[i] != '.' {
				c.buf[i] = '0' + byte(c.env.Random.upTo(uint64(most-'0')))
			}
		}
		if offset, err := types.ParseDecimal(string(c.buf)); err == nil && offset.Cmp(width) <= 0 {
			return lo.Add(offset)
		}
	}
}
