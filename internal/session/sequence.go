package session

import (
	"cmp"
	"sync"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/storage"
)

// drawn holds the value that a session last had from each sequence. No rollback
// undoes it, and any of a statement's goroutines may use it.
type drawn struct {
	mu     sync.Mutex
	values map[catalog.TableID]int64
	// latest is the sequence of the last nextval.
	latest catalog.TableID
}

func (d *drawn) note(id catalog.TableID, value int64, latest bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.values == nil {
		d.values = map[catalog.TableID]int64{}
	}
	if d.values[id] = value; latest {
		d.latest = id
	}
}

// value returns that of a sequence, or for zero of the latest, and which that is.
func (d *drawn) value(id catalog.TableID) (_ catalog.TableID, value int64, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	id = cmp.Or(id, d.latest)
	value, ok = d.values[id]
	return id, value, ok
}

func (d *drawn) discard() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.values, d.latest = nil, 0
}

func (d *drawn) encode() (list []*peer.Drawn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, value := range d.values {
		list = append(list, &peer.Drawn{Sequence: uint32(id), Value: value, Latest: id == d.latest})
	}
	return list
}

func (d *drawn) adopt(list []*peer.Drawn) {
	for _, sent := range list {
		d.note(catalog.TableID(sent.Sequence), sent.Value, sent.Latest)
	}
}

// catalog returns the newest one that the statement has.
func (e *execution) catalog() *catalog.Database { return cmp.Or(e.newer, e.snapshot).Catalog() }

// sequenceNamed finds one. Unless enough is zero, the role needs one of those privileges.
func (e *execution) sequenceNamed(name string, enough catalog.Privilege) (table *catalog.Table, err error) {
	// An oid is what nearly every call has, and needs no binder.
	if table = e.catalog().TableByOID(name); table == nil {
		if table, err = e.binder(&Statement{}, e.catalog()).RelationNamed(name); err != nil {
			return nil, err
		}
	}
	switch schema := e.catalog().Schema(table.Schema); {
	case table.Sequence == nil:
		return nil, pgerr.New(pgerr.WrongObjectType, `cannot open relation "%s"`, table.Name).
			WithDetail("This operation is not supported for %ss.", table.Kind())
	case enough == 0:
		return table, nil
	case schema.Temporary && schema.Name != e.temporary:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot access temporary tables of other sessions")
	}
	return table, checkCanAny(e.standing.roles.Current, table, enough)
}

// counting is sequenceNamed for a function that moves the sequence.
func (e *execution) counting(function, name string, enough catalog.Privilege) (storage.Sequence, error) {
	table, err := e.sequenceNamed(name, enough)
	if err != nil {
		return storage.Sequence{}, err
	}
	if e.settings.ReadOnly() && !e.catalog().Schema(table.Schema).Temporary {
		return storage.Sequence{}, pgerr.New(pgerr.ReadOnlySQLTransaction, "cannot execute %s() in a read-only transaction", function)
	}
	var own *catalog.Database
	if e.altered || e.newer != nil {
		own = e.catalog()
	}
	return e.session.data.Sequence(own, table.ID)
}

// NextValues implements function.Sequences.
func (e *execution) NextValues(name string, values []int64, identity bool) error {
	enough := catalog.Usage | catalog.Update
	if identity {
		enough = 0
	}
	sequence, err := e.counting("nextval", name, enough)
	if err == nil {
		err = sequence.Next(values)
	}
	if err == nil {
		e.session.drawn.note(sequence.Table.ID, values[len(values)-1], true)
	}
	return err
}

// SetValue implements function.Sequences.
func (e *execution) SetValue(name string, value int64, called bool) error {
	sequence, err := e.counting("setval", name, catalog.Update)
	if err == nil {
		err = sequence.Set(catalog.Position{Last: value, Called: called})
	}
	if err == nil && called {
		e.session.drawn.note(sequence.Table.ID, value, false)
	}
	return err
}

// CurrentValue implements function.Sequences.
func (e *execution) CurrentValue(name string) (int64, error) {
	table, err := e.sequenceNamed(name, catalog.Usage|catalog.Select)
	if err != nil {
		return 0, err
	}
	if _, value, ok := e.session.drawn.value(table.ID); ok {
		return value, nil
	}
	return 0, pgerr.New(pgerr.ObjectNotInPrerequisiteState, `currval of sequence "%s" is not yet defined in this session`, table.Name)
}

// LastValue implements function.Sequences.
func (e *execution) LastValue() (int64, error) {
	id, value, ok := e.session.drawn.value(0)
	if table := e.catalog().Table(id); ok && table != nil {
		return value, checkCanAny(e.standing.roles.Current, table, catalog.Usage|catalog.Select)
	}
	return 0, pgerr.New(pgerr.ObjectNotInPrerequisiteState, "lastval is not yet defined in this session")
}

// Position implements function.Sequences.
func (e *execution) Position(name string) (last int64, called bool, err error) {
	table, err := e.sequenceNamed(name, 0)
	if err != nil {
		return 0, false, err
	}
	at := e.snapshot.Position(table)
	return at.Last, at.Called, nil
}

// SerialSequence implements function.Sequences.
func (e *execution) SerialSequence(table, column string) (string, error) {
	return e.binder(&Statement{}, e.catalog()).SerialSequence(table, column)
}
