package precise

import "math"

// circleSteps is how many angles round the circle have their sines in a table.
const circleSteps = 256

// A step is the sum of these three floats.
const (
	stepHigh   = 0x1.921fb54442d18p-6
	stepMiddle = 0x1.1a62633145c07p-60
	stepLow    = 2*math.Pi/circleSteps - stepHigh - stepMiddle
)

var stepSines = func() (table [circleSteps]pair) {
	const quarter, half = circleSteps / 4, circleSteps / 2
	for i := 1; i <= quarter; i++ {
		angle := pair{stepHigh, stepMiddle}.mul(pair{hi: float64(i)})
		sum, term := angle, angle
		for n := 2.0; n < 40; n += 2 {
			term = term.mul(angle).mul(angle).div(pair{hi: -n * (n + 1)})
			sum = sum.add(term)
		}
		table[i], table[half-i], table[half+i], table[circleSteps-i] = sum, sum, sum.neg(), sum.neg()
	}
	return table
}()

func (p pair) neg() pair { return pair{-p.hi, -p.lo} }

func (p pair) div(q pair) pair {
	first := p.hi / q.hi
	return exactSum(first, p.add(q.mul(pair{hi: -first})).hi/q.hi)
}

func (p pair) sqrt() pair {
	root := pair{hi: math.Sqrt(p.hi)}
	if root.hi == 0 {
		return root
	}
	return exactSum(root.hi, p.add(root.mul(root).neg()).hi/(2*root.hi))
}

// angle is a number of steps and a rest of at most half of one.
type angle struct {
	steps int
	rest  pair
}

// maxAngle is the largest from which steps can be taken without loss.
const maxAngle = 1 << 40

func angleOf(x float64) angle {
	n := math.RoundToEven(x * (1 / stepHigh))
	rest := pair{hi: math.FMA(-n, stepHigh, x)}.add(pair{stepMiddle, stepLow}.mul(pair{hi: -n}))
	return angle{int(n), rest}
}

func (a angle) sin() pair {
	sin, cos := stepSines[a.steps&(circleSteps-1)], stepSines[(a.steps+circleSteps/4)&(circleSteps-1)]
	r, square := a.rest.hi, a.rest.hi*a.rest.hi
	sinTail := r * square * (-1.0/6 + square*(1.0/120-square/5040))
	cosTail := square * (-0.5 + square*(1.0/24+square*(-1.0/720+square/40320)))
	sin.lo += sin.hi*cosTail + cos.hi*sinTail
	return sin.add(cos.mul(a.rest))
}

func (a angle) cos() pair { return angle{a.steps + circleSteps/4, a.rest}.sin() }

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if x == 0 || math.Abs(x) > maxAngle {
		return math.Sin(x)
	}
	return angleOf(x).sin().hi
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if math.Abs(x) > maxAngle {
		return math.Cos(x)
	}
	return angleOf(x).cos().hi
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if x == 0 || math.Abs(x) > maxAngle {
		return math.Tan(x)
	}
	a := angleOf(x)
	return a.sin().div(a.cos()).hi
}

// direction refines math.Atan2 by the small angle that is left after turning back by it.
func direction(y, x pair) pair {
	guess := math.Atan2(y.hi, x.hi)
	if size := math.Abs(x.hi) + math.Abs(y.hi); guess == 0 || !(0x1p-900 < size && size < 0x1p900) {
		return pair{hi: guess}
	}
	a := angleOf(guess)
	sin, cos := a.sin(), a.cos()
	return exactSum(guess, y.mul(cos).add(x.mul(sin).neg()).hi/(x.hi*cos.hi+y.hi*sin.hi))
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return direction(pair{hi: y}, pair{hi: x}).hi }

// otherLeg returns that of a right triangle whose hypotenuse is one.
func otherLeg(x float64) pair { return exactSum(1, -x).mul(exactSum(1, x)).sqrt() }

// Asin returns the angle whose sine is x.
func Asin(x float64) float64 { return direction(pair{hi: x}, otherLeg(x)).hi }

// Acos returns the angle whose cosine is x.
func Acos(x float64) float64 { return direction(otherLeg(x), pair{hi: x}).hi }
