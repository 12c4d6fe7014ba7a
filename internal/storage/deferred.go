package storage

import (
	"context"
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
)

// A transaction keeps this many deferred keys, and beyond that checks whole tables.
// Each entry weighs as much as some keys.
const (
	maxDeferredKeys = 1 << 20
	entryKeys       = 64
)

// deferral is what a transaction has put off until its commit.
type deferral struct {
	// suspects with no keys stand for all of their child's. Weight measures the others.
	suspects []Suspects
	weight   int
	// timings says which foreign keys are deferred, and with the zero Object, whether
	// the others are. It never changes in place.
	timings map[catalog.Object]bool
}

func objectOf(r catalog.Referrer) catalog.Object {
	return catalog.Object{Table: r.Child.ID, ForeignKey: r.Name}
}

func (d *deferral) defers(r catalog.Referrer) bool {
	for _, o := range [...]catalog.Object{objectOf(r), {}} {
		if deferred, ok := d.timings[o]; ok {
			return deferred && r.Deferrable
		}
	}
	return r.Deferred
}

// postpone copies some rows of the suspects.
func (d *deferral) postpone(s Suspects, rows []uint32) {
	var some vector.Vector
	s.Keys = slices.Clone(s.Keys)
	for i, v := range s.Keys {
		some.Init(v.Class(), nil)
		some.Gather(v, rows)
		s.Keys[i] = vector.New(v.Class(), nil)
		s.Keys[i].Append(&some)
	}
	d.suspects = append(d.suspects, s)
	if d.weight += entryKeys + len(rows); d.weight > maxDeferredKeys {
		d.condense()
	}
}

// condense forgets the keys, but for those of a table whose older rows are not to be checked.
func (d *deferral) condense() {
	var kept []Suspects
	whole := map[catalog.Object]int{}
	for _, s := range d.suspects {
		switch i, seen := whole[objectOf(s.Referrer)]; {
		case s.NotValid:
			kept = append(kept, s)
		case seen:
			kept[i].Hidden = kept[i].Hidden || s.Hidden || s.Removed
		default:
			whole[objectOf(s.Referrer)], kept = len(kept), append(kept, Suspects{Referrer: s.Referrer, Hidden: s.Hidden || s.Removed})
		}
	}
	d.suspects, d.weight = kept, 0
}

// SetDeferred says when some foreign keys are checked, or with nil, all that can
// be deferred. It makes the checks that are then due.
func (txn *Txn) SetDeferred(ctx context.Context, keys []catalog.Object, deferred bool) error {
	timings := map[catalog.Object]bool{}
	if keys == nil {
		keys = []catalog.Object{{}}
	} else {
		maps.Copy(timings, txn.timings)
	}
	for _, o := range keys {
		timings[o] = deferred
	}
	txn.timings = timings
	return txn.checkDeferred(ctx, func(r catalog.Referrer) bool { return !txn.defers(r) })
}

// checkDeferred makes the checks that are due, and forgets them.
func (txn *Txn) checkDeferred(ctx context.Context, due func(catalog.Referrer) bool) error {
	var kept []Suspects
	for _, s := range txn.suspects {
		if !due(s.Referrer) {
			kept = append(kept, s)
		} else if err := txn.checkAgain(ctx, s); err != nil {
			return err
		}
	}
	txn.suspects = kept
	return nil
}

func (txn *Txn) checkAgain(ctx context.Context, s Suspects) error {
	if s.Keys == nil {
		return txn.Validate(ctx, s.Referrer, s.Hidden)
	}
	parent, broken, err := txn.broken(ctx, s)
	if len(broken) == 0 || err != nil {
		return err
	}
	return s.violation(parent, int(broken[0]))
}

// checkNoneDeferred lets a table, which may be nil, change only while its foreign keys hold.
func (txn *Txn) checkNoneDeferred(ctx context.Context, def *catalog.Table) error {
	err := txn.checkDeferred(ctx, func(r catalog.Referrer) bool { return def != nil && (r.Child.ID == def.ID || r.Table == def.ID) })
	if pgerr.Is(err, pgerr.ForeignKeyViolation) {
		return pgerr.New(pgerr.ObjectInUse, `cannot ALTER TABLE "%s" because it has pending trigger events`, def.Name)
	}
	return err
}
