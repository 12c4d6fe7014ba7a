package ship

import (
	"math/rand/v2"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

func TestBatchesComeBackTheSame(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var batches []*vector.Batch
	var data []byte
	for range 200 {
		batch := &vector.Batch{Rows: 1 + r.IntN(vector.BlockRows>>r.IntN(11))}
		for range r.IntN(4) {
			column := vectortest.Random(r, vectortest.Kind(r), batch.Rows)
			if r.IntN(2) == 0 {
				column = &cache.Encode(column).Values
			}
			batch.Columns = append(batch.Columns, column)
		}
		batches, data = append(batches, batch), AppendBatch(data, batch)
	}
	for _, want := range batches {
		got := vector.NewBatch(want.Classes(), nil)
		var err error
		if data, err = ReadBatch(got, data); err != nil || got.Rows != want.Rows {
			t.Fatalf("got %d rows (%v), want %d", got.Rows, err, want.Rows)
		}
		for i := range want.Columns {
			vectortest.Equal(t, got.Columns[i], want.Columns[i])
		}
	}
}

func textBatch() []byte {
	return AppendBatch(nil, &vector.Batch{Rows: 5, Columns: []*vector.Vector{vectortest.Random(rand.New(rand.NewPCG(1, 2)), types.Text, 5)}})
}

func TestBadBatches(t *testing.T) {
	data, text := textBatch(), []types.Class{types.TextClass}
	for name, test := range map[string]struct {
		data    []byte
		classes []types.Class
		code    pgerr.Code
	}{
		"cut short":     {data[:len(data)-1], text, pgerr.ProtocolViolation},
		"later version": {append([]byte{formatVersion + 1}, data[1:]...), text, pgerr.FeatureNotSupported},
		"other rows":    {append([]byte{formatVersion, 6}, data[2:]...), text, pgerr.ProtocolViolation},
		"other class":   {data, []types.Class{types.FloatClass}, pgerr.ProtocolViolation},
		"other columns": {data, nil, pgerr.ProtocolViolation},
		"damaged":       {append(data[:len(data)-1:len(data)-1], ^data[len(data)-1]), text, pgerr.DataCorrupted},
	} {
		if _, err := ReadBatch(vector.NewBatch(test.classes, nil), test.data); !pgerr.Is(err, test.code) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzBatch(f *testing.F) {
	f.Add(textBatch())
	f.Fuzz(func(t *testing.T, data []byte) {
		out := vector.NewBatch([]types.Class{types.TextClass}, nil)
		if _, err := ReadBatch(out, data); err == nil && out.Columns[0].Len() != out.Rows {
			t.Errorf("a batch of %d rows has a column of %d", out.Rows, out.Columns[0].Len())
		}
	})
}
