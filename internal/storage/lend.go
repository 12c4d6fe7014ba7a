package storage

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/deletes"
)

// A snapshot's parts are lent to a worker, which reads them while the broker keeps
// the snapshot pinned. This file is the broker's side of that.

// Share tells whether a worker reads a part in the scans that several divide. A
// segment has the same id on every node. The nil Share has all parts.
type Share func(part uint64, isChunk bool) bool

// Has reports whether a part is in the share.
func (share Share) Has(p Part) bool { return share == nil || share(p.id, p.file == nil) }

// Divided returns a view of s with a share. It lasts as s does, and is not released.
func (s *Snapshot) Divided(share Share) *Snapshot { return &Snapshot{version: s.version, share: share} }

// Share returns the parts that a divided scan reads.
func (s *Snapshot) Share() Share { return s.share }

// Label names a part to another process. That of a chunk has only an ID.
type Label struct {
	ID, Database, Epoch uint64
	// Bytes and Fields describe the segment's file.
	Bytes, Fields uint64
}

// Label returns the part's.
func (p Part) Label() Label {
	if f := p.file; f != nil {
		return Label{ID: p.id, Database: f.db.id, Epoch: f.epoch, Bytes: uint64(f.bytes), Fields: f.fields}
	}
	return Label{ID: p.id}
}

// Deletes returns the part's delete vector.
func (p Part) Deletes() *deletes.Vector { return p.deleted }

// AppendAbsent appends the columns that were added after the rows were written.
func (p Part) AppendAbsent(ids []catalog.ColumnID) []catalog.ColumnID {
	for _, c := range p.columns {
		if c.generate != nil {
			ids = append(ids, c.id)
		}
	}
	return ids
}

// ColumnFile puts a segment's column in the cache, and returns the name of its file.
// That is empty if there is no room, or on an error, which is left to a reader.
func (p Part) ColumnFile(id catalog.ColumnID) string {
	if c, err := p.Column(id); err == nil {
		return c.File()
	}
	return ""
}

// OrderFile is ColumnFile for the result of Order.
func (p Part) OrderFile(columns []catalog.ColumnID) string {
	if _, err := p.Order(columns); err != nil || isPrefix(columns, p.def.SortKey) {
		return ""
	}
	if c, err := p.orderings.find(columns).get(); err == nil {
		return c.File()
	}
	return ""
}
