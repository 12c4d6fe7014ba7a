package storage

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
)

// fewChanges is how many are quicker to apply again than to remember.
const fewChanges = 16

// An overlay remembers the last version that a transaction made of a base and its changes,
// so that one which creates many tables need not apply them all for each statement. It holds
// no reference, so it keeps only a version whose segments are those of the base.
type overlay struct {
	base, result *version
	changes      []change
}

// on is base.with.
func (o *overlay) on(base *version, description *catalog.Database, changes []change) *version {
	if len(changes) <= fewChanges {
		return base.with(description, changes)
	}
	if n := len(o.changes); o.base != base || n > len(changes) || !slices.Equal(o.changes, changes[:n]) {
		*o = overlay{base: base, result: base, changes: o.changes[:0]}
	}
	rest := changes[len(o.changes):]
	next := o.result.with(cmp.Or(description, base.catalog), rest)
	if next.segments == base.segments {
		o.result, o.changes = next, append(o.changes, rest...)
	}
	return next
}
