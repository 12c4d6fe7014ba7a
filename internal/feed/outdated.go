package feed

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

// outdatedCode is that of a rejection whose row a later record may have deleted, so that
// a replay would bring it back. No other rejection has it.
const outdatedCode = pgerr.ObjectNotInPrerequisiteState

// deletions are the records of a batch that delete rows. The primary key of a rejected
// record is often not known, so the two are matched by the keys of the records, and one
// without a key matches all.
type deletions struct {
	// byKey has the last with each key, keyless the last with none, and last the last of all.
	byKey         map[string]*Record
	keyless, last *Record
	truncates     bool
	// replaying says that the records of other partitions may be newer than these.
	replaying bool
}

// deletionsOf returns nil if there are none but those that are rejected.
func deletionsOf(tables []*changes, rejections []Rejection) *deletions {
	type place struct {
		partition
		offset int64
	}
	rejected := make(map[place]bool, len(rejections))
	for _, r := range rejections {
		rejected[place{partition{r.Topic, r.Partition}, r.Offset}] = true
	}
	d := &deletions{byKey: map[string]*Record{}}
	for _, c := range tables {
		d.truncates = d.truncates || slices.Contains(c.ops, truncate)
		for i := range c.records {
			r := &c.records[i]
			if c.ops[i] != Delete || rejected[place{partition{r.Topic, r.Partition}, r.Offset}] {
				continue
			}
			if d.last = r; r.Key == nil {
				d.keyless = r
			} else {
				d.byKey[string(r.Key)] = r
			}
		}
	}
	if d.last == nil && !d.truncates {
		return nil
	}
	return d
}

// matching returns the deletions, each of which may be nil, that concern a record with a key.
func (d *deletions) matching(key string, keyless bool) [2]*Record {
	if keyless {
		return [2]*Record{d.last}
	}
	return [2]*Record{d.byKey[key], d.keyless}
}

// outdate marks a rejection if one of the deletions may follow it, and reports whether it has.
// Earlier says that it is known to come before them all.
func (d *deletions) outdate(r *Rejection, earlier bool) bool {
	follows := func(deletion *Record) bool {
		if deletion == nil || earlier {
			return deletion != nil
		}
		if deletion.Topic == r.Topic && deletion.Partition == r.Partition {
			return deletion.Offset > r.Offset
		}
		return !d.replaying
	}
	matching := d.matching(string(r.Key), r.Key == nil)
	if r.Code == outdatedCode || !d.truncates && !slices.ContainsFunc(matching[:], follows) {
		return false
	}
	r.Code, r.Reason = outdatedCode, "a later record may have deleted its row, so it is replayed only with overwrite = true. It was rejected because: "+r.Reason
	return true
}

// outdate marks the rejections that a batch deletes the rows of. It takes those that are
// stored out of the ledger, and returns them, followed by the batch's own, to be kept.
func (a *applier) outdate(tables []*changes, own []Rejection) ([]Rejection, error) {
	snapshot, err := a.txn.WriterSnapshot()
	if err != nil {
		return nil, err
	}
	kept := CountRejections(snapshot, a.Subscription.ID)
	if snapshot.Release(); kept == 0 && len(own) == 0 {
		return nil, nil
	}
	d := deletionsOf(tables, own)
	if d == nil {
		return own, nil
	}
	d.replaying = a.replaying
	for i := range own {
		d.outdate(&own[i], false)
	}
	stored, err := a.takeOutdated(d)
	return append(stored, own...), err
}

func (a *applier) takeOutdated(d *deletions) (taken []Rejection, _ error) {
	l, snapshot, err := lockRejections(a.ctx, a.txn, a.Subscription.ID)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	var numbers []int64
	err = scan(snapshot.Table(l.def.ID), storage.RejectionReason, func(row ledgerRow) bool {
		// Most rows are passed over, before anything of them is copied.
		if row.borrowed(storage.RejectionCode) == string(outdatedCode) ||
			!d.truncates && d.matching(row.borrowed(storage.RejectionKey), row.isNull(storage.RejectionKey)) == [2]*Record{} {
			return true
		}
		if r := rejectionOf(row); d.outdate(&r, !d.replaying) {
			taken, numbers = append(taken, r), append(numbers, r.Number)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	return taken, l.delete(numbers)
}
