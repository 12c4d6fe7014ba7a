package postgres

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

// Nothing is sent of a table while it is unlogged. Without a table of long values, all that
// this leaves in the catalog is a new file, as VACUUM FULL and TRUNCATE do. Only the last
// can be told from the others, because the stream brings it.

// firstCommands is the fewest commands that a TRUNCATE and one rewrite take. A file that its
// transaction has made within so many is not that of a second rewrite, such as SET LOGGED.
const firstCommands = 6

var maybeUnlogged = recopy("it was rewritten, so it may have been unlogged for a time")

// doubt is a new file that needs a copy, unless the stream shows that a TRUNCATE made it.
type doubt struct {
	// Writer is the transaction that made the file, which has committed before Until.
	Writer uint32 `json:"writer"`
	Until  lsn    `json:"until"`
}

// judgeFile is for a table that goes on following as far as drift can tell. It may leave a doubt.
func (r *run) judgeFile(t *table, now *shape) (verdict, error) {
	old, l := t.shape.leaf(now.OID), now.leaf(now.OID)
	switch {
	case old == nil || old.File == l.File || old.Toast != 0 || now.Named:
		return following, nil
	case now.Selective:
		// A copy would remove the rows that such publications are there to keep.
		r.feed.Notice(pgerr.New(pgerr.Warning, "table %s was truncated or rewritten on the source: if it was unlogged for a time, those changes are missing", now.name))
		return following, nil
	case l.Command >= firstCommands || l.Writer == 0:
		return maybeUnlogged, nil
	case l.Writer == t.truncater:
		t.doubt = doubt{}
		return following, nil
	}
	slot, _, err := r.watch.slotState(r.ctx)
	if t.doubt = (doubt{l.Writer, slot.End}); !slices.Contains(r.doubted, t) {
		r.doubted = append(r.doubted, t)
	}
	return following, err
}

// truncate applies a transaction's TRUNCATE to a table that has its target.
func (r *run) truncate(t *table, transaction uint32) error {
	if err := t.target.Truncate(); err != nil {
		return err
	}
	if t.truncater = transaction; t.doubt.Writer != transaction {
		return nil
	}
	t.doubt = doubt{}
	return r.set(t, following, t.shape)
}

// settleDoubts has each table copied again whose TRUNCATE would have come by now.
func (r *run) settleDoubts() error {
	for _, t := range r.doubted {
		if t.doubt.Writer != 0 && t.doubt.Until <= r.position.at {
			if err := r.set(t, maybeUnlogged, t.shape); err != nil {
				return err
			}
		}
	}
	r.doubted = slices.DeleteFunc(r.doubted, func(t *table) bool { return t.doubt.Writer == 0 })
	return nil
}
