package meta

import (
	"bytes"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// A transaction of a Shared store may write maxBytes, which leaves room in the
// 1.5 MiB that etcd takes by default. Each key counts for overhead bytes more.
const (
	maxBytes = 1 << 20
	overhead = 96
)

func (e Entry) size() int { return len(e.Key) + len(e.Value) + overhead }

// Writes holds the last write of each key in a transaction of a Shared store.
// A deletion has a nil Value.
type Writes map[string]Record

// Put implements Tx.
func (w Writes) Put(key string, value []byte) error { return w.PutLeased(key, value, 0) }

// PutLeased implements SharedTx.
func (w Writes) PutLeased(key string, value []byte, lease Lease) error {
	if value == nil {
		value = []byte{}
	}
	w[key] = Record{Entry: Entry{Key: key, Value: value}, Lease: lease}
	return nil
}

// Delete implements Tx.
func (w Writes) Delete(key string) error {
	w[key] = Record{Entry: Entry{Key: key}}
	return nil
}

// Over returns the stored records under a prefix as the writes leave them, in order.
func (w Writes) Over(stored []Record, prefix string) (entries []Entry) {
	for _, record := range stored {
		if _, written := w[record.Key]; !written {
			entries = append(entries, Entry{Key: record.Key, Value: bytes.Clone(record.Value)})
		}
	}
	for key, record := range w {
		if record.Value != nil && strings.HasPrefix(key, prefix) {
			entries = append(entries, Entry{Key: key, Value: bytes.Clone(record.Value)})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
	return entries
}

// CheckSize fails if the writes are too large for one transaction.
func (w Writes) CheckSize() error {
	total := 0
	for _, record := range w {
		total += record.size()
	}
	if total > maxBytes {
		return pgerr.New(pgerr.ProgramLimitExceeded, "the change of the cluster's metadata is too large").
			WithDetail("It takes %d bytes, and the limit is %d.", total, maxBytes)
	}
	return nil
}

// PutAll puts entries in their order, in as many transactions as a Shared store
// needs. A failure leaves the first few, so the last can mark them complete.
func PutAll(store Store, entries []Entry) error {
	for len(entries) > 0 {
		n := 1
		for total := entries[0].size(); n < len(entries) && total+entries[n].size() <= maxBytes; n++ {
			total += entries[n].size()
		}
		err := store.Update(func(tx Tx) (err error) {
			for i := 0; i < n && err == nil; i++ {
				err = tx.Put(entries[i].Key, entries[i].Value)
			}
			return err
		})
		if err != nil {
			return err
		}
		entries = entries[n:]
	}
	return nil
}
