package flow

import "github.com/terrace/terrace/internal/vector"

// Morsels returns a stream of one pipeline as a source with the same morsels, for an
// operator that must know where each ends. The stream has no serial stage.
func (s *Stream) Morsels() Source { return nested{s.pipelines[0]} }

// IsParallel reports whether the stream suits Morsels.
func (s *Stream) IsParallel() bool { return len(s.pipelines) == 1 && !s.pipelines[0].serial }

type nested struct{ *pipeline }

// Open implements Source.
func (n nested) Open() (Work, error) {
	err := n.open()
	return n.work, err
}

// NewReader implements Source.
func (n nested) NewReader() Reader { return n.newLane() }

// Seek implements Reader.
func (l *lane) Seek(morsel int) error {
	l.reading, l.pending = true, l.pending[:0]
	return l.reader.Seek(morsel)
}

// Next implements Reader.
func (l *lane) Next() (*vector.Batch, error) {
	if !l.reading && len(l.pending) == 0 {
		return nil, nil
	}
	batch, err := l.advance()
	if batch == nil && err == nil {
		return Nothing, nil
	}
	return batch, err
}

// Whole returns any stream as a source of one morsel. Whatever reads that is Pulling.
func (s *Stream) Whole(site *Site) Source { return whole{NewCursor(site, s)} }

type whole struct{ *Cursor }

// Open implements Source.
func (whole) Open() (Work, error) { return Work{Morsels: 1}, nil }

// NewReader implements Source.
func (w whole) NewReader() Reader { return w }

// Seek implements Reader.
func (w whole) Seek(int) error {
	w.Rewind()
	return nil
}
