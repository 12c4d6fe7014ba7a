package function

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The functions of records, for which SQL has syntax and no names.
var (
	// MakeRecord takes an array of names, and then a field for each.
	MakeRecord = makeRecord()
	// RecordField takes a record and a place from zero. A call gives it the field's type.
	RecordField = binary("field of", textShape(types.Record), integer, valueShape(types.Unknown), recordField)
	// AllFields tells whether each field's being NULL is as its second argument says.
	AllFields = total2("all null", textShape(types.Record), boolean, boolean, func(record string, null bool) bool {
		for _, f := range types.RecordFields(record) {
			if f.Value.IsNull() != null {
				return false
			}
		}
		return true
	})
)

func recordFunctions() []*Function {
	return []*Function{MakeRecord, RecordField.infallible(), AllFields}
}

func makeRecord() *Function {
	f := rowwise("row of", kinds(types.Unknown), textShape(types.Record), func(c *call) (string, error) {
		c.buf = c.buf[:0]
		for i, name := range c.array(0).All() {
			c.buf = types.AppendField(c.buf, types.Field{Name: name.Text(), Type: c.argTypes[i+1], Value: c.args[i+1].Borrowed(c.row)})
		}
		return vector.Borrow(c.buf), nil
	})
	f.Variadic, f.SeesNulls = true, true
	return f.infallible()
}

func recordField(c *call, record string, place int64) (types.Value, error) {
	for i, f := range types.RecordFields(record) {
		if int64(i) == place && f.Type.Class() == c.resultType.Class() {
			return f.Value, nil
		}
	}
	return types.Value{}, nil
}
