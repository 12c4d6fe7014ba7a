package postgres

import (
	"maps"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

// survey compares all tables with the publications, between two transactions, and starts
// to copy those that need it. With forget, it lets go of those that are not published.
func (r *run) survey(forget bool) error {
	shapes, at, err := r.watch.shapes(r.ctx, everyTable)
	if err != nil {
		return err
	}
	unlisted := maps.Clone(r.tables)
	var copies []*tableCopy
	for _, now := range shapes {
		delete(unlisted, now.name)
		c, err := r.review(now, at)
		if err != nil {
			return err
		} else if c != nil {
			copies = append(copies, c)
		}
	}
	for name, t := range unlisted {
		if forget {
			t.doubt = doubt{}
			delete(r.tables, name)
			delete(r.byOID, t.shape.OID)
			err = r.feed.Forget(t.id)
		} else if t.copy == nil && t.state != feed.Stale {
			err = r.set(t, drift(t.shape, nil), t.shape)
		}
		if err != nil {
			return err
		}
	}
	// This also lets go of the catalog, which a copy would hold for too long.
	if err := r.flush(); err != nil {
		return err
	}
	if r.copier == nil {
		if r.wanted = false; len(copies) > 0 || r.position.at == 0 {
			r.startCopier(copies)
		}
	}
	return nil
}

// review brings one published table up to date. It returns a copy to make, if one is due and can start.
func (r *run) review(now *shape, at lsn) (_ *tableCopy, err error) {
	t := r.tables[now.name]
	if t == nil {
		t, err = r.admit(now)
	} else if t.state == feed.Following {
		err = r.evolve(t, now, at)
	}
	if err != nil || t.state == feed.Following || t.state == feed.Stale || r.copier != nil {
		return nil, err
	}
	if t.state == feed.Wanted {
		t.reason = ""
	}
	// A copy with a reason is the feed's own idea, and must not bring a change that waits for a person.
	if v := drift(t.shape, now); t.reason != "" && v.state == feed.Stale {
		return nil, r.set(t, v, t.shape)
	} else if v := now.obstacle(); v != following {
		return nil, r.set(t, v, t.shape)
	}
	c, err := r.planCopy(t, now)
	if err != nil {
		return nil, r.refuse(t, err)
	}
	return c, r.set(t, verdict{feed.Copying, t.reason}, t.shape)
}

// admit creates a table for one that is newly published, or takes over the one of that name.
func (r *run) admit(s *shape) (*table, error) {
	if err := r.putEnums(s); err != nil {
		return nil, err
	}
	d, err := r.feed.Catalog()
	if err != nil {
		return nil, err
	}
	if schema := d.Schemas[s.Schema]; schema != nil && schema.Table(s.Name) != nil {
		return r.adopt(d, schema.Table(s.Name), s.name)
	}
	def, err := r.feed.Create(s.Schema, newTable(d, s))
	if err != nil {
		return nil, err
	}
	r.tellLosses(&shape{}, s)
	return r.track(def.ID, verdict{state: feed.Copying}, s)
}

// adopt leaves it to a person to say that a copy may replace rows which are there.
func (r *run) adopt(d *catalog.Database, def *catalog.Table, n name) (*table, error) {
	if !def.IsTable() {
		return nil, feed.Lasting(pgerr.New(pgerr.WrongObjectType, "table %s is published, but here that is a %s", n, def.Kind()))
	}
	for _, other := range d.Subscriptions {
		if other.Writes(def.ID) {
			return nil, feed.Lasting(pgerr.New(pgerr.ObjectInUse, "table %s is published, but subscription %s writes to it already", n, other.Name))
		}
	}
	v := verdict{state: feed.Copying}
	if empty, err := r.feed.IsEmpty(def.ID); err != nil {
		return nil, err
	} else if !empty {
		v = stale("it had rows before the subscription, which a copy would replace")
	}
	return r.track(def.ID, v, &shape{name: n})
}

func (r *run) track(id catalog.TableID, v verdict, s *shape) (*table, error) {
	t := &table{id: id}
	r.tables[s.name] = t
	if _, err := r.feed.Open(id, nil); err != nil {
		return nil, err
	}
	return t, r.set(t, v, s)
}
