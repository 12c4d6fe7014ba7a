package etcd

import (
	"context"
	"math"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc"

	"github.com/terrace/terrace/internal/meta"
)

// rewatchPause comes between a watch's failure and its next try.
const rewatchPause = 100 * time.Millisecond

// Watch implements meta.Shared.
func (s *Store) Watch(ctx context.Context, prefix string, apply func(meta.Changes)) {
	w := watch{store: s, prefix: prefix, apply: apply}
	for ctx.Err() == nil {
		if w.seen == 0 {
			w.reset(ctx)
		}
		if w.seen != 0 {
			w.follow(ctx)
		}
		select {
		case <-time.After(rewatchPause):
		case <-ctx.Done():
		}
	}
}

type watch struct {
	store  *Store
	prefix string
	apply  func(meta.Changes)
	// seen is the last revision that was applied, or zero when all must be read.
	seen int64
}

func (w *watch) reset(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	t := w.store.begin(ctx)
	if records, err := t.list(w.prefix); err == nil {
		w.seen = t.revision
		w.apply(meta.Changes{Revision: meta.Revision(w.seen), Reset: true, Records: records})
	}
}

// follow applies changes until the stream breaks, as it also does when etcd's
// member is cut off from its leader.
//
// It starts at a revision that it has seen, where clientv3's watcher would resume
// at the next one: older releases of etcd silently skip a deletion at the very
// revision that was compacted.
func (w *watch) follow(ctx context.Context) {
	ctx, cancel := context.WithCancel(clientv3.WithRequireLeader(ctx))
	defer cancel()
	client := etcdserverpb.NewWatchClient(w.store.client.ActiveConnection())
	stream, err := client.Watch(ctx, grpc.WaitForReady(true), grpc.MaxCallRecvMsgSize(math.MaxInt32))
	if err != nil {
		return
	}
	start := w.store.prefix + w.prefix
	create := &etcdserverpb.WatchCreateRequest{Key: []byte(start), RangeEnd: []byte(clientv3.GetPrefixRangeEnd(start)), StartRevision: w.seen}
	if stream.Send(&etcdserverpb.WatchRequest{RequestUnion: &etcdserverpb.WatchRequest_CreateRequest{CreateRequest: create}}) != nil {
		return
	}
	for {
		answer, err := stream.Recv()
		if err != nil {
			return
		}
		if answer.Canceled || answer.CompactRevision != 0 {
			w.seen = 0
			return
		}
		w.pass(answer.Events)
	}
}

func (w *watch) pass(events []*mvccpb.Event) {
	var changes meta.Changes
	for _, event := range events {
		if event.Kv.ModRevision <= w.seen {
			continue
		}
		record := w.store.record(event.Kv)
		if changes.Revision = record.Modified; event.Type == mvccpb.DELETE {
			record = meta.Record{Entry: meta.Entry{Key: record.Key}}
		}
		changes.Records = append(changes.Records, record)
	}
	if changes.Records != nil {
		w.seen = int64(changes.Revision)
		w.apply(changes)
	}
}
