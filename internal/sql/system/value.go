package system

import (
	"time"

	"github.com/terrace/terrace/internal/types"
)

var (
	text    = types.TextValue
	boolean = types.BoolValue
	null    types.Value
)

func integer[T ~int | ~int16 | ~int32 | ~int64 | ~uint32](n T) types.Value {
	return types.IntValue(int64(n))
}

func timestamp(t time.Time) types.Value { return types.IntValue(types.TimestampFrom(t)) }

// textOrNull gives NULL for the empty text.
func textOrNull(s string) types.Value { return pick(s == "", null, text(s)) }

// yesOrNo is a boolean of information_schema.
func yesOrNo(b bool) types.Value { return text(pick(b, "YES", "NO")) }

// pick chooses between two values that are both cheap and safe to compute.
func pick[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

// ifFound gives NULL for an object that is nil.
func ifFound[T any](object *T, describe func(*T) types.Value) types.Value {
	if object == nil {
		return null
	}
	return describe(object)
}

func arrayOf[T any](elem types.Kind, items []T, value func(T) types.Value) types.Value {
	return arrayFrom(1, elem, items, value)
}

// vectorOf returns an int2vector or an oidvector.
func vectorOf[T any](elem types.Kind, items []T, value func(T) types.Value) types.Value {
	return arrayFrom(0, elem, items, value)
}

func arrayFrom[T any](lower int, elem types.Kind, items []T, value func(T) types.Value) types.Value {
	var b types.ArrayBuilder
	b.Reset(elem)
	for _, item := range items {
		b.Append(value(item))
	}
	return text(string(b.Finish(types.Dim{Lower: lower, Len: len(items)})))
}

func textsOrNull(list []string) types.Value {
	return pick(len(list) == 0, null, arrayOf(types.Text, list, text))
}
