package catalog

import "strconv"

// lookup finds a finished Database's relations by other ways than their names.
type lookup struct {
	relations map[TableID]*Table
	sequences map[TableID][]*Table
	referrers map[TableID][]Referrer
	counters  map[uint64]bool
}

// indexed must not be called on a description that is still being edited.
func (d *Database) indexed() *lookup {
	if l := d.lookup.Load(); l != nil {
		return l
	}
	l := &lookup{
		relations: map[TableID]*Table{}, sequences: map[TableID][]*Table{},
		referrers: map[TableID][]Referrer{}, counters: map[uint64]bool{},
	}
	for _, t := range d.Relations() {
		if l.relations[t.ID] = t; t.Sequence != nil {
			l.sequences[t.Sequence.OwnerTable] = append(l.sequences[t.Sequence.OwnerTable], t)
			l.counters[t.Sequence.Counter] = true
		}
		for i := range t.ForeignKeys {
			k := &t.ForeignKeys[i]
			l.referrers[k.Table] = append(l.referrers[k.Table], Referrer{Child: t, ForeignKey: k})
		}
	}
	delete(l.sequences, 0)
	d.lookup.Store(l)
	return l
}

// Table returns the relation with an id, or nil.
func (d *Database) Table(id TableID) *Table { return d.indexed().relations[id] }

// TableByOID returns the relation whose oid some text has in digits, or nil.
func (d *Database) TableByOID(digits string) *Table {
	oid, err := strconv.ParseUint(digits, 10, 32)
	if err != nil {
		return nil
	}
	return d.Table(TableID(oid - FirstOID))
}
