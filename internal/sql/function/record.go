package function

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The functions of records, for which SQL has syntax and no names.
var (
	// MakeRecord takes an array of names, and then a field for each.
	MakeRecord = ofFields("row of", types.Record, makeRecord)
	// RecordKey takes the same, and gives the key of that record without making it.
	RecordKey = ofFields("key of row", types.Bytea, recordKey)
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
	return []*Function{MakeRecord, RecordKey, RecordField.infallible(), AllFields}
}

func ofFields(name string, result types.Kind, build func(*call) []byte) *Function {
	f := rowwise(name, kinds(types.Unknown), textShape(result), func(c *call) (string, error) {
		c.buf = build(c)
		return vector.Borrow(c.buf), nil
	})
	return f.variadic().seeingNulls().infallible()
}

func makeRecord(c *call) []byte {
	record := c.buf[:0]
	for i, name := range c.array(0).All() {
		record = types.AppendField(record, types.Field{Name: name.Text(), Type: c.argTypes[i+1], Value: c.args[i+1].Borrowed(c.row)})
	}
	// Like a lack of memory, this does not count as a way for the function to fail.
	if err := types.CheckRecordDepth(vector.Borrow(record)); err != nil {
		panic(err)
	}
	return record
}

func recordKey(c *call) []byte {
	key := c.buf[:0]
	for i, arg := range c.args[1:] {
		key = types.AppendFieldKey(key, arg.Borrowed(c.row), c.argTypes[i+1])
	}
	return types.EndRecordKey(key)
}

func recordField(c *call, record string, place int64) (types.Value, error) {
	for i, f := range types.RecordFields(record) {
		if int64(i) == place && f.Type.Class() == c.resultType.Class() {
			return f.Value, nil
		}
	}
	return types.Value{}, nil
}
