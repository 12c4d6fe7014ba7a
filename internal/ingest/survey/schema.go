package survey

import (
	"context"

	"github.com/terrace/terrace/internal/ingest/parquet"
)

// readSchema takes the fields of a Parquet file, and for a new table their types.
func (s *sheet) readSchema(ctx context.Context) error {
	file, err := parquet.Open(s.Data, s.Size)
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
