package aggregate

import (
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The size decides when to spill.
func TestSizeCountsTheTextsOfExtremes(t *testing.T) {
	const length = 100_000
	s := newState(&spec{primitives: []primitive{{kind: function.Greatest, args: operands{0, none}, class: types.TextClass}}}, nil)
	s.reset(0)
	in := vector.NewBatch([]types.Class{types.TextClass}, nil)
	in.Rows = 1
	in.Columns[0].AppendText(strings.Repeat("x", length))
	if err := s.add(direct, in); err != nil || s.size() < length {
		t.Errorf("size %d, error %v", s.size(), err)
	}
}
