package survey

import (
	"context"

	"github.com/terrace/terrace/internal/pgerr"
)

const parquetMagic = "PAR1"

func (s *sheet) readSchema(context.Context) error { return pgerr.Unsupported("loading Parquet") }
