package storage

import (
	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/types"
)

// Borrower is how a worker reaches the segments that brokers name. It is safe for
// concurrent use.
type Borrower struct {
	// A node has a store, and a subprocess the rest.
	store  *Store
	files  blob.Files
	mirror *cache.Mirror
}

// NewBorrower returns that of a subprocess, which changes no file. It maps the columns
// in its server's CacheDir, and decodes from files those that it does not find there.
func NewBorrower(files blob.Files, cacheDir string) *Borrower {
	return &Borrower{files: files, mirror: cache.NewMirror(cacheDir)}
}

// Borrower returns that of a node, which reads through the store's own cache.
func (s *Store) Borrower() *Borrower { return &Borrower{store: s} }

// Close gives up the mappings.
func (b *Borrower) Close() {
	if b.mirror != nil {
		b.mirror.Close()
	}
}

// LentPart is a part as a broker describes it.
type LentPart struct {
	Label
	Rows      int
	Deleted   *deletes.Vector
	IsSegment bool
	// StartsRun is false if the part continues the run of the one before.
	StartsRun bool
	InShare   bool
	// Columns are those that may be read.
	Columns []LentColumn
	// Absent and Orders are a segment's. See Part.AppendAbsent.
	Absent []catalog.ColumnID
	Orders []LentOrder
	// Derived are the derived columns that the broker has.
	Derived []LentDerived
}

// LentColumn is a column of a LentPart.
type LentColumn struct {
	*catalog.Column
	Lo, Hi types.Value
	// Encoded is a chunk's column, and File a segment's ColumnFile.
	Encoded []byte
	File    string
}

// LentDerived is a derived column of a LentPart, held as a LentColumn is.
type LentDerived struct {
	Source  catalog.ColumnID
	Name    DerivedName
	Class   types.Class
	Encoded []byte
	File    string
}

// LentOrder is a segment's OrderFile.
type LentOrder struct {
	Columns []catalog.ColumnID
	File    string
}

// Loan builds one snapshot after another from lent parts, in the same memory.
type Loan struct {
	borrower *Borrower
	snapshot Snapshot
	version  version
	// parts backs the runs. withheld has the ids of those outside the share.
	parts    []Part
	withheld map[uint64]bool
	// attached are the segments of which a node holds a reference, under pin.
	attached []*part
	pin      cache.Pin

	tables  spares[Table]
	views   spares[partView]
	columns spares[columnView]
	orders  spares[orderView]
	derived spares[derivedView]
}

// NewLoan returns an empty loan.
func (b *Borrower) NewLoan() *Loan {
	l := &Loan{borrower: b, withheld: map[uint64]bool{}}
	l.snapshot = Snapshot{version: &l.version, share: func(part uint64, _ bool) bool { return !l.withheld[part] }}
	return l
}

// AddTable starts a table, whose id is above those before it.
func (l *Loan) AddTable(def *catalog.Table) {
	t := l.tables.next()
	t.def, t.runs = def, t.runs[:0]
	l.version.tables = append(l.version.tables, t)
}

// AddPart adds a part to the last table. The memory of its delete vector, columns and
// names must last until End.
func (l *Loan) AddPart(lent *LentPart) (err error) {
	t := l.version.tables[len(l.version.tables)-1]
	if lent.Rows <= 0 || lent.Rows > deletes.MaxRows || len(t.runs) == 0 && !lent.StartsRun {
		return pgerr.New(pgerr.ProtocolViolation, "a part of table %q is invalid", t.def.Name)
	}
	p := Part{deleted: lent.Deleted}
	if lent.IsSegment && l.borrower.store != nil {
		p.part, err = l.attach(t.def, lent)
	} else {
		p.part, err = l.view(t.def, lent)
	}
	if err != nil {
		return err
	}
	if !lent.InShare {
		l.withheld[lent.ID] = true
	}
	if l.parts = append(l.parts, p); lent.StartsRun {
		t.runs = append(t.runs, Run{Sorted: len(t.def.SortKey) > 0})
	}
	run := &t.runs[len(t.runs)-1]
	run.Parts = l.parts[len(l.parts)-len(run.Parts)-1:]
	return nil
}

// Snapshot returns the tables so far, for scans alone. It lasts until End, and is
// not released.
func (l *Loan) Snapshot() *Snapshot { return &l.snapshot }

// End lets go of all parts, and leaves the loan empty.
func (l *Loan) End() {
	l.detach()
	l.columns.reset((*columnView).release)
	l.orders.reset((*orderView).release)
	l.derived.reset((*derivedView).release)
	l.views.reset((*partView).release)
	l.tables.reset(func(t *Table) { clear(t.runs) })
	clear(l.parts)
	clear(l.withheld)
	l.parts, l.version.tables = l.parts[:0], l.version.tables[:0]
}

// spares hands out objects that keep their place in memory, and serve again.
type spares[T any] struct {
	all  []*T
	used int
}

// maxSpares bounds what a large loan leaves behind.
const maxSpares = 256

func (s *spares[T]) next() *T {
	if s.used++; s.used > len(s.all) {
		s.all = append(s.all, new(T))
	}
	return s.all[s.used-1]
}

func (s *spares[T]) reset(release func(*T)) {
	for _, item := range s.all[:s.used] {
		release(item)
	}
	kept := min(len(s.all), maxSpares)
	clear(s.all[kept:])
	s.all, s.used = s.all[:kept], 0
}
