package bind

import (
	"reflect"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

// checkLatest fails unless Latest still allows an access, and guards it in the same
// way. It goes by ids, since a name may have come to stand for something else.
func (b *binder) checkLatest(a *access) {
	if a.role == nil || b.isSystem(a.table) {
		return
	}
	now := b.Latest.Table(a.table.ID)
	if now == nil {
		// No later REVOKE can be known of, and none would have bound the owner.
		if !a.role.Owns(a.table.Access) {
			panic(outdated(a.table))
		}
		return
	}
	if a.reference == nil {
		b.checkSchema(b.Latest.Schema(now.Schema), catalog.Usage, nowhere)
	}
	later := *a
	later.table = withRightsOf(a.table, now)
	if err := later.check(); err != nil {
		panic(err)
	}
	if !guardedAlike(a.table, now) {
		panic(outdated(a.table))
	}
}

// withRightsOf returns a table with the owner and the grants of a later version.
func withRightsOf(then, now *catalog.Table) *catalog.Table {
	table := then.Clone()
	table.Access = now.Access
	for i := range table.Columns {
		column := &table.Columns[i]
		column.ACL = nil
		if position := now.Position(column.ID); position >= 0 {
			column.ACL = now.Columns[position].ACL
		}
	}
	return &table
}

// guardedAlike reports whether a later version of a table or a view hides no more rows.
func guardedAlike(then, now *catalog.Table) bool {
	if now.View != nil {
		return then.Owner == now.Owner && reflect.DeepEqual(then.View, now.View)
	}
	return !now.RowSecurity || then.RowSecurity && then.ForceRowSecurity == now.ForceRowSecurity &&
		then.Owner == now.Owner && reflect.DeepEqual(then.Policies, now.Policies)
}

func outdated(table *catalog.Table) *pgerr.Error {
	return pgerr.New(pgerr.SerializationFailure, `could not serialize access due to a concurrent change of %s "%s"`, table.Kind(), table.Name)
}
