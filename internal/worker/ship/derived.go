package ship

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/vector"
)

func (s *Sender) name(d *scan.Deriver) {
	name := d.Name()
	s.numbers(uint64(d.Source()))
	s.pending = append(s.pending, name[:]...)
}

// derivedFiles names a segment's derived columns. One that gets no file, as after an
// error, is left to the worker.
func (s *Sender) derivedFiles(t tableScans, part storage.Part) {
	for _, scanner := range t.scanners {
		for _, d := range scanner.Derivers {
			s.name(d)
			s.file(func() string {
				if !scanner.possible {
					return ""
				}
				if rows, _ := scanner.Sought(part); rows > 0 {
					if column, _ := part.Derived(d, rows); column != nil {
						return column.File()
					}
				}
				return ""
			})
		}
	}
}

// derivedBlocks writes a chunk's derived columns for some rows, or with nil for all.
func (s *Sender) derivedBlocks(t tableScans, part storage.Part, rows []uint32, count int) error {
	for _, scanner := range t.scanners {
		for _, d := range scanner.Derivers {
			s.name(d)
			column, err := part.Derived(d, count)
			switch {
			case err != nil:
			case column != nil:
				err = s.block(column, rows)
			default:
				err = s.deriveBlock(d, part, rows)
			}
			if err != nil {
				return err
			}
		}
	}
	return s.flush()
}

// deriveBlock is block for a derived column that a chunk does not keep.
func (s *Sender) deriveBlock(d *scan.Deriver, part storage.Part, rows []uint32) error {
	source, err := part.Column(d.Source())
	if err != nil {
		return err
	}
	documents := &source.Values
	if rows != nil {
		documents = s.gather(source, rows)
	}
	values, err := d.Derive(documents)
	if err != nil {
		return err
	}
	return s.block(cache.Encode(values), nil)
}

func (r *Receiver) readDerived(t *table) {
	in, p := &r.reader, &r.part
	for _, class := range t.derived {
		d := storage.LentDerived{Source: catalog.ColumnID(in.number()), Class: class}
		if copy(d.Name[:], in.take(uint64(len(d.Name)))); p.IsSegment {
			d.File = vector.Borrow(in.bytes())
		} else {
			d.Encoded = in.block()
		}
		p.Derived = append(p.Derived, d)
	}
}
