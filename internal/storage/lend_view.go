package storage

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/vector"
)

// A partView is a part whose columns lie in another's memory: in a message, or in
// the cache of a subprocess's server.
type partView struct {
	part     part
	body     body
	borrower *Borrower
	label    Label
	orders   []*ordering
	derived  []*derivedView
}

// view allocates nothing once the loan has spares.
func (l *Loan) view(def *catalog.Table, lent *LentPart) (*part, error) {
	v := l.views.next()
	v.borrower, v.label, v.body.id, v.body.rows = l.borrower, lent.Label, lent.ID, lent.Rows
	v.body.lent = v
	p := &v.part
	p.body, p.def, p.size.rows = &v.body, def, lent.Rows
	for i := range lent.Columns {
		c := l.columns.next()
		if err := c.show(v, lent, &lent.Columns[i]); err != nil {
			return nil, err
		}
		p.columns = append(p.columns, &c.column)
	}
	for _, order := range lent.Orders {
		o := l.orders.next()
		if o.part, o.columns, o.file.name = v, order.Columns, order.File; o.get == nil {
			o.get = o.load
		}
		v.orders = append(v.orders, &o.ordering)
	}
	for i := range lent.Derived {
		d := l.derived.next()
		if err := d.show(lent, &lent.Derived[i]); err != nil {
			return nil, err
		}
		v.derived = append(v.derived, d)
	}
	p.orderings.all.Store(&v.orders)
	return p, nil
}

func (v *partView) release() {
	v.part.columns, v.orders, v.derived = v.part.columns[:0], v.orders[:0], v.derived[:0]
}

// derivedColumn returns nil if the broker lent none, or if the cache has lost its file.
func (v *partView) derivedColumn(by Deriver) *cache.Column {
	for _, d := range v.derived {
		if d.name == by.Name() && d.source == by.Source() {
			return cmp.Or(d.values, d.file.get(v.borrower.mirror))
		}
	}
	return nil
}

type columnView struct {
	column
	viewer cache.Viewer

	part      *partView
	described *catalog.Column
	isAbsent  bool
	file      mirrored
	// loader is load, bound once.
	loader func() (*cache.Column, error)
}

func (c *columnView) show(v *partView, p *LentPart, lent *LentColumn) (err error) {
	c.id, c.lo, c.hi = lent.ID, lent.Lo, lent.Hi
	if p.IsSegment {
		if c.loader == nil {
			c.loader = c.load
		}
		c.part, c.described, c.isAbsent = v, lent.Column, slices.Contains(p.Absent, lent.ID)
		c.generate, c.file.name = c.loader, lent.File
		return nil
	}
	c.generate = nil
	if c.values, err = c.viewer.View(lent.Encoded); err != nil {
		return err
	}
	if values := &c.values.Values; values.Len() != p.Rows || values.Class() != lent.Type.Class() {
		return pgerr.New(pgerr.ProtocolViolation, "column %q of a chunk has the wrong size or type", lent.Name)
	}
	return nil
}

func (c *columnView) load() (*cache.Column, error) {
	v, described := c.part, c.described
	if column := c.file.get(v.borrower.mirror); column != nil {
		return column, nil
	}
	return v.borrower.mirror.Decode(fmt.Sprintf("%v column %d %#v", v.label, c.id, described.Missing), func() (*vector.Vector, error) {
		if !c.isAbsent {
			return readColumn(v.borrower.files, segmentName(v.label.Database, v.label.Epoch, v.label.ID), v.body.rows, c.id, described.Type)
		}
		values := vector.New(described.Type.Class(), nil)
		values.Fill(described.Missing, v.body.rows)
		return values, nil
	})
}

func (c *columnView) release() { c.file.release() }

type orderView struct {
	ordering
	part *partView
	file mirrored
}

func (o *orderView) load() (*cache.Column, error) {
	v := o.part
	if column := o.file.get(v.borrower.mirror); column != nil {
		return column, nil
	}
	return v.borrower.mirror.Decode(fmt.Sprint(v.label, "order", o.columns), func() (*vector.Vector, error) { return v.part.sort(o.columns) })
}

func (o *orderView) release() { o.file.release() }

type derivedView struct {
	source catalog.ColumnID
	name   DerivedName
	viewer cache.Viewer
	values *cache.Column
	file   mirrored
}

func (d *derivedView) show(p *LentPart, lent *LentDerived) (err error) {
	if d.source, d.name, d.file.name, d.values = lent.Source, lent.Name, lent.File, nil; p.IsSegment {
		return nil
	}
	if d.values, err = d.viewer.View(lent.Encoded); err != nil {
		return err
	}
	if values := &d.values.Values; values.Len() != p.Rows || values.Class() != lent.Class {
		return pgerr.New(pgerr.ProtocolViolation, "a derived column of a chunk has the wrong size or type")
	}
	return nil
}

func (d *derivedView) release() { d.file.release() }

// mirrored is a file of the server's cache, held from its first use until release.
type mirrored struct {
	name   string
	mapped atomic.Pointer[cache.Mapped]
}

// get returns nil if the cache lacks the file.
func (f *mirrored) get(mirror *cache.Mirror) *cache.Column {
	if f.mapped.Load() == nil && f.name != "" {
		if mapped := mirror.Map(f.name); mapped != nil && !f.mapped.CompareAndSwap(nil, mapped) {
			mapped.Release()
		}
	}
	if mapped := f.mapped.Load(); mapped != nil {
		return mapped.Column
	}
	return nil
}

func (f *mirrored) release() {
	if mapped := f.mapped.Swap(nil); mapped != nil {
		mapped.Release()
	}
}
