package types

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

func appendArrayText(dst []byte, s string, elem Type, zone *time.Location) []byte {
	a := ReadArray(s, elem.Kind)
	if a.Dims() == 0 {
		return append(dst, "{}"...)
	}
	dims := a.AppendDims(make([]Dim, 0, MaxDims))
	if slices.ContainsFunc(dims, func(d Dim) bool { return d.Lower != 1 }) {
		dst = append(AppendBounds(dst, dims), '=')
	}
	var at [MaxDims]int
	opened := len(dims)
	for i, v := range a.All() {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendElement(appendRepeated(dst, '{', opened), v, elem, zone)
		opened = 0
		for d := len(dims) - 1; d >= 0; d-- {
			if at[d]++; at[d] < dims[d].Len {
				break
			}
			at[d], opened = 0, opened+1
		}
		dst = appendRepeated(dst, '}', opened)
	}
	return dst
}

// AppendBounds appends dimensions in the form [1:2][0:3].
func AppendBounds(dst []byte, dims []Dim) []byte {
	for _, d := range dims {
		dst = strconv.AppendInt(append(dst, '['), int64(d.Lower), 10)
		dst = append(strconv.AppendInt(append(dst, ':'), int64(d.Upper()), 10), ']')
	}
	return dst
}

func appendElement(dst []byte, v Value, t Type, zone *time.Location) []byte {
	if v.IsNull() {
		return append(dst, "NULL"...)
	}
	start := len(dst)
	dst = AppendText(dst, v, t, zone)
	end := len(dst)
	if text := dst[start:]; end > start && !bytes.ContainsAny(text, "{},\"\\ \t\n\r\v\f") && !bytes.EqualFold(text, []byte("null")) {
		return dst
	}
	// The quoted form is built after the plain one, and then moved over it.
	dst = append(dst, '"')
	for _, c := range dst[start:end] {
		if c == '"' || c == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return slices.Delete(append(dst, '"'), start, end)
}

// arrayParser reads the text form of an array.
type arrayParser struct {
	text, rest string
	elem       Type
	zone       *time.Location
	now        int64
	built      ArrayBuilder
	// dims has a negative length where none is known yet.
	dims []Dim
	// bounded says that the text gave the dimensions, and settled that their
	// number is known.
	bounded, settled bool
}

func parseArray(text string, elem Type, zone *time.Location, now int64) (Value, error) {
	p := arrayParser{text: text, rest: text, elem: elem, zone: zone, now: now}
	p.built.Reset(elem.Kind)
	if err := p.bounds(); err != nil {
		return Value{}, err
	}
	if err := p.list(0); err != nil {
		return Value{}, err
	}
	if p.skipSpace(); p.rest != "" {
		return Value{}, p.malformed("Junk after closing right brace.")
	}
	if _, err := CheckDims(p.dims...); err != nil {
		return Value{}, err
	}
	return TextValue(string(p.built.Finish(p.dims...))), nil
}

func (p *arrayParser) malformed(detail string) error {
	return pgerr.New(pgerr.InvalidTextRepresentation, `malformed array literal: "%s"`, p.text).WithDetail("%s", detail)
}

func (p *arrayParser) unexpected() error {
	switch {
	case p.rest == "":
		return p.malformed("Unexpected end of input.")
	case strings.IndexByte("{},", p.rest[0]) >= 0:
		return p.malformed(`Unexpected "` + p.rest[:1] + `" character.`)
	}
	return p.malformed("Unexpected array element.")
}

func (p *arrayParser) mismatch() error {
	if p.bounded {
		return p.malformed("Specified array dimensions do not match array contents.")
	}
	return p.malformed("Multidimensional arrays must have sub-arrays with matching dimensions.")
}

func (p *arrayParser) skipSpace() {
	for p.rest != "" && isSpace(p.rest[0]) {
		p.rest = p.rest[1:]
	}
}

func (p *arrayParser) take(c byte) bool {
	if p.skipSpace(); p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

// bounds reads what comes up to and with the first brace.
func (p *arrayParser) bounds() error {
	for p.take('[') {
		d, err := p.dim()
		if err != nil {
			return err
		}
		p.dims, p.bounded, p.settled = append(p.dims, d), true, true
	}
	switch _, err := CheckDims(p.dims...); {
	case err != nil:
		return err
	case p.bounded && !p.take('='):
		return p.malformed(`Missing "=" after array dimensions.`)
	case p.take('{'):
		return nil
	case p.bounded:
		return p.malformed(`Array contents must start with "{".`)
	}
	return p.malformed(`Array value must start with "{" or dimension information.`)
}

func (p *arrayParser) dim() (Dim, error) {
	inside, rest, closed := strings.Cut(p.rest, "]")
	first, second, both := strings.Cut(inside, ":")
	if !both {
		first, second = "1", first
	}
	lower, lowerErr := strconv.ParseInt(first, 10, 32)
	upper, upperErr := strconv.ParseInt(second, 10, 32)
	switch p.rest = rest; {
	case !closed || lowerErr != nil || upperErr != nil:
		return Dim{}, p.malformed(`"[" must introduce explicitly-specified array dimensions.`)
	case upper < lower:
		return Dim{}, pgerr.New(pgerr.ArraySubscriptError, "upper bound cannot be less than lower bound")
	}
	return Dim{Lower: int(lower), Len: int(upper-lower) + 1}, nil
}

// list reads what follows an opening brace, with the closing one.
func (p *arrayParser) list(depth int) error {
	switch {
	case depth == MaxDims:
		return pgerr.New(pgerr.ProgramLimitExceeded, "number of array dimensions exceeds the maximum allowed (%d)", MaxDims)
	case depth < len(p.dims):
	case p.settled:
		return p.mismatch()
	default:
		p.dims = append(p.dims, Dim{Lower: 1, Len: -1})
	}
	n := 0
	for ; !p.take('}'); n++ {
		if n > 0 && !p.take(',') {
			return p.unexpected()
		}
		if err := p.item(depth); err != nil {
			return err
		}
	}
	if known := p.dims[depth].Len; known >= 0 && known != n {
		return p.mismatch()
	}
	p.dims[depth].Len = n
	return nil
}

func (p *arrayParser) item(depth int) error {
	if p.take('{') {
		return p.list(depth + 1)
	}
	text, null, err := p.element()
	var v Value
	if err == nil && !null {
		v, err = ParseAt(text, p.elem, p.zone, p.now)
	}
	if err != nil {
		return err
	}
	if p.settled = true; depth != len(p.dims)-1 {
		return p.mismatch()
	}
	p.built.Append(v)
	return nil
}

func (p *arrayParser) element() (text string, null bool, err error) {
	quoted, stops := p.take('"'), `\"{},`
	if quoted {
		stops = `\"`
	}
	var escaped []byte
	for {
		i := strings.IndexAny(p.rest, stops)
		if i < 0 || p.rest[i:] == `\` {
			return "", false, p.malformed("Unexpected end of input.")
		}
		if text, p.rest = p.rest[:i], p.rest[i:]; p.rest[0] != '\\' {
			break
		}
		escaped, p.rest = append(append(escaped, text...), p.rest[1]), p.rest[2:]
	}
	if quoted {
		p.take('"')
		p.skipSpace()
	} else {
		text = strings.TrimRight(text, " \t\n\r\v\f")
	}
	switch {
	case p.rest != "" && strings.IndexByte("{},", p.rest[0]) < 0:
		return "", false, p.malformed("Incorrectly quoted array element.")
	case escaped != nil:
		return string(escaped) + text, false, nil
	case !quoted && text == "":
		return "", false, p.unexpected()
	}
	return text, !quoted && strings.EqualFold(text, "null"), nil
}

// parseVector reads an int2vector or oidvector, whose subscripts start at zero.
func parseVector(text string, elem Type) (Value, error) {
	var b ArrayBuilder
	b.Reset(elem.Kind)
	for field := range strings.FieldsSeq(text) {
		v, err := Parse(field, elem, nil)
		if err != nil {
			return v, err
		}
		b.Append(v)
	}
	return TextValue(string(b.Finish(Dim{Len: b.Len()}))), nil
}

func appendVectorText(dst []byte, s string, elem Kind) []byte {
	for i, v := range ReadArray(s, elem).All() {
		dst = strconv.AppendInt(appendRepeated(dst, ' ', min(i, 1)), v.Int(), 10)
	}
	return dst
}
