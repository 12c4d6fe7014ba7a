package session

import (
	"io"
	"slices"

	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/parquet"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
)

// Scratch returns where the client's files are kept while they are loaded.
func (s *Session) Scratch() spill.Spooler {
	return spill.Spooler{Dir: s.engine.spill, Share: &s.roleUsage.spooled}
}

// Budget returns the arena within which a door takes memory for the session's work.
func (s *Session) Budget() *memory.Arena { return s.standing.budget }

func (e *execution) newSink(dst io.Writer, format *ingest.Format) ingest.Sink {
	if format.Syntax == ingest.ParquetSyntax {
		return parquet.NewWriter(dst, format.Columns()).Within(e.env.Arena)
	}
	return ingest.NewWriter(dst, format, e.env.Zone)
}

func (e *execution) newSource(src io.Reader, format *ingest.Format) (ingest.Source, error) {
	if format.Syntax != ingest.ParquetSyntax {
		return ingest.NewReader(src, format, e.env.Zone, e.env.Now), nil
	}
	src, err := format.Open(src)
	if err != nil {
		return nil, err
	}
	// What says where the rows are comes last in the file.
	spool, err := e.session.Scratch().Spool(src)
	if err != nil {
		return nil, err
	}
	reader, err := e.openParquet(spool, format)
	if err != nil {
		spool.Close()
		return nil, err
	}
	return spooledSource{reader, spool}, nil
}

func (e *execution) openParquet(spool *spill.Spool, format *ingest.Format) (*parquet.Reader, error) {
	file, err := parquet.Open(spool, spool.Size(), e.env.Arena)
	if err != nil {
		return nil, err
	}
	places, err := placesIn(file.Names(), format)
	if err != nil {
		return nil, err
	}
	return parquet.NewReader(file, format.Table(), format.Columns(), places, &e.env)
}

// placesIn returns, for each column of a COPY, the position of its name among a file's.
func placesIn(names []string, format *ingest.Format) ([]int, error) {
	columns := format.Columns()
	places := slices.Repeat([]int{-1}, len(columns))
	for place, name := range names {
		switch column, err := format.ColumnOf(name); {
		case err != nil:
			return nil, err
		case column < 0:
		case places[column] >= 0:
			return nil, pgerr.New(pgerr.DuplicateColumn, `the file's columns "%s" and "%s" both match column "%s"`, names[places[column]], name, columns[column].Name)
		default:
			places[column] = place
		}
	}
	if missing := slices.Index(places, -1); missing >= 0 {
		return nil, pgerr.New(pgerr.BadCopyFileFormat, `missing data for column "%s"`, columns[missing].Name).
			WithHint("List the file's columns after the table's name; the others then get their defaults.")
	}
	return places, nil
}

type spooledSource struct {
	ingest.Source
	spool *spill.Spool
}

func (s spooledSource) Close() {
	s.Source.Close()
	s.spool.Close()
}
