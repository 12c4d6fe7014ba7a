package feed

import (
	"context"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Replay applies a subscription's rejected records, oldest first, within a transaction. It
// returns how many went in, and how many stay or are kept again, with their new reasons.
func Replay(ctx context.Context, config Config, txn *storage.Txn, decoder Decoder) (applied, left int64, err error) {
	defer pgerr.Recover(&err)
	// A run locks its target before its rejections, too.
	if target := config.Subscription.Target; target != 0 {
		if _, err := txn.LockByID(ctx, target); err != nil {
			return 0, 0, err
		}
	}
	l, snapshot, err := lockRejections(ctx, txn, config.Subscription.ID)
	if err != nil {
		return 0, 0, err
	}
	defer snapshot.Release()
	r := &replay{Feed: newFeed(ctx, config, txn), ledger: l, decoder: decoder}
	defer r.fail(nil)
	if r.applier.replaying = true; !config.Overwrite {
		r.applier.replayed = map[string]bool{}
	}
	for rejection, err := range Rejections(snapshot, config.Subscription.ID) {
		switch {
		case err != nil:
		case rejection.Code == outdatedCode && !config.Overwrite:
			left++
		default:
			err = r.add(rejection)
		}
		if err != nil {
			return 0, 0, err
		}
	}
	if err := r.decode(); err != nil {
		return 0, 0, err
	}
	left += r.applier.rejected
	return CountRejections(snapshot, config.Subscription.ID) - left, left, nil
}

// A replay gathers rejected records into batches.
type replay struct {
	*Feed
	ledger  ledger
	decoder Decoder
	numbers []int64
	records []Record
	bytes   int
}

func (r *replay) add(rejection Rejection) error {
	r.numbers, r.records = append(r.numbers, rejection.Number), append(r.records, rejection.Record)
	if r.bytes += rejection.bytes(); len(r.records) < vector.BlockRows && r.bytes < r.queue.limit.bytes {
		return nil
	}
	return r.decode()
}

func (r *replay) decode() error {
	if len(r.records) == 0 {
		return nil
	}
	if err := r.ledger.delete(r.numbers); err != nil {
		return err
	}
	if err := r.decoder.Decode(r.Feed, r.records); err != nil {
		return err
	}
	r.numbers, r.records, r.bytes = nil, nil, 0
	return r.drain()
}

// spare writes a span, unless it is replayed and would change a row that the replay has
// not written itself. Without a version column nothing tells which of the two is newer.
func (j *job) spare(s span, write func(span) error) error {
	if j.replayed == nil || len(j.def.Key) == 0 || j.def.VersionColumn != 0 {
		return write(s)
	}
	found, err := j.txn.Find(j.ctx, j.def, gather(j.keys, sequence(s)))
	if err != nil {
		return err
	}
	for _, i := range found.Rows() {
		if !j.replayed[j.keyText(s.from+int(i))] {
			return pgerr.New(pgerr.UniqueViolation, "a row with this key exists and may be newer").
				WithHint("Replay with overwrite = true to change it all the same.")
		}
	}
	if err := write(s); err != nil {
		return err
	}
	for row := s.from; row < s.to; row++ {
		j.replayed[j.keyText(row)] = true
	}
	return nil
}

func (j *job) keyText(row int) string {
	var text []byte
	for i, id := range j.def.Key {
		text = append(types.AppendText(text, j.keys[i].Borrowed(row), j.def.Columns[j.def.Position(id)].Type, time.UTC), 0)
	}
	return string(text)
}
