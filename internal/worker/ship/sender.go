package ship

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/plan/wire"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// PieceBytes is the most of a shipment that one message carries.
const PieceBytes = 1 << 20

const (
	// A stream forgets the delete vectors that maxAge shipments have not named. It
	// keeps no more than maxRemembered, unless a single shipment names them.
	maxAge        = 1024
	maxRemembered = 256
)

// Sender is the broker's end of a stream to a worker.
type Sender struct {
	sharesCache bool
	// shipments counts those since the last reset.
	shipments uint64
	// remembered has the delete vectors that the worker has, by segment.
	remembered map[uint64]remembered

	// pending is what has not been emitted. It starts at a multiple of PieceBytes.
	pending []byte
	emitted int64
	emit    func(piece []byte) error

	value    []byte
	absent   []catalog.ColumnID
	gathered vector.Vector
}

type remembered struct {
	deleted  *deletes.Vector
	shipment uint64
}

// NewSender returns the sender of a new stream. A worker that shares the broker's
// column cache has it filled for it.
func NewSender(sharesCache bool) *Sender {
	return &Sender{sharesCache: sharesCache, remembered: map[uint64]remembered{}}
}

// Reset makes the next shipment rely on none before it. Call it if one may not have
// been opened.
func (s *Sender) Reset() {
	s.shipments = 0
	clear(s.remembered)
}

func (s *Sender) numbers(numbers ...uint64) { s.pending = appendNumbers(s.pending, numbers...) }

func (s *Sender) begin(emit func(piece []byte) error) {
	s.pending, s.emitted, s.emit = s.pending[:0], 0, emit
	s.numbers(formatVersion, s.shipments)
	var forgotten []uint64
	for age := uint64(maxAge); age > 0 && (len(s.remembered) > maxRemembered || age == maxAge && s.shipments%maxAge == 0); age /= 2 {
		for id, r := range s.remembered {
			if s.shipments-r.shipment >= age {
				delete(s.remembered, id)
				forgotten = append(forgotten, id)
			}
		}
	}
	s.numbers(uint64(len(forgotten)))
	s.numbers(forgotten...)
	s.shipments++
}

// flush emits all but the last piece.
func (s *Sender) flush() error {
	if len(s.pending) <= PieceBytes {
		return nil
	}
	rest := s.pending
	for ; len(rest) > PieceBytes; rest = rest[PieceBytes:] {
		if err := s.emit(rest[:PieceBytes]); err != nil {
			return err
		}
		s.emitted += PieceBytes
	}
	s.pending = append(s.pending[:0], rest...)
	return nil
}

// end returns the last piece, and keeps no large buffer.
func (s *Sender) end() (last []byte) {
	last, s.emit = s.pending, nil
	if cap(last) > PieceBytes {
		s.pending, s.gathered = nil, vector.Vector{}
	}
	s.gathered.Reset()
	return last
}

func (s *Sender) table(t *table) {
	s.numbers(uint64(t.def.ID), uint64(len(t.columns)))
	for _, c := range t.columns {
		s.numbers(uint64(c.ID))
	}
}

func (s *Sender) segment(t tableScans, part storage.Part, flags uint64) error {
	label := part.Label()
	s.absent = part.AppendAbsent(s.absent[:0])
	s.numbers(flags|isSegment, label.ID, uint64(part.Rows()), label.Database, label.Epoch, label.Bytes, label.Fields, uint64(len(s.absent)))
	for _, id := range s.absent {
		s.numbers(uint64(id))
	}
	s.deletes(part.Deletes(), s.remembered[label.ID].deleted)
	if part.HasDeletes() {
		s.remembered[label.ID] = remembered{part.Deletes(), s.shipments}
	} else {
		delete(s.remembered, label.ID)
	}
	for _, c := range t.columns {
		s.bounds(part, c.ID)
		s.file(func() string { return part.ColumnFile(c.ID) })
	}
	for _, index := range t.indexes {
		s.file(func() string { return part.OrderFile(index) })
	}
	s.derivedFiles(t, part)
	return s.flush()
}

func (s *Sender) file(fill func() string) {
	var name string
	if s.sharesCache {
		name = fill()
	}
	s.pending = protowire.AppendString(s.pending, name)
}

// chunk writes some live rows of a chunk, or with nil all rows and their deletes.
func (s *Sender) chunk(t tableScans, part storage.Part, flags uint64, rows []uint32) error {
	count, deleted := len(rows), (*deletes.Vector)(nil)
	if rows == nil {
		count, deleted = part.Rows(), part.Deletes()
	}
	s.numbers(flags|isChunk, part.Label().ID, uint64(count))
	s.deletes(deleted, nil)
	for _, c := range t.chunkColumns {
		column, err := part.Column(c.ID)
		if err != nil {
			return err
		}
		s.bounds(part, c.ID)
		if err := s.block(column, rows); err != nil {
			return err
		}
	}
	return s.derivedBlocks(t, part, rows, count)
}

// block writes some rows of a column, or with nil all.
func (s *Sender) block(column *cache.Column, rows []uint32) error {
	s.pending = appendBlock(s.pending, func(dst []byte) []byte {
		if rows == nil {
			return append(dst, column.Bytes()...)
		}
		return cache.Append(dst, s.gather(column, rows))
	})
	return s.flush()
}

func (s *Sender) gather(column *cache.Column, rows []uint32) *vector.Vector {
	s.gathered.Init(column.Values.Class(), nil)
	s.gathered.Gather(&column.Values, rows)
	return &s.gathered
}

func (s *Sender) deletes(deleted, known *deletes.Vector) {
	for place, word := range deleted.Changes(known) {
		s.numbers(uint64(1 + place))
		s.pending = binary.LittleEndian.AppendUint64(s.pending, word)
	}
	s.numbers(0, uint64(deleted.Len()))
}

func (s *Sender) bounds(part storage.Part, id catalog.ColumnID) {
	lo, hi, _ := part.Bounds(id)
	for _, value := range [...]types.Value{lo, hi} {
		s.value = wire.AppendValue(s.value[:0], value)
		s.pending = protowire.AppendBytes(s.pending, s.value)
	}
}
