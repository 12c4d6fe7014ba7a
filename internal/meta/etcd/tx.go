package etcd

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// pageKeys is how many keys of a list one request reads.
const pageKeys = 2000

var errConflict error = pgerr.New(pgerr.SerializationFailure, "could not serialize access due to concurrent changes of the cluster's metadata")

// View implements meta.Store.
func (s *Store) View(read func(meta.Reader) error) error {
	return s.Update(func(tx meta.Tx) error { return read(tx) })
}

// Update implements meta.Store.
func (s *Store) Update(change func(meta.Tx) error) error {
	_, err := s.Transact(context.Background(), func(tx meta.SharedTx) error { return change(tx) })
	return err
}

// Transact implements meta.Shared.
func (s *Store) Transact(ctx context.Context, change func(meta.SharedTx) error) (meta.Revision, error) {
	// Retries end early, so that the last one has the time to learn its outcome.
	lastTry := time.Now().Add(patience / 2)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		t := s.begin(ctx)
		err := change(t)
		if err == nil {
			err = t.commit()
		}
		if err == nil {
			return meta.Revision(t.revision), nil
		}
		if !errors.Is(err, errConflict) && !errors.Is(err, rpctypes.ErrCompacted) || time.Now().After(lastTry) {
			return 0, err
		}
		time.Sleep(rand.N(pause))
	}
}

// tx is one try of a transaction. It reads one revision, and holds its writes back.
type tx struct {
	meta.Writes
	ctx   context.Context
	store *Store
	// revision is zero until the first read.
	revision int64

	// The keys and the prefixes that were read, and one key of each lease among them.
	keys     map[string]meta.Record
	prefixes map[string]bool
	leased   map[meta.Lease]meta.Record
}

func (s *Store) begin(ctx context.Context) *tx {
	return &tx{
		Writes: meta.Writes{}, ctx: ctx, store: s,
		keys: map[string]meta.Record{}, prefixes: map[string]bool{}, leased: map[meta.Lease]meta.Record{},
	}
}

// read makes one request, at the transaction's revision.
func (t *tx) read(key string, options ...clientv3.OpOption) (records []meta.Record, more bool, err error) {
	answer, err := atLeastOnce(t.ctx, func(ctx context.Context) (*clientv3.GetResponse, error) {
		return t.store.client.Get(ctx, t.store.prefix+key, append(options, clientv3.WithRev(t.revision))...)
	})
	if err != nil {
		return nil, false, failure(err)
	}
	if t.revision == 0 {
		t.revision = answer.Header.Revision
	}
	for _, kv := range answer.Kvs {
		record := t.store.record(kv)
		if records = append(records, record); record.Lease != 0 {
			t.leased[record.Lease] = record
		}
	}
	return records, answer.More, nil
}

func (t *tx) Record(key string) (meta.Record, error) {
	record, known := t.Writes[key]
	if !known {
		record, known = t.keys[key]
	}
	if !known {
		found, _, err := t.read(key)
		if err != nil {
			return record, err
		}
		if record.Key = key; len(found) > 0 {
			record = found[0]
		}
		t.keys[key] = record
	}
	record.Value = bytes.Clone(record.Value)
	return record, nil
}

func (t *tx) Get(key string) ([]byte, error) {
	record, err := t.Record(key)
	return record.Value, err
}

func (t *tx) List(prefix string) ([]meta.Entry, error) {
	stored, err := t.list(prefix)
	if err != nil {
		return nil, err
	}
	return t.Over(stored, prefix), nil
}

func (t *tx) list(prefix string) (records []meta.Record, _ error) {
	t.prefixes[prefix] = true
	end := clientv3.GetPrefixRangeEnd(t.store.prefix + prefix)
	for from := prefix; ; from = after(records[len(records)-1].Key) {
		page, more, err := t.read(from, clientv3.WithRange(end), clientv3.WithLimit(pageKeys))
		if records = append(records, page...); !more {
			return records, err
		}
	}
}

// after returns the least key that is greater than key.
func after(key string) string { return key + "\x00" }
