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
	// written is the result for the local times of one grain, under one offset.
	written []byte
	grain   bounds
	offset  int64
}

var errTemplateTooLong error = pgerr.New(pgerr.ProgramLimitExceeded, "format string is too long").
	WithDetail("It may have up to %d bytes.", picture.MaxBytes)

func (p *pictures) ofTimes(template string) (*picture.Time, error) {
	if p.time == nil || template != p.template {
		if len(template) > picture.MaxBytes {
			return nil, errTemplateTooLong
		}
		p.template, p.grain = strings.Clone(template), bounds{0, -1}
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
		p := &c.pictures
		t, err := p.ofTimes(template)
		if err != nil {
			return "", err
		}
		offset, zone := c.clockFor(arg.kind).Offset(micros), ""
		local := micros + offset
		if t.NamesZone && arg.kind == types.TimestampTZ {
			zone = types.Abbreviation(micros, c.env.Zone)
		} else if offset == p.offset && (bounds{local, local}).within(p.grain) {
			return vector.Borrow(p.written), nil
		}
		start := types.FloorDiv(local, t.Grain) * t.Grain
		p.written, p.grain, p.offset = t.Append(p.written[:0], local, offset, zone), bounds{start, start + t.Grain - 1}, offset
		return vector.Borrow(p.written), nil
	}).failsBy(1)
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
