package picture

import (
	"bytes"
	"math"
	"strconv"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// AppendDecimal appends an exact number.
func (n *Number) AppendDecimal(dst []byte, d types.Decimal) (_ []byte, err error) {
	switch {
	case n.uses(roman):
		whole, ok := d.Int64()
		n.digits = appendRoman(n.digits[:0], whole*types.BoolValue(ok).Int())
	case n.uses(exponent):
		return n.appendScientific(dst, d)
	default:
		for shift := n.shift; shift > 0 && err == nil; shift -= len(types.Pow10) - 1 {
			d, err = d.Mul(types.DecimalFrom(types.Pow10[min(shift, len(types.Pow10)-1)]))
		}
		if err != nil {
			return dst, err
		}
		n.digits = d.Round(int32(n.after)).Append(n.digits[:0])
	}
	return n.layOut(dst, n.after)
}

// AppendFloat appends a real or a double precision, with no more digits than its kind guarantees.
func (n *Number) AppendFloat(dst []byte, f float64, kind types.Kind) ([]byte, error) {
	special := math.IsNaN(f) || math.IsInf(f, 0)
	switch {
	case n.uses(roman) || special:
		return n.AppendDecimal(dst, types.DecimalFromFloat(math.RoundToEven(f), types.Float8))
	case n.uses(exponent) && !math.Signbit(f):
		dst = append(dst, ' ')
		fallthrough
	case n.uses(exponent):
		return strconv.AppendFloat(dst, f, 'e', n.after, 64), nil
	}
	guaranteed := 15
	if f *= math.Pow10(n.shift); kind == types.Float4 {
		f, guaranteed = float64(float32(f)), 6
	}
	n.digits = strconv.AppendFloat(n.digits[:0], math.Abs(f), 'f', 0, 64)
	after := min(n.after, max(guaranteed-len(n.digits), 0))
	n.digits = strconv.AppendFloat(n.digits[:0], f, 'f', after, 64)
	return n.layOut(dst, after)
}

func (n *Number) appendScientific(dst []byte, d types.Decimal) ([]byte, error) {
	if !d.IsFinite() {
		return appendCopies(append(appendCopies(append(dst, ' '), '#', n.before), '.'), '#', n.after+len("e+00")), nil
	}
	n.digits = d.Abs().Append(n.digits[:0])
	whole, _, _ := bytes.Cut(n.digits, []byte("."))
	power := len(whole) - 1
	if d.Sign() != 0 && whole[0] == '0' {
		power = 1 - bytes.IndexAny(n.digits, "123456789")
	}
	n.digits = strconv.AppendInt(append(d.Append(n.digits[:0]), 'e'), int64(-power), 10)
	mantissa, err := types.ParseDecimal(vector.Borrow(n.digits))
	if d.Sign() >= 0 {
		dst = append(dst, ' ')
	}
	dst = append(mantissa.Round(int32(n.after)).Append(dst), 'e', "+-"[types.BoolValue(power < 0).Int()])
	return appendInt(dst, int64(max(power, -power)), 2), err
}

// layout is the state of putting a number's digits into a template's places.
type layout struct {
	*Number
	out []byte
	// text is the number without its sign, and next the index of its next character.
	text []byte
	next int
	sign byte
	// place counts the places so far. The first padding of them have no digit of the
	// number, and a sign that closes it follows the one before end.
	place, padding, end int
	// last is the index in text after which fill mode drops zeros, or negative.
	last                           int
	fraction, signed, inside, fill bool
	bracketed                      bool
}

// layOut appends n.digits, which are rounded to after places.
func (n *Number) layOut(dst []byte, after int) ([]byte, error) {
	l := layout{Number: n, out: dst, text: n.digits, sign: '+', last: -1, fraction: after > 0, fill: n.uses(fillMode)}
	if l.text[0] == '-' {
		l.text, l.sign = l.text[1:], '-'
	}
	if n.uses(roman) {
		l.sign = 0
	} else {
		l.measure(n.before+n.shift, after)
	}
	for i := range n.steps {
		if err := l.step(&n.steps[i]); err != nil {
			return dst, err
		}
	}
	// The text ends at a place that found no digit left.
	if cut := bytes.IndexByte(l.out[len(dst):], 0); cut >= 0 {
		return l.out[:len(dst)+cut], nil
	}
	return l.out, nil
}

func (l *layout) measure(before, after int) {
	whole := bytes.IndexByte(l.text, '.')
	if whole < 0 {
		whole = len(l.text)
	}
	if l.padding = max(before-whole, 0); whole > before {
		l.digits = appendCopies(append(appendCopies(l.digits[:0], '#', before), '.'), '#', after)
		l.text = l.digits
	}
	l.signed, l.bracketed = l.uses(minus), l.uses(brackets)
	if !l.uses(plus|minus) && l.sign == '+' && l.fill {
		l.signed, l.bracketed = !l.uses(anchoredSign), false
	}
	if l.fill && l.uses(point) && bytes.IndexByte(l.text, '.') >= 0 {
		l.last = max(len(bytes.TrimRight(l.text, "0"))-1, min(l.endZeros-l.padding, len(l.text)-1))
	}
	if l.end = before + after - 1; !l.signed || l.padding > 0 {
		l.end++
	}
	if l.uses(point) {
		l.end++
	}
}

func (l *layout) space() {
	if !l.fill {
		l.out = append(l.out, ' ')
	}
}

// either writes c if it is wanted, and else a space.
func (l *layout) either(wanted bool, c byte) {
	if wanted {
		l.out = append(l.out, c)
	} else {
		l.space()
	}
}

func (l *layout) step(s *numberStep) error {
	switch s.symbol {
	case 0:
		l.out = append(l.out, s.text...)
	case nine, zero, point:
		if !l.uses(roman) {
			l.fillPlace(s.symbol)
		}
	case comma:
		l.either(l.inside, ',')
	case currency:
		l.out = append(l.out, ' ')
	case minus:
		l.either(l.sign == '-', '-')
	case plus:
		l.either(l.sign == '+', '+')
	case minus | plus:
		l.out = append(l.out, l.sign)
	case roman:
		if !l.fill {
			l.out = appendCopies(l.out, ' ', romanWidth-len(l.text))
		}
		l.out = s.letters.append(l.out, vector.Borrow(l.text))
	case ordinal:
		if l.uses(roman|point) || l.text[0] == '#' || l.sign == '-' {
			break
		}
		if !isDigit(l.text[len(l.text)-1]) {
			return pgerr.New(pgerr.InvalidTextRepresentation, `"%s" is not a number`, l.text)
		}
		l.out = s.letters.append(l.out, ordinalSuffix(l.text))
	}
	return nil
}

// fillPlace writes a digit or the point, and a sign that belongs next to it.
func (l *layout) fillPlace(symbol symbols) {
	zeros := l.uses(leadingZeros) && l.place >= l.firstZero
	// The zero of 0.5 is left out, but that of a bare "0." is not.
	bareZero := !l.uses(leadingZeros) && l.next == 0 && l.text[0] == '0' && l.fraction
	endsAtPoint := l.last >= 0 && l.text[l.last] == '.'
	if !l.signed && (l.place >= l.padding || zeros) && (!bareZero || endsAtPoint) {
		l.open()
	}
	if l.inside = false; l.place < l.padding {
		l.inside = zeros
		l.either(zeros, '0')
	} else {
		var c byte
		if l.next < len(l.text) {
			c = l.text[l.next]
		}
		switch {
		case c == '.':
			l.out = append(l.out, c)
		case l.last >= 0 && l.next > l.last && symbol != zero:
		case bareZero:
			l.either(endsAtPoint, '0')
		default:
			l.out, l.inside = append(l.out, c), true
		}
		l.next = min(l.next+1, len(l.text))
	}
	if l.place++; l.place == l.end && l.next != l.last {
		l.close()
	}
}

func (l *layout) open() {
	switch {
	case l.uses(anchoredSign) && l.beforeSign < 0:
		return
	case l.uses(anchoredSign):
		l.out = append(l.out, l.sign)
	case l.bracketed && l.sign == '-':
		l.out = append(l.out, '<')
	case l.bracketed:
		l.out = append(l.out, ' ')
	default:
		l.either(l.sign == '-', '-')
	}
	l.signed = true
}

func (l *layout) close() {
	switch {
	case l.signed && l.bracketed && l.sign == '-':
		l.out = append(l.out, '>')
	case l.signed && l.bracketed:
		l.out = append(l.out, ' ')
	case l.uses(anchoredSign) && l.beforeSign < 0:
		l.out = append(l.out, l.sign)
	}
}
