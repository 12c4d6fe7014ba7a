package load

import (
	"bufio"
	"context"
	"io"
	"slices"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/parquet"
	"github.com/terrace/terrace/internal/ingest/survey"
)

// Input is a file, by the name that messages give it.
type Input struct {
	Name string
	// Data is read where it is if it is an *io.SectionReader. Any other is spooled.
	Data io.Reader
}

// Step is a pass over the inputs.
type Step string

// The steps, in their order.
const (
	Receiving Step = "Receiving"
	Surveying Step = "Surveying"
	Loading   Step = "Loading"
)

// Watcher is told when a step begins, and of how many bytes, or -1. What it returns
// is told of each read, by any goroutine. A survey may read fewer bytes, or more.
type Watcher func(step Step, bytes int64) (advance func(bytes int))

func (l *loader) open(ctx context.Context) error {
	for _, input := range l.Inputs {
		data, err := l.atRest(ctx, input.Data)
		if err == nil {
			data, err = l.unpackParquet(ctx, data)
		}
		if err != nil {
			return inFile(err, name{}, input.Name)
		}
		l.sources = append(l.sources, survey.Source{Name: input.Name, Data: data, Size: data.Size()})
	}
	return nil
}

func (l *loader) close() {
	for _, spool := range l.spools {
		spool.Close()
	}
}

// atRest returns bytes that can be read again, and at any place.
func (l *loader) atRest(ctx context.Context, data io.Reader) (*io.SectionReader, error) {
	if section, ok := data.(*io.SectionReader); ok {
		return section, nil
	}
	spool, err := l.Scratch.Spool(meteredStream{data, l.meter(ctx, Receiving, -1)})
	if err != nil {
		return nil, err
	}
	l.spools = append(l.spools, spool)
	return spool.SectionReader, nil
}

// unpackParquet decompresses a Parquet file, which is read from its end. Text
// stays as it is, and is decompressed as it is read.
func (l *loader) unpackParquet(ctx context.Context, data *io.SectionReader) (*io.SectionReader, error) {
	head := make([]byte, len(parquet.Magic))
	n, _ := data.ReadAt(head, 0) // The survey reports what cannot be read.
	packed := ingest.Options{Syntax: ingest.ParquetSyntax, Compression: ingest.CompressionOf(head[:n])}
	if packed.Compression == ingest.Uncompressed {
		return data, nil
	}
	unpacked, err := packed.Open(io.NewSectionReader(data, 0, data.Size()))
	if err != nil {
		return nil, err
	}
	peeker := bufio.NewReader(unpacked)
	if head, _ = peeker.Peek(len(head)); string(head) != parquet.Magic {
		return data, nil
	}
	return l.atRest(ctx, peeker)
}

// watched returns the sources for a step.
func (l *loader) watched(ctx context.Context, step Step) []survey.Source {
	var size int64
	for _, source := range l.sources {
		size += source.Size
	}
	m, sources := l.meter(ctx, step, size), slices.Clone(l.sources)
	for i := range sources {
		sources[i].Data = meteredFile{sources[i].Data, m}
	}
	return sources
}

// A meter passes on the outcome of a read, which it reports, and fails once the load is cancelled.
type meter func(n int, err error) (int, error)

func (l *loader) meter(ctx context.Context, step Step, size int64) meter {
	advance := func(int) {}
	if l.Watch != nil {
		advance = l.Watch(step, size)
	}
	return func(n int, err error) (int, error) {
		if advance(n); ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		return n, err
	}
}

type meteredStream struct {
	src   io.Reader
	meter meter
}

func (m meteredStream) Read(p []byte) (int, error) { return m.meter(m.src.Read(p)) }

type meteredFile struct {
	src   io.ReaderAt
	meter meter
}

func (m meteredFile) ReadAt(p []byte, at int64) (int, error) { return m.meter(m.src.ReadAt(p, at)) }
