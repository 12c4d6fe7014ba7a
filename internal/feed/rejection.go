package feed

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

// A feed stops at a rejected record that makes them more than this many, or this many bytes.
const (
	mostRejections     = 100_000
	mostRejectionBytes = 256 << 20
)

var errNoRoom = Lasting(pgerr.New(pgerr.ProgramLimitExceeded, "the subscription has over %d rejected records, or %d MiB of them", mostRejections, mostRejectionBytes>>20).
	WithHint("Run ALTER SUBSCRIPTION ... REPLAY REJECTED or DISCARD REJECTED, and then ENABLE."))

// Rejection is a record that a feed could not apply.
type Rejection struct {
	// Number is higher than that of any other which was kept at the time.
	Number int64
	Record
	RejectedAt time.Time
	Code       pgerr.Code
	Reason     string
}

func newRejection(r Record, reason error) Rejection {
	rejection := Rejection{Record: r, RejectedAt: time.Now(), Code: pgerr.DataException, Reason: reason.Error()}
	if e, ok := errors.AsType[*pgerr.Error](reason); ok {
		if rejection.Code = e.Code; e.Detail != "" {
			rejection.Reason += ": " + e.Detail
		}
		if e.Hint != "" {
			rejection.Reason += " (" + e.Hint + ")"
		}
	}
	return rejection
}

func (r *Record) bytes() int { return recordBytes + len(r.Key) + len(r.Value) }

func (r *Rejection) bytes() int { return r.Record.bytes() + len(r.Reason) }

func (r *Rejection) values() []types.Value {
	return []types.Value{
		types.IntValue(r.Number), types.IntValue(int64(r.bytes())),
		textValue(r.Topic), types.IntValue(int64(r.Partition)), types.IntValue(r.Offset), timeValue(r.Time), bytesValue(r.Key), bytesValue(r.Value),
		timeValue(r.RejectedAt), types.TextValue(string(r.Code)), textValue(r.Reason),
	}
}

func rejectionOf(r ledgerRow) Rejection {
	return Rejection{
		Number: r.int(storage.RejectionNumber),
		Record: Record{
			Topic: r.text(storage.RejectionTopic), Partition: int32(r.int(storage.RejectionPartition)), Offset: r.int(storage.RejectionOffset),
			Time: r.time(storage.RejectionTime), Key: r.bytes(storage.RejectionKey), Value: r.bytes(storage.RejectionValue),
		},
		RejectedAt: r.time(storage.RejectionMoment), Code: pgerr.Code(r.text(storage.RejectionCode)), Reason: r.text(storage.RejectionReason),
	}
}

// Rejections yields those of a subscription, oldest first.
func Rejections(snapshot *storage.Snapshot, id catalog.SubscriptionID) iter.Seq2[Rejection, error] {
	return func(yield func(Rejection, error) bool) {
		err := scan(snapshot.Table(storage.RejectionsOf(id)), storage.RejectionReason, func(r ledgerRow) bool { return yield(rejectionOf(r), nil) })
		if err != nil {
			yield(Rejection{}, err)
		}
	}
}

// CountRejections returns the number of a subscription's.
func CountRejections(snapshot *storage.Snapshot, id catalog.SubscriptionID) int64 {
	if t := snapshot.Table(storage.RejectionsOf(id)); t != nil {
		return t.Rows()
	}
	return 0
}

// Discard deletes a subscription's rejected records, and returns their number.
func Discard(ctx context.Context, txn *storage.Txn, id catalog.SubscriptionID) (int64, error) {
	l, snapshot, err := lockRejections(ctx, txn, id)
	if err != nil {
		return 0, err
	}
	defer snapshot.Release()
	return CountRejections(snapshot, id), txn.Truncate(ctx, l.def, false)
}

// lockRejections also returns a snapshot with the newest of them.
func lockRejections(ctx context.Context, txn *storage.Txn, id catalog.SubscriptionID) (ledger, *storage.Snapshot, error) {
	l, err := lockLedger(ctx, txn, storage.RejectionsOf(id))
	if err != nil {
		return l, nil, err
	}
	snapshot, err := txn.WriterSnapshot()
	return l, snapshot, err
}

// keep stores some rejections. If they pass the limits, the run ends after its next commit.
func (a *applier) keep(rejections []Rejection) error {
	if len(rejections) == 0 {
		return nil
	}
	l, snapshot, err := lockRejections(a.ctx, a.txn, a.Subscription.ID)
	if err != nil {
		return err
	}
	defer snapshot.Release()
	// A record may be fine for the table as it is now.
	for id, def := range a.opened {
		if now := snapshot.Catalog().Table(id); now == nil || !sameShape(def, now) || !sameLabels(def, now) {
			return errReshaped
		}
	}
	stored := snapshot.Table(l.def.ID)
	var last, bytes int64
	err = scan(stored, storage.RejectionBytes, func(r ledgerRow) bool {
		last, bytes = r.int(storage.RejectionNumber), bytes+r.int(storage.RejectionBytes)
		return true
	})
	if err != nil {
		return err
	}
	rows := make([][]types.Value, len(rejections))
	for i, r := range rejections {
		r.Number = last + 1 + int64(i)
		rows[i], bytes = r.values(), bytes+int64(r.bytes())
	}
	if stored.Rows()+int64(len(rows)) > mostRejections || bytes > mostRejectionBytes {
		a.fault = cmp.Or(a.fault, errNoRoom)
	}
	return l.put(rows)
}
