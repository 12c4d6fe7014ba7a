package wire

import (
	"math"
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// An item is one field of a message. It has bytes or else bits, by its kind.
type item struct {
	number int
	kind   protowire.Type
	bits   uint64
	bytes  []byte
}

// eachItem calls f for the fields of a message, until it fails.
func eachItem(b []byte, f func(item) error) error {
	for len(b) > 0 {
		number, kind, n := protowire.ConsumeTag(b)
		if n < 0 {
			return malformed("%w", protowire.ParseError(n))
		}
		it := item{number: int(number), kind: kind}
		switch b = b[n:]; kind {
		case protowire.VarintType:
			it.bits, n = protowire.ConsumeVarint(b)
		case protowire.Fixed64Type:
			it.bits, n = protowire.ConsumeFixed64(b)
		case protowire.BytesType:
			it.bytes, n = protowire.ConsumeBytes(b)
		default:
			n = protowire.ConsumeFieldValue(number, kind, b)
		}
		if n < 0 {
			return malformed("%w", protowire.ParseError(n))
		}
		if err := f(it); err != nil {
			return err
		}
		b = b[n:]
	}
	return nil
}

type decoder struct {
	depth int
	// lastColumn is the highest column id that it has met.
	lastColumn int64
}

// message fills a struct, and skips the fields that it does not know.
func (d *decoder) message(b []byte, v reflect.Value) error {
	fields := forms[v.Type()].fields
	err := eachItem(b, func(it item) error {
		if it.number > len(fields) || fields[it.number-1].index < 0 {
			return nil
		}
		return d.field(it, v.Field(fields[it.number-1].index))
	})
	for _, f := range fields {
		if err == nil && f.required && v.Field(f.index).IsNil() {
			return malformed("a %s lacks its %s", v.Type(), v.Type().Field(f.index).Name)
		}
	}
	return err
}

func (d *decoder) field(it item, v reflect.Value) error {
	if v.Kind() == reflect.Slice {
		v.Grow(1)
		v.SetLen(v.Len() + 1)
		v = v.Index(v.Len() - 1)
	}
	return d.element(it, v)
}

func (d *decoder) element(it item, v reflect.Value) error {
	if it.kind != kindOf(v) {
		return malformed("field %d is no %s", it.number, v.Type())
	}
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(it.bits != 0)
	case v.CanInt():
		return d.signed(protowire.DecodeZigZag(it.bits), v)
	case v.CanUint():
		return unsigned(it.bits, v)
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(it.bits))
	default:
		if d.depth++; d.depth > maxDepth {
			return errTooDeep
		}
		defer func() { d.depth-- }()
		return d.body(it.bytes, v)
	}
	return nil
}

func kindOf(v reflect.Value) protowire.Type {
	switch {
	case v.Kind() == reflect.Bool || v.CanInt() || v.CanUint():
		return protowire.VarintType
	case v.CanFloat():
		return protowire.Fixed64Type
	}
	return protowire.BytesType
}

func (d *decoder) signed(n int64, v reflect.Value) error {
	isColumn := v.Type() == reflect.TypeFor[plan.ColumnID]()
	if v.OverflowInt(n) || isColumn && n <= 0 {
		return malformed("%d is no %s", n, v.Type())
	}
	if v.SetInt(n); isColumn {
		d.lastColumn = max(d.lastColumn, n)
	}
	return nil
}

func unsigned(n uint64, v reflect.Value) error {
	if v.OverflowUint(n) {
		return malformed("%d is no %s", n, v.Type())
	}
	if known := enumerations[v.Type()]; known != nil && !known(uint8(n)) {
		return unknown("%s %d", v.Type(), n)
	}
	v.SetUint(n)
	return nil
}

func (d *decoder) body(b []byte, v reflect.Value) error {
	switch {
	case v.Type() == valueType:
		value, err := ReadValue(b)
		v.Set(reflect.ValueOf(value))
		return err
	case v.Type() == enumType:
		v.Set(reflect.ValueOf(types.EnumerationOf(string(b))))
	case v.Type() == functionType:
		f := function.WithSignature(string(b))
		if f == nil {
			return unknown("function %q", b)
		}
		v.Set(reflect.ValueOf(f))
	case v.Kind() == reflect.String:
		v.SetString(string(b))
	case v.Kind() == reflect.Slice:
		return eachItem(b, func(it item) error {
			if it.number != 1 {
				return nil
			}
			return d.field(it, v)
		})
	case v.Kind() == reflect.Interface:
		return d.choice(b, v)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.message(b, v.Elem())
	default:
		return d.message(b, v)
	}
	return nil
}

func (d *decoder) choice(b []byte, v reflect.Value) error {
	list, other := choices[v.Type()], 0
	err := eachItem(b, func(it item) error {
		if it.number >= len(list) || list[it.number].of == nil {
			other = it.number
			return nil
		}
		chosen := reflect.New(list[it.number].of)
		v.Set(chosen)
		return d.element(it, chosen.Elem())
	})
	switch {
	case err != nil || !v.IsNil():
		return err
	case other == 0:
		return malformed("an empty %s", v.Type())
	}
	return unknown("%s %d", v.Type(), other)
}
