package function

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/picture"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func pictureFunctions() []*Function {
	all := []*Function{
		timeToChar(timestamp), timeToChar(timestampTZ),
		binary("to_char", interval, text, text, spanToChar),
		numberToChar(numeric, (*picture.Number).AppendDecimal),
		binary("to_date", text, text, date, toDate),
		binary("to_timestamp", text, text, timestampTZ, toTimestamp),
		binary("to_number", text, text, numeric, func(c *call, s, template string) (types.Decimal, error) {
			p, err := c.pictures.ofNumbers(template)
			if err != nil {
				return types.Decimal{}, err
			}
			if template == "" {
				return types.Decimal{}, errNull
			}
			return p.Read(s)
		}),
	}
	for _, kind := range kinds(types.Int4, types.Int8) {
		all = append(all, numberToChar(intShape(kind), func(p *picture.Number, dst []byte, n int64) ([]byte, error) {
			return p.AppendDecimal(dst, types.DecimalFrom(n))
		}))
	}
	for _, kind := range floatKinds {
		all = append(all, numberToChar(floatShape(kind), func(p *picture.Number, dst []byte, f float64) ([]byte, error) {
			return p.AppendFloat(dst, f, kind)
		}))
	}
	for _, f := range all {
		f.stable()
	}
	return all
}

// pictures holds the last template of a call site.
type pictures struct {
	template string
	time     *picture.Time
	number   *picture.Number
}

var errTemplateTooLong error = pgerr.New(pgerr.ProgramLimitExceeded, "format string is too long").
	WithDetail("It may have up to %d bytes.", picture.MaxBytes)

func (p *pictures) ofTimes(template string) (*picture.Time, error) {
	if p.time == nil || template != p.template {
		if len(template) > picture.MaxBytes {
			return nil, errTemplateTooLong
		}
		p.template = strings.Clone(template)
		p.time = picture.CompileTime(p.template)
	}
	return p.time, nil
}

func (p *pictures) ofNumbers(template string) (_ *picture.Number, err error) {
	if p.number == nil || template != p.template {
		if len(template) > picture.MaxBytes {
			return nil, errTemplateTooLong
		}
		p.template = strings.Clone(template)
		p.number, err = picture.CompileNumber(p.template)
	}
	return p.number, err
}

func timeToChar(arg shape[int64]) *Function {
	return binary("to_char", arg, text, text, func(c *call, micros int64, template string) (string, error) {
		if template == "" || infiniteTimestamp(micros) {
			return "", errNull
		}
		t, err := c.pictures.ofTimes(template)
		if err != nil {
			return "", err
		}
		offset, zone := c.clockFor(arg.kind).Offset(micros), ""
		if t.NamesZone && arg.kind == types.TimestampTZ {
			zone = types.Abbreviation(micros, c.env.Zone)
		}
		c.buf = t.Append(c.buf[:0], micros+offset, offset, zone)
		return vector.Borrow(c.buf), nil
	}).failsBy(1).tryFirst(timeLoop(arg.kind))
}

// timeLoop is the shortcut for one template. Rows in the same grain of local time share a result.
func timeLoop(kind types.Kind) func(types.Type) shortcut {
	return func(types.Type) shortcut {
		var c call
		var scratch []int64
		return func(env *Env, args []*vector.Vector, out *vector.Vector) bool {
			// Writing with a longer template takes long enough to need checks for a cancel.
			const longest = 256
			if n := args[1].View(0).Len(); !uniform(args[1]) || n == 0 || n > longest || !boundsOf(args[0].Bounds()).within(nearTimestamps) {
				return false
			}
			t, err := c.pictures.ofTimes(args[1].Text(0))
			if err != nil || t.NamesZone {
				return false
			}
			var recent [64]struct {
				grain, offset int64
				// after is one more than the row that has the result.
				after int
			}
			c.env = env
			clock, views := c.clockFor(kind), vector.Make[vector.View](out, args[0].Len())
			for row, micros := range args[0].Int64s(&scratch) {
				offset := clock.Offset(micros)
				grain := types.FloorDiv(micros+offset, t.Grain)
				if known := &recent[uint(grain)%uint(len(recent))]; known.after > 0 && known.grain == grain && known.offset == offset {
					views[row] = views[known.after-1]
				} else {
					c.buf = t.Append(c.buf[:0], micros+offset, offset, "")
					out.SetText(row, vector.Borrow(c.buf))
					known.grain, known.offset, known.after = grain, offset, row+1
				}
			}
			return true
		}
	}
}

func spanToChar(c *call, s types.Span, template string) (string, error) {
	if template == "" || !s.IsFinite() {
		return "", errNull
	}
	t, err := c.pictures.ofTimes(template)
	if err == nil {
		c.buf, err = t.AppendSpan(c.buf[:0], s)
	}
	return vector.Borrow(c.buf), err
}

func numberToChar[T any](arg shape[T], write func(*picture.Number, []byte, T) ([]byte, error)) *Function {
	return binary("to_char", arg, text, text, func(c *call, value T, template string) (string, error) {
		p, err := c.pictures.ofNumbers(template)
		if err == nil {
			c.buf, err = write(p, c.buf[:0], value)
		}
		return vector.Borrow(c.buf), err
	})
}

func (c *call) readTime(s, template string) (picture.Reading, error) {
	t, err := c.pictures.ofTimes(template)
	if err != nil {
		return picture.Reading{}, err
	}
	return t.Read(s, c.env.Zone)
}

func toDate(c *call, s, template string) (int64, error) {
	r, err := c.readTime(s, template)
	if err == nil && !types.DateInRange(r.Days) {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, `date out of range: "%s"`, s)
	}
	return r.Days, err
}

func toTimestamp(c *call, s, template string) (int64, error) {
	r, err := c.readTime(s, template)
	if err != nil {
		return 0, err
	}
	clock := c.clockFor(types.TimestampTZ)
	if r.Zoned {
		clock = &types.Clock{}
	}
	micros, err := instantAt(r.Days, r.TimeOfDay-r.Offset, clock)
	if r.Precision > 0 {
		rounded, _ := types.WithModifiers(types.TimestampTZ, r.Precision)
		micros = types.FitTimestamp(micros, rounded)
	}
	return micros, err
}
