package cluster_test

import (
	"errors"
	"log/slog"
	"net"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/cluster"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/session/nodetest"
)

func TestNewerClusterIsRefusedUntouched(t *testing.T) {
	for key, test := range map[string]struct{ value, want string }{
		"storage/format": {"999", "format 999"},
		"tenant/header":  {`{"format": 999}`, "format 999"},
		"cluster/node/9": {`{"id": 9, "protocol": 999}`, "protocol 999"},
	} {
		t.Run(key, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			c := nodetest.New(t)
			must(c.Start(session.Config{}).Close())
			metadata, files := c.Meta.Connect(), c.Files.Connect()
			before, err := metadata.Transact(t.Context(), func(tx meta.SharedTx) error {
				if !strings.HasPrefix(key, "cluster/") {
					// A start clears these away: a dropped database, and a restore that has died.
					must(errors.Join(tx.Put("storage/manifest/98", []byte("0")), tx.Put("storage/restore/99", []byte("2000-01-01T00:00:00Z"))))
				}
				return tx.Put(key, []byte(test.value))
			})
			must(err)
			files.SetHook(func(action blobtest.Action, name string) error {
				if action != blobtest.Open && action != blobtest.Read && action != blobtest.List {
					t.Errorf("the node does %v to %s", action, name)
				}
				return nil
			})
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			must(err)
			_, err = session.Open(session.Config{Dir: t.TempDir(), Logger: slog.New(slog.DiscardHandler), Cluster: &session.ClusterConfig{
				Files: files, Config: cluster.Config{Meta: metadata, Listener: listener, RPC: rpc.Config{Secret: "known to the nodes of a test"}},
			}})
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			if after, err := metadata.Transact(t.Context(), func(meta.SharedTx) error { return nil }); after != before {
				t.Errorf("the metadata went from revision %d to %d (%v)", before, after, err)
			}
		})
	}
}
