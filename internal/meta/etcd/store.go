// Package etcd is the meta.Shared in an etcd cluster, of release 3.4 or later
// and with limits no lower than the default ones. It may assume that nothing
// else writes under its prefix.
package etcd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// patience bounds a call, with all its retries. It outlasts an election.
const patience = 5 * time.Second

// Store is the keys of one Terrace cluster.
type Store struct {
	client *clientv3.Client
	// prefix starts every key.
	prefix string
	// deletions is a key outside the prefix that is put with every deletion, as
	// etcd's comparison of a range sees only the keys that are still there.
	deletions string
}

// Open connects to etcd, and checks that it answers.
func Open(config Config) (*Store, error) {
	secure, err := config.tls()
	if err != nil {
		return nil, err
	}
	reconnect := backoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = 50*time.Millisecond, 500*time.Millisecond
	client, err := clientv3.New(clientv3.Config{
		Endpoints: config.Endpoints, TLS: secure, DialTimeout: patience, Logger: zap.NewNop(),
		// gRPC pings no more often than this.
		DialKeepAliveTime: 10 * time.Second, DialKeepAliveTimeout: 2 * time.Second,
		DialOptions: append(withLogin(config.User, config.Password), grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: patience})),
	})
	if err != nil {
		return nil, failure(err)
	}
	root := fmt.Sprintf("terrace/%016x", xxh3.HashString(config.Name))
	s := &Store{client: client, prefix: root + "/", deletions: root}
	if _, err := s.Transact(context.Background(), func(meta.SharedTx) error { return nil }); err != nil {
		_ = client.Close()
		return nil, pgerr.From(err).WithHint("Check that etcd runs at %s, and what it asks of its clients.", strings.Join(config.Endpoints, ", "))
	}
	return s, nil
}

// Close implements meta.Store. Leases outlive it.
func (s *Store) Close() error { return failure(s.client.Close()) }

// Grant implements meta.Shared.
func (s *Store) Grant(ctx context.Context, ttl time.Duration) (meta.Lease, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// A lease that is granted twice ends by itself.
	granted, err := atLeastOnce(ctx, func(ctx context.Context) (*clientv3.LeaseGrantResponse, error) {
		return s.client.Grant(ctx, int64(math.Ceil(ttl.Seconds())))
	})
	if err != nil {
		return 0, failure(err)
	}
	return meta.Lease(granted.ID), nil
}

// Renew implements meta.Shared.
func (s *Store) Renew(ctx context.Context, lease meta.Lease) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	renew := func(ctx context.Context) (*clientv3.LeaseKeepAliveResponse, error) {
		return s.client.KeepAliveOnce(ctx, clientv3.LeaseID(lease))
	}
	_, err := atLeastOnce(ctx, renew)
	if needsLogin(err) {
		// A renewal is a stream, so another request must log in for it.
		if _, _, err := s.begin(ctx).read(""); err != nil {
			return err
		}
		_, err = atLeastOnce(ctx, renew)
	}
	return failure(err)
}

// Revoke implements meta.Shared.
func (s *Store) Revoke(ctx context.Context, lease meta.Lease) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := atLeastOnce(ctx, func(ctx context.Context) (*clientv3.LeaseRevokeResponse, error) {
		return s.client.Revoke(ctx, clientv3.LeaseID(lease))
	})
	if errors.Is(err, rpctypes.ErrLeaseNotFound) {
		return nil
	}
	return failure(err)
}

// record converts a key that exists.
func (s *Store) record(kv *mvccpb.KeyValue) meta.Record {
	entry := meta.Entry{Key: string(kv.Key[len(s.prefix):]), Value: append([]byte{}, kv.Value...)}
	return meta.Record{Entry: entry, Created: meta.Revision(kv.CreateRevision), Modified: meta.Revision(kv.ModRevision), Lease: meta.Lease(kv.Lease)}
}
