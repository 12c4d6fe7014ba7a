package session

import (
	"slices"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// textRows is a result of texts that is already whole.
type textRows struct {
	// columns holds the values of each column that are not yet yielded.
	columns [][]string
}

func (t *textRows) Next() (batch *vector.Batch, err error) {
	if rows := min(len(t.columns[0]), vector.BlockRows); rows > 0 {
		batch = vector.NewBatch(slices.Repeat([]types.Class{types.TextClass}, len(t.columns)), nil)
		batch.Rows = rows
		for i, values := range t.columns {
			for _, value := range values[:rows] {
				batch.Columns[i].AppendText(value)
			}
			t.columns[i] = values[rows:]
		}
	}
	return batch, nil
}

func textColumns(names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Type: types.Of(types.Text)}
	}
	return columns
}
