package survey

import (
	"context"

	"github.com/terrace/terrace/internal/ingest/parquet"
	"github.com/terrace/terrace/internal/memory"
)

const defaultMemory = 1 << 30

// readSchema takes the fields of a Parquet file, and for a new table their types.
func (s *sheet) readSchema(ctx context.Context) error {
	arena := new(memory.Arena)
	if s.given.Memory != nil {
		arena.Within(s.given.Memory)
	} else {
		pool := memory.NewPool(defaultMemory)
		defer pool.Close()
		arena = pool.NewArena()
	}
	defer arena.Release()
	file, err := parquet.Open(s.Data, s.Size, arena)
	if err != nil {
		return err
	}
	for _, name := range file.Names() {
		s.fields = append(s.fields, &field{label: name})
	}
	if s.table == nil {
		columns, err := file.Infer(ctx)
		if err != nil {
			return err
		}
		for i, column := range columns {
			s.fields[i].declared = column.Type
		}
	}
	return s.match()
}
