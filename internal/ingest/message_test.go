package ingest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/types"
)

// tenfold is a coding that adds a zero to each value of the first column, and drops the second.
type tenfold struct{}

func (tenfold) Append(dst []byte, column int, value string) ([]byte, Reading, error) {
	return append(append(dst, value...), '0'), []Reading{Recoded, Dropped}[column], nil
}

func TestObjectsFailAlone(t *testing.T) {
	objects, err := NewObjects([]Column{{Name: "a", Type: types.Of(types.Int2)}, {Name: "b", Type: types.Of(types.Text)}}, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		coding Coding
		want   []string
	}{{nil, []string{"1 false", "4000 true", "bad", "3 false"}}, {tenfold{}, []string{"10 true", "bad", "bad", "30 true"}}} {
		for i, object := range []string{`{"a":1,"b":"x"}`, `{"a":2`, `{"a":4000}`, `{"a":2,"c":1}`, `{"a":true}`, `{"a":2} x`, `{"b":"y","a":3}`} {
			if _, err := objects.Add(object, test.coding); (err != nil) != (i%2 == 1) {
				t.Fatalf("%s gives %v", object, err)
			}
		}
		batch, failures := objects.Decode(0)
		got := slices.Repeat([]string{"bad"}, batch.Rows)
		for row, failure := range failures {
			if failure == nil {
				got[row] = fmt.Sprint(batch.Columns[0].Int(row), batch.Columns[1].IsNull(row))
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
