package storage

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
)

// attach makes a lent segment one of the node's own for the length of the loan, so
// that it shares its cached columns with all others who read it there.
func (l *Loan) attach(def *catalog.Table, lent *LentPart) (*part, error) {
	store := l.borrower.store
	db, err := store.Database(lent.Database)
	if err != nil {
		return nil, err
	}
	var stored []*column
	for _, described := range def.Columns {
		if !slices.Contains(lent.Absent, described.ID) {
			stored = append(stored, &column{id: described.ID})
		}
	}
	file := &segmentFile{epoch: lent.Epoch, bytes: int64(lent.Bytes), fields: lent.Fields}
	p := newPart(def, &body{id: lent.ID, rows: lent.Rows, file: file}, stored)
	for _, read := range lent.Columns {
		c := p.column(read.ID)
		c.lo, c.hi = read.Lo, read.Hi
	}
	db.attach(p)
	if len(l.attached) == 0 {
		l.pin = store.cache.Pin()
	}
	l.attached = append(l.attached, p)
	return p, nil
}

func (l *Loan) detach() {
	if len(l.attached) > 0 {
		l.pin.Release()
		releaseSegments(l.attached)
		l.attached = nil
	}
}
