package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/types"
)

// finish returns what Writer.Finish does.
func (l *load) finish() (rows int64, err error) {
	if err := l.drain(); err != nil {
		return 0, err
	}
	staged, err := l.resolvePieces()
	if err != nil {
		return 0, err
	}
	m := &merge{db: l.db, def: l.def, inputs: staged.runs, workers: cap(l.db.store.builders), keepSmall: len(l.pieces) == 1}
	parts, err := m.toSegments(l.ctx)
	l.txn.segments = append(l.txn.segments, m.written...)
	if err != nil {
		return 0, err
	}
	return l.addToTable(parts)
}

// resolvePieces returns a table with a run for each piece, and each key once.
func (l *load) resolvePieces() (staged *Table, err error) {
	defer pgerr.Recover(&err)
	// Without a filter each key would be looked for in each piece that it overlaps.
	var filter key.Filter
	if l.overlaps() > 2*len(l.pieces) {
		var words memory.Buffer[uint64]
		defer words.Free()
		filter = words.Zeroed(l.arena, key.FilterSize(l.rows))
	}
	staged = newTable(l.def)
	for _, p := range l.pieces {
		next := Part{part: p.part}
		if staged, err = l.resolve(staged, nil, &next, filter); err != nil {
			return nil, err
		}
		staged = staged.add(int64(next.Rows()), next)
	}
	return staged, nil
}

// overlaps counts the pairs of pieces that, by their bounds, may share a key.
func (l *load) overlaps() (pairs int) {
	for i, a := range l.pieces {
		for _, b := range l.pieces[:i] {
			apart := func(id catalog.ColumnID) bool {
				x, y := a.part.column(id), b.part.column(id)
				return types.Compare(x.hi, y.lo) < 0 || types.Compare(y.hi, x.lo) < 0
			}
			if len(l.def.Key) > 0 && !slices.ContainsFunc(l.def.Key, apart) {
				pairs++
			}
		}
	}
	return pairs
}

// searchAhead looks for the keys of parts in the durable table, so that under the
// lock only what has been written or merged since is left to search.
func (l *load) searchAhead(parts []Part) error {
	s := l.db.Snapshot()
	defer s.Release()
	t := s.Table(l.def.ID)
	if len(l.def.Key) == 0 || t == nil || t.def != l.def || l.txn.change(l.def.ID) != nil {
		return nil
	}
	l.known = map[*part]memo{}
	return l.db.guarded(func() error {
		for _, p := range parts {
			keys, err := p.keys(l.def.Key)
			if err != nil {
				return err
			}
			l.known[p.part] = memo{}
			if _, err := t.find(l.def.Key, keys, nil, l.known[p.part]); err != nil || l.ctx.Err() != nil {
				return cmp.Or(err, context.Cause(l.ctx))
			}
		}
		return nil
	})
}

func (l *load) addToTable(parts []Part) (rows int64, err error) {
	// Only the pieces know which row of the write a duplicate is.
	entrants := parts
	if l.mode == Fail {
		entrants = make([]Part, len(l.pieces))
		for i, p := range l.pieces {
			entrants[i].part = p.part
		}
	}
	if err := l.searchAhead(entrants); err != nil {
		return 0, err
	}
	c, tombstones, err := l.lock()
	if err != nil {
		return 0, err
	}
	t := c.after
	for i := range entrants {
		if t, err = l.resolve(t, tombstones, &entrants[i], nil); err != nil {
			return 0, err
		}
	}
	return l.add(c, t, l.rows, slices.DeleteFunc(parts, func(p Part) bool { return p.liveRows() == 0 })...)
}

// resolve deletes, from t or from next, the rows that lose to one in the other.
// Under Fail, next is a piece. A filter, if given, has all the keys of t, and
// gets those of next.
func (l *load) resolve(t, tombstones *Table, next *Part, filter key.Filter) (*Table, error) {
	if len(l.def.Key) == 0 {
		return t, nil
	}
	err := l.db.guarded(func() error {
		c, err := newContest(l.def, l.mode, next.values)
		if err != nil {
			return err
		}
		if c.known = l.known[next.part]; filter != nil {
			c.entrants = filter.Add(c.keys)
		}
		var losers []uint32
		if t, losers, err = c.decide(t, tombstones); err != nil {
			return err
		}
		if l.mode == Fail && len(losers) > 0 {
			p := l.pieces[slices.IndexFunc(l.pieces, func(p *piece) bool { return p.part == next.part })]
			row := slices.MinFunc(losers, func(a, b uint32) int { return cmp.Compare(p.position(a), p.position(b)) })
			return duplicate(l.def, primaryKey(l.def), c.keys, int(row), p.position(row))
		}
		next.deleted = next.deleted.With(losers)
		return context.Cause(l.ctx)
	})
	return t, err
}

// position returns where in the write a row of the piece arrived.
func (p *piece) position(row uint32) int64 {
	if p.positions != nil {
		row = p.positions[row]
	}
	return p.first + int64(row)
}
