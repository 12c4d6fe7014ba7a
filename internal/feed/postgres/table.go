package postgres

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

// table is a table of Terrace's that follows one of the source's.
type table struct {
	id catalog.TableID
	verdict
	// shape is the one that the table was made to fit, and never changes in place. Of a
	// table that was there before, it is only the name until the first copy.
	shape *shape
	// checked is a place such that the shape reflects all that commits before it.
	checked lsn
	// doubt is zero unless it is following, and truncater is the latest transaction seen to truncate it.
	doubt     doubt
	truncater uint32
	// copy is set while a copier has the table.
	copy *tableCopy
	// target is nil until a change needs it.
	target *target
	// toldOfVersions says that the run has given its notice of a version column.
	toldOfVersions bool
}

// note is what is stored with a table's state.
type note struct {
	shape
	Doubt doubt `json:"doubt,omitzero"`
}

// loadTables reads the stored states.
func (r *run) loadTables() error {
	r.tables, r.byOID = map[name]*table{}, map[uint32]*table{}
	states, err := r.feed.States()
	if err != nil {
		return err
	}
	for id, stored := range states {
		var n note
		if err := json.Unmarshal([]byte(stored.Note), &n); err != nil {
			return feed.Lasting(pgerr.Internal("the stored state of a table is malformed: %w", err))
		}
		t := &table{id: id, verdict: verdict{stored.State, stored.Detail}, shape: &n.shape}
		if r.tables[t.shape.name] = t; t.state == feed.Following {
			r.byOID[t.shape.OID], t.doubt, r.doubted = t, n.Doubt, append(r.doubted, t)
		}
	}
	return nil
}

// set stores a table's state and shape.
func (r *run) set(t *table, v verdict, s *shape) error {
	if v != t.verdict && v.reason != "" {
		outcome := map[feed.State]string{feed.Stale: "is stale", feed.Copying: "will be copied again"}[v.state]
		r.feed.Notice(pgerr.New(pgerr.SuccessfulCompletion, "table %s %s: %s", s.name, outcome, v.reason))
	}
	if v != following && r.byOID[s.OID] == t {
		delete(r.byOID, s.OID)
	}
	if v != following {
		t.doubt = doubt{}
	}
	t.verdict, t.shape, t.target = v, s, nil
	r.wanted = r.wanted || v.state == feed.Copying
	text, err := json.Marshal(note{*s, t.doubt})
	if err != nil {
		return err
	}
	return r.feed.SetState(t.id, feed.TableState{State: v.state, Detail: v.reason, Note: string(text)})
}

// refuse makes a table stale if an error with it lasts, so that the others go on.
func (r *run) refuse(t *table, err error) error {
	if !feed.IsLasting(err) {
		return err
	}
	return r.set(t, stale("%s", pgerr.From(err).Message), t.shape)
}

// alter changes the catalog, unless change returns it as it is. The errors of change last.
func (r *run) alter(change func(*catalog.Database) (*catalog.Database, error)) error {
	d, err := r.feed.Catalog()
	if err != nil {
		return err
	}
	if next, err := change(d); err != nil || next == d {
		return feed.Lasting(err)
	}
	// A new label changes every table with that enum.
	for _, t := range r.tables {
		t.target = nil
	}
	return r.feed.Alter(change)
}

func (r *run) putEnums(s *shape) error {
	return r.alter(func(d *catalog.Database) (*catalog.Database, error) {
		return withEnums(d, s, r.feed.Subscription().Owner)
	})
}

// inspect compares one table that is following with the source's catalog.
func (r *run) inspect(t *table) error {
	shapes, at, err := r.watch.shapes(r.ctx, t.shape.OID)
	if err != nil {
		return err
	}
	return r.evolve(t, append(shapes, nil)[0], at)
}

// evolve takes a table that is following to the shape that it has at a place, or stops it.
func (r *run) evolve(t *table, now *shape, at lsn) error {
	was := t.shape
	if t.checked = at; reflect.DeepEqual(was, now) {
		return nil
	}
	if v := drift(was, now); v != following {
		return r.set(t, v, was)
	}
	if v, err := r.judgeFile(t, now); err != nil {
		return err
	} else if v != following {
		return r.set(t, v, was)
	}
	if err := r.putEnums(now); err != nil {
		return r.refuse(t, err)
	}
	if err := r.alter(func(d *catalog.Database) (*catalog.Database, error) { return extended(d, t.id, was, now) }); err != nil {
		return r.refuse(t, err)
	}
	r.tellLosses(was, now)
	return r.set(t, following, now)
}

// tellLosses gives the notices of a new shape that an earlier one did not call for.
func (r *run) tellLosses(was, now *shape) {
	told := losses(was)
	for _, notice := range losses(now) {
		if !slices.ContainsFunc(told, func(old *pgerr.Error) bool { return old.Message == notice.Message }) {
			r.feed.Notice(notice)
		}
	}
}
