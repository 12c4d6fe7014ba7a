package storage

import (
	"context"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

// A subscription has two hidden tables, whose ids are its own with one more bit. They
// come and go with it, and their first column is their key.
const (
	progressBit   catalog.TableID = 1 << 29
	rejectionsBit catalog.TableID = 1 << 30
)

// The columns of a subscription's progress, which has a row for each of its tables, and
// one for its position.
const (
	ProgressTable catalog.ColumnID = iota + 1
	ProgressState
	ProgressDetail
	ProgressNote
)

// The columns of a subscription's rejected records.
const (
	RejectionNumber catalog.ColumnID = iota + 1
	RejectionBytes
	RejectionTopic
	RejectionPartition
	RejectionOffset
	RejectionTime
	RejectionKey
	RejectionValue
	RejectionMoment
	RejectionCode
	RejectionReason
)

// ProgressOf returns the id of the table that has a subscription's progress.
func ProgressOf(id catalog.SubscriptionID) catalog.TableID { return catalog.TableID(id) | progressBit }

// RejectionsOf returns the id of the table that has a subscription's rejected records.
func RejectionsOf(id catalog.SubscriptionID) catalog.TableID {
	return catalog.TableID(id) | rejectionsBit
}

func progressTable(id catalog.SubscriptionID) *catalog.Table {
	return hiddenTable(ProgressOf(id), "(progress of a feed)", types.Int8, types.Int2, types.Text, types.Text)
}

func rejectionsTable(id catalog.SubscriptionID) *catalog.Table {
	return hiddenTable(RejectionsOf(id), "(rejected records)", types.Int8, types.Int8, types.Text, types.Int4, types.Int8,
		types.TimestampTZ, types.Bytea, types.Bytea, types.TimestampTZ, types.Text, types.Text)
}

func hiddenTable(id catalog.TableID, name string, kinds ...types.Kind) *catalog.Table {
	t := &catalog.Table{ID: id, Name: name, Key: []catalog.ColumnID{1}, SortKey: []catalog.ColumnID{1}}
	for i, kind := range kinds {
		t.Columns = append(t.Columns, catalog.Column{ID: catalog.ColumnID(i + 1), Name: string(rune('a' + i)), Type: types.Of(kind)})
	}
	return t
}

// subscriptionTables describes the hidden tables of the subscriptions that d has and
// other, which may be nil, lacks. They are in the order of their ids.
func subscriptionTables(d, other *catalog.Database) []*catalog.Table {
	var progress, rejections []*catalog.Table
	for _, s := range d.Subscriptions {
		if other == nil || other.Subscription(s.ID) == nil {
			progress, rejections = append(progress, progressTable(s.ID)), append(rejections, rejectionsTable(s.ID))
		}
	}
	return append(progress, rejections...)
}

// resubscribe creates and drops hidden tables to match the next catalog.
func (txn *Txn) resubscribe(ctx context.Context, next *catalog.Database) error {
	for _, def := range subscriptionTables(txn.after, next) {
		if err := txn.redefine(ctx, def, nil); err != nil {
			return err
		}
	}
	for _, def := range subscriptionTables(next, txn.after) {
		if err := txn.redefine(ctx, nil, def); err != nil {
			return err
		}
	}
	return nil
}

// LockByID takes the write lock of a table, which may be hidden, and returns its newest
// description, or nil if there is no such table.
func (txn *Txn) LockByID(ctx context.Context, id catalog.TableID) (*catalog.Table, error) {
	c, err := txn.lockID(ctx, id)
	if err != nil || c.after == nil {
		return nil, err
	}
	return c.after.def, nil
}
