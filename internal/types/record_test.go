package types

import (
	"slices"
	"testing"
)

func exampleRecord() (fields []Field, record string) {
	fields = []Field{
		{"id", Of(Int4), IntValue(-7)},
		{"", Of(Text), TextValue(`a "b"`)},
		{"none", Of(Numeric), Value{}},
		{"mood", NewEnum(20000, "mood", []string{"sad", "ok"}), TextValue("ok")},
		{"list", Of(Int8.Array()), ArrayValue(Int8, IntValue(1), Value{})},
		{"wait", Of(Interval), SpanValue(Span{Days: 2})},
	}
	var bytes []byte
	for _, f := range fields {
		bytes = AppendField(bytes, f)
	}
	return fields, string(bytes)
}

func TestRecordKeepsItsFields(t *testing.T) {
	want, record := exampleRecord()
	var got []Field
	for _, f := range RecordFields(record) {
		got = append(got, f)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	const text = `(-7,"a ""b""",,ok,"{1,NULL}","2 days")`
	if got := string(AppendText(nil, TextValue(record), Of(Record), nil)); got != text {
		t.Errorf("got %s, want %s", got, text)
	}
}

func FuzzRecordFields(f *testing.F) {
	_, record := exampleRecord()
	f.Add(record)
	f.Add(record[:len(record)/2])
	f.Fuzz(func(t *testing.T, record string) {
		for i, field := range RecordFields(record) {
			if v := field.Value; i >= len(record) || !v.IsNull() && v.Class() != field.Type.Class() {
				t.Fatalf("field %d is %v", i, field)
			}
		}
	})
}

func TestRecordDepth(t *testing.T) {
	field := Field{Type: Of(Int4), Value: IntValue(1)}
	for depth := 1; depth <= maxRecordDepth+1; depth++ {
		record := string(AppendField(nil, field))
		if err := CheckRecordDepth(record); (err != nil) != (depth > maxRecordDepth) {
			t.Fatalf("at depth %d: %v", depth, err)
		}
		if field = (Field{Type: Of(Record), Value: TextValue(record)}); depth%2 == 0 {
			field = Field{Type: Of(Record).Array(), Value: ArrayValue(Record, field.Value)}
		}
	}
}
