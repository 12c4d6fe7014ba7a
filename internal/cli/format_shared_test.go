//go:build integration

package cli

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/meta/etcd"
	"github.com/terrace/terrace/internal/servicetest"
)

func TestNewerClusterGetsNoRequestInS3(t *testing.T) {
	const store = "s3://bucket/prefix"
	bucket := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("S3 got %s %s", r.Method, r.URL) }))
	defer bucket.Close()
	servicetest.SetAWSEnv(t, bucket.Listener.Addr().String())
	t.Setenv(secretVariable, "known to the nodes of a test")
	address := servicetest.StartEtcd(t).Address
	metadata, err := etcd.Open(etcd.Config{Endpoints: []string{address}, Name: store})
	check(t, err)
	defer metadata.Close()
	before, err := metadata.Transact(t.Context(), func(tx meta.SharedTx) error { return tx.Put("storage/format", []byte("99")) })
	check(t, err)

	data, backups := unpackStore(t, firstRelease)
	root := filepath.Dir(data)
	expectRefusal(t, root, "serve", "--data", filepath.Join(root, "node"), "--etcd", address, "--store", store, "--rpc", "127.0.0.1:0")
	expectRefusal(t, root, "restore", "--etcd", address, "--store", store, backups)
	if after, err := metadata.Transact(t.Context(), func(meta.SharedTx) error { return nil }); after != before {
		t.Errorf("etcd went from revision %d to %d (%v)", before, after, err)
	}
}
