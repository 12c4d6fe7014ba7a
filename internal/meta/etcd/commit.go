package etcd

import (
	"context"
	"errors"
	"maps"
	"slices"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// maxOps is etcd's default limit on the comparisons of a transaction, and on its
	// operations. One that is nested has what the larger of the two has left over.
	maxOps = 128
	// maxKeyGuards is how many keys are compared one by one, and not as a range.
	maxKeyGuards = 16
)

// commit writes, if all that was read still holds, and leaves the new revision.
func (t *tx) commit() error {
	if err := t.CheckSize(); err != nil {
		return err
	}
	// Without a read first, an etcd that is down would give an unknown outcome.
	if t.revision == 0 {
		if _, _, err := t.read(""); err != nil {
			return err
		}
	}
	if len(t.Writes) == 0 {
		return nil
	}
	guards := t.guards()
	answer, err := atMostOnce(t.ctx, func(ctx context.Context) (*clientv3.TxnResponse, error) {
		return t.store.client.Txn(ctx).If(guards...).Then(nest(t.operations(), len(guards))...).Commit()
	})
	switch {
	case refusal(err) != nil:
		return refusal(err)
	case errors.Is(err, rpctypes.ErrNoSpace):
		// The write that passes etcd's quota is applied, and still gets this answer.
		return unresolved(err).WithHint("Compact and defragment etcd, and then disarm its alarm.")
	case err != nil:
		return unresolved(err)
	case !answer.Succeeded:
		return errConflict
	}
	t.revision = answer.Header.Revision
	return nil
}

func unresolved(err error) *pgerr.Error {
	return pgerr.New(pgerr.TransactionResolutionUnknown, "could not learn whether etcd made the change: %v", err)
}

// guards returns comparisons that fail if anything that was read has changed.
// They may also fail when something else has.
func (t *tx) guards() (guards []clientv3.Cmp) {
	root := t.store.prefix
	untouched := func(key string) clientv3.Cmp {
		return clientv3.Compare(clientv3.ModRevision(key), "<", t.revision+1)
	}
	same := func(r meta.Record) clientv3.Cmp {
		return clientv3.Compare(clientv3.ModRevision(root+r.Key), "=", int64(r.Modified))
	}
	for prefix := range t.prefixes {
		guards = append(guards, untouched(root+prefix).WithPrefix())
	}
	exact := t.keys
	if len(exact) > maxKeyGuards {
		keys := slices.Sorted(maps.Keys(exact))
		guards, exact = append(guards, untouched(root+keys[0]).WithRange(root+after(keys[len(keys)-1]))), nil
	}
	if len(guards) > 0 {
		// A key leaves a range by a deletion, or together with all of its lease.
		guards = append(guards, untouched(t.store.deletions))
		for _, record := range t.leased {
			guards = append(guards, same(record))
		}
	}
	for _, record := range exact {
		guards = append(guards, same(record))
	}
	return guards
}

func (t *tx) operations() (ops []clientv3.Op) {
	deletes := false
	for _, name := range slices.Sorted(maps.Keys(t.Writes)) {
		if key, record := t.store.prefix+name, t.Writes[name]; record.Value == nil {
			ops, deletes = append(ops, clientv3.OpDelete(key)), true
		} else {
			ops = append(ops, clientv3.OpPut(key, string(record.Value), clientv3.WithLease(clientv3.LeaseID(record.Lease))))
		}
	}
	if deletes {
		ops = append(ops, clientv3.OpPut(t.store.deletions, ""))
	}
	return ops
}

// nest fits many operations within maxOps, as a tree of up to three levels. They
// still make one revision.
func nest(ops []clientv3.Op, guards int) []clientv3.Op {
	if len(ops) <= maxOps {
		return ops
	}
	width := max(1, (maxOps-max(guards, maxOps/3))/2)
	for range 2 {
		var level []clientv3.Op
		for group := range slices.Chunk(ops, width) {
			level = append(level, clientv3.OpTxn(nil, group, nil))
		}
		ops = level
	}
	return ops
}
