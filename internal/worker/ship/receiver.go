package ship

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan/wire"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Receiver is the worker's end of a stream from a broker.
type Receiver struct {
	loan *storage.Loan
	// shipments counts those that were opened since the sender's last reset.
	shipments uint64
	// remembered has the delete vectors of segments, as the sender believes.
	remembered map[uint64]*deletes.Copy

	pieces memory.Buffer[byte]
	reader reader
	part   storage.LentPart
}

// NewReceiver returns the receiver of a new stream.
func NewReceiver(borrower *storage.Borrower) *Receiver {
	return &Receiver{loan: borrower.NewLoan(), remembered: map[uint64]*deletes.Copy{}}
}

// Add copies the next piece of a shipment into an arena, the same for each.
func (r *Receiver) Add(arena *memory.Arena, piece []byte) (err error) {
	defer pgerr.Recover(&err)
	size := len(r.pieces.Items())
	copy(r.pieces.Resize(arena, size+len(piece))[size:], piece)
	return nil
}

// Open returns the snapshot in a complete shipment, for the scans that it was packed
// for. That lasts until Close, and is not released. After an error the sender must
// be reset.
func (r *Receiver) Open(scans *Scans) (*storage.Snapshot, error) {
	r.reader = reader{data: r.pieces.Items()}
	in := &r.reader
	r.readHeader()
	for _, t := range scans.tables {
		r.readTable(t)
	}
	if !in.require(in.at == len(in.data), "they are for other scans") {
		r.shipments = 0
		return nil, in.err
	}
	r.shipments++
	return r.loan.Snapshot(), nil
}

// Close ends the use of a shipment, opened or not, before its arena is released.
func (r *Receiver) Close() {
	r.loan.End()
	r.pieces.Free()
}

func (r *Receiver) readHeader() {
	in := &r.reader
	in.version()
	number := in.number()
	if number == 0 {
		r.shipments = 0
		clear(r.remembered)
	}
	in.require(number == r.shipments, "a shipment is missing")
	for n := in.count(); n > 0 && in.err == nil; n-- {
		delete(r.remembered, in.number())
	}
}

func (r *Receiver) readTable(t *table) {
	in := &r.reader
	in.require(in.number() == uint64(t.def.ID) && in.count() == len(t.columns), "they are for other scans")
	for _, c := range t.columns {
		in.require(in.number() == uint64(c.ID), "they are for other scans")
	}
	r.loan.AddTable(t.def)
	for flags := in.number(); flags != 0; flags = in.number() {
		if r.readPart(t, flags); in.err == nil {
			in.fail(r.loan.AddPart(&r.part))
		}
	}
}

func (r *Receiver) readPart(t *table, flags uint64) {
	in, p := &r.reader, &r.part
	*p = storage.LentPart{
		IsSegment: flags&isSegment != 0, StartsRun: flags&startsRun != 0, InShare: flags&inShare != 0,
		Label: storage.Label{ID: in.number()}, Rows: in.count(),
		Columns: p.Columns[:0], Absent: p.Absent[:0], Orders: p.Orders[:0], Derived: p.Derived[:0],
	}
	defer r.readDerived(t)
	if p.IsSegment {
		r.readSegment(t)
		return
	}
	p.Deleted = r.readDeletes(nil).Vector()
	for _, c := range t.chunkColumns {
		p.Columns = append(p.Columns, storage.LentColumn{Column: c, Lo: r.readBound(c), Hi: r.readBound(c), Encoded: in.block()})
	}
}

func (r *Receiver) readSegment(t *table) {
	in, p := &r.reader, &r.part
	p.Database, p.Epoch, p.Bytes, p.Fields = in.number(), in.number(), in.number(), in.number()
	for n := in.count(); n > 0 && in.err == nil; n-- {
		p.Absent = append(p.Absent, catalog.ColumnID(in.number()))
	}
	deleted := r.readDeletes(r.remembered[p.ID])
	if p.Deleted = deleted.Vector(); p.Deleted != nil {
		r.remembered[p.ID] = deleted
	} else {
		delete(r.remembered, p.ID)
	}
	for _, c := range t.columns {
		p.Columns = append(p.Columns, storage.LentColumn{Column: c, Lo: r.readBound(c), Hi: r.readBound(c), File: vector.Borrow(in.bytes())})
	}
	for _, index := range t.indexes {
		p.Orders = append(p.Orders, storage.LentOrder{Columns: index, File: vector.Borrow(in.bytes())})
	}
}

// readDeletes changes a copy, which it makes if that is nil and there is a need.
func (r *Receiver) readDeletes(deleted *deletes.Copy) *deletes.Copy {
	in := &r.reader
	for next := in.count(); next > 0 && in.require(next <= deletes.MaxWords, "a deleted row is out of range"); next = in.count() {
		if deleted == nil {
			deleted = new(deletes.Copy)
		}
		deleted.Set(next-1, in.word())
	}
	in.require(in.count() == deleted.Vector().Len(), "a delete vector has the wrong version")
	return deleted
}

func (r *Receiver) readBound(c *catalog.Column) types.Value {
	in := &r.reader
	value, err := wire.ReadValue(in.bytes())
	in.fail(err)
	in.require(value.IsNull() || value.Class() == c.Type.Class(), "a bound has the wrong type")
	return value
}
