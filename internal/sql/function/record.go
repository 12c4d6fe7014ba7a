package function

import (
	"cmp"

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
	// CompareRecords gives the order of two records, and fails if their fields are of unlike types.
	CompareRecords = binary("order of rows", textShape(types.Record), textShape(types.Record), intShape(types.Int8), compareRecords)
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
	return []*Function{MakeRecord, RecordKey, RecordField.infallible(), CompareRecords, AllFields}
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

func compareRecords(c *call, a, b string) (int64, error) {
	var others []types.Field
	for _, f := range types.RecordFields(b) {
		others = append(others, f)
	}
	compared := 0
	for i, f := range types.RecordFields(a) {
		if i == len(others) {
			return 0, types.ErrFieldCount
		}
		if err := cmp.Or(types.CheckFieldTypes(f.Type, others[i].Type, i), checkComparable(f.Type)); err != nil {
			return 0, err
		}
		if order := c.compareFields(f, others[i]); order != 0 {
			return int64(order), nil
		}
		compared++
	}
	if compared < len(others) {
		return 0, types.ErrFieldCount
	}
	return 0, nil
}

// compareFields puts NULL last.
func (c *call) compareFields(a, b types.Field) int {
	if a.Value.IsNull() || b.Value.IsNull() {
		return cmp.Compare(b.Value.Class(), a.Value.Class())
	}
	return c.compare(a.Value, b.Value, a.Type.Plain())
}
