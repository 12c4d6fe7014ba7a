//go:build integration

package meta_test

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/meta/etcd"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/servicetest"
)

func connect(t *testing.T, server *servicetest.Etcd) (cluster, *servicetest.Proxy) {
	open := func(address string) meta.Shared {
		store, err := etcd.Open(etcd.Config{Endpoints: []string{address}, Name: t.Name()})
		check(t, err)
		t.Cleanup(func() { check(t, store.Close()) })
		return store
	}
	proxy := servicetest.NewProxy(t, server.Address)
	setCut := func(cut bool) {
		if proxy.Restore(); cut {
			proxy.Cut()
		}
	}
	compact := func() {
		client, err := clientv3.NewFromURL(server.Address)
		check(t, err)
		defer client.Close()
		now, err := client.Get(t.Context(), "any")
		check(t, err)
		_, err = client.Compact(t.Context(), now.Header.Revision, clientv3.WithCompactPhysical())
		check(t, err)
	}
	return cluster{store: open(proxy.Address), other: open(server.Address), setCut: setCut, compact: compact}, proxy
}

func TestEtcdContract(t *testing.T) {
	t.Parallel()
	server := servicetest.StartEtcd(t)
	testShared(t, func(t *testing.T, test func(*testing.T, cluster)) {
		c, _ := connect(t, server)
		test(t, c)
	})
}

func TestEtcdRetriesWhenWhatWasReadChanges(t *testing.T) {
	server := servicetest.StartEtcd(t)
	get := func(keys int) func(meta.Tx) error {
		return func(tx meta.Tx) (err error) {
			for i := range keys {
				_, failed := tx.Get(fmt.Sprint("k/", i))
				err = errors.Join(err, failed)
			}
			return err
		}
	}
	reads := map[string]func(meta.Tx) error{"few": get(3), "many": get(200), "list": func(tx meta.Tx) error {
		_, err := tx.List("k/")
		return err
	}}
	for readName, read := range reads {
		for _, rival := range []string{"insert", "update", "delete", "revoke", "elsewhere"} {
			t.Run(readName+" "+rival, func(t *testing.T) {
				c, _ := connect(t, server)
				lease, err := c.other.Grant(t.Context(), time.Minute)
				check(t, err, put(c.other, "k/0", ""))
				_, err = putLeased(c.other, "k/1", lease)
				check(t, err)
				interfere := map[string]func() error{
					"insert":    func() error { return put(c.other, "k/2", "") },
					"update":    func() error { return put(c.other, "k/0", "new") },
					"delete":    func() error { return remove(c.other, "k/0") },
					"revoke":    func() error { return c.other.Revoke(t.Context(), lease) },
					"elsewhere": func() error { return put(c.other, "z", "") },
				}[rival]
				runs := 0
				check(t, c.store.Update(func(tx meta.Tx) error {
					err := read(tx)
					if runs++; runs == 1 {
						check(t, interfere())
					}
					return errors.Join(err, tx.Put("result", nil))
				}))
				if (runs == 1) != (rival == "elsewhere") {
					t.Errorf("the change ran %d times", runs)
				}
			})
		}
	}
}

func TestEtcdViewOutlastsCompaction(t *testing.T) {
	c, _ := connect(t, servicetest.StartEtcd(t))
	runs := 0
	check(t, c.store.View(func(r meta.Reader) error {
		a, err := r.Get("a")
		check(t, err)
		if runs++; runs == 1 {
			check(t, meta.PutAll(c.other, []meta.Entry{entry("a", "1"), entry("b", "1")}))
			c.compact()
		}
		b, err := r.Get("b")
		if err == nil && string(a) != string(b) {
			t.Errorf("read %q and %q", a, b)
		}
		return err
	}))
}

func TestEtcdTellsUnknownFromFailed(t *testing.T) {
	t.Parallel()
	c, proxy := connect(t, servicetest.StartEtcd(t))
	err := c.store.Update(func(tx meta.Tx) error {
		_, err := tx.Get("lost")
		proxy.HoldAnswers()
		return errors.Join(err, tx.Put("lost", nil))
	})
	if !pgerr.Is(err, pgerr.TransactionResolutionUnknown) {
		t.Errorf("without an answer: %v", err)
	}
	proxy.Cut()
	if err := put(c.store, "unsent", ""); !pgerr.Is(err, pgerr.ConnectionFailure) {
		t.Errorf("without a connection: %v", err)
	}
	proxy.Restore()
	if got := list(t, c.store, ""); len(got) != 1 || got[0].Key != "lost" {
		t.Errorf("got %q", got)
	}
}

// serveTLS returns an address that passes TLS connections on to target in the
// clear, and the file of its certificate.
func serveTLS(t *testing.T, target string) (address, certificate string) {
	web := httptest.NewUnstartedServer(nil)
	web.EnableHTTP2 = true
	web.StartTLS()
	web.Close()
	certificate = filepath.Join(t.TempDir(), "ca.pem")
	listener, err := tls.Listen("tcp", "127.0.0.1:0", web.TLS)
	check(t, err, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}), 0o600))
	t.Cleanup(func() { check(t, listener.Close()) })
	pass := func(to, from net.Conn) {
		defer to.Close()
		_, _ = io.Copy(to, from)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := net.Dial("tcp", target); err == nil {
				go pass(client, server)
				go pass(server, client)
			}
		}
	}()
	return listener.Addr().String(), certificate
}

func TestEtcdWithTLSAndPassword(t *testing.T) {
	t.Parallel()
	server, ctx := servicetest.StartEtcd(t), t.Context()
	client, err := clientv3.NewFromURL(server.Address)
	check(t, err)
	defer client.Close()
	_, added := client.UserAdd(ctx, "root", "secret")
	_, granted := client.UserGrantRole(ctx, "root", "root")
	_, enabled := client.AuthEnable(ctx)
	check(t, added, granted, enabled)

	address, certificate := serveTLS(t, server.Address)
	store, err := etcd.Open(etcd.Config{Endpoints: []string{address}, CAFile: certificate, User: "root", Password: "secret"})
	check(t, err)
	t.Cleanup(func() { check(t, store.Close()) })
	expect := watch(t, store)
	expect("reset")
	check(t, put(store, "w/a", "1"))
	expect("w/a=1")

	lease, err := store.Grant(ctx, time.Minute)
	before := logins(t, server)
	check(t, err, store.Renew(ctx, lease), store.Renew(ctx, lease))
	if after := logins(t, server); after != before {
		t.Errorf("renewals took etcd from %s to %s", before, after)
	}
	// A change of the password ends all of a user's tokens.
	root, err := clientv3.New(clientv3.Config{Endpoints: []string{server.Address}, Username: "root", Password: "secret"})
	check(t, err)
	defer root.Close()
	_, err = root.UserChangePassword(ctx, "root", "secret")
	check(t, err, store.Renew(ctx, lease))
	expectAgain := watch(t, store)
	expectAgain("reset w/a=1")
	check(t, put(store, "w/b", "2"))
	expectAgain("w/b=2")

	for want, config := range map[string]etcd.Config{
		"authentication failed": {Endpoints: []string{address}, CAFile: certificate, User: "root", Password: "wrong"},
		"refuses":               {Endpoints: []string{address}, CAFile: certificate},
		"has no TLS":            {Endpoints: []string{"http://" + server.Address}, CAFile: certificate},
		"go together":           {Endpoints: []string{address}, User: "root"},
	} {
		if _, err := etcd.Open(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// logins returns the line of etcd's metrics that counts them.
func logins(t *testing.T, server *servicetest.Etcd) string {
	response, err := http.Get("http://" + server.Address + "/metrics")
	check(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	line := regexp.MustCompile(`grpc_server_started_total{grpc_method="Authenticate".*`).Find(page)
	if check(t, err); line == nil {
		t.Fatal("etcd does not count logins")
	}
	return string(line)
}

// serveBadMember returns the address of a member that answers nothing. If it is cut
// off from its leader, and does not just hang, it declines those who ask for one.
func serveBadMember(t *testing.T, isCutOff bool) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	member := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		if isCutOff && metadata.ValueFromIncomingContext(stream.Context(), rpctypes.MetadataRequireLeaderKey) != nil {
			return rpctypes.ErrGRPCNoLeader
		}
		<-stream.Context().Done()
		return stream.Context().Err()
	}))
	go func() { _ = member.Serve(listener) }() // It ends with Stop.
	t.Cleanup(member.Stop)
	return listener.Addr().String()
}

func TestEtcdOutlastsABadMember(t *testing.T) {
	t.Parallel()
	server := servicetest.StartEtcd(t)
	for _, isCutOff := range []bool{true, false} {
		store, err := etcd.Open(etcd.Config{Endpoints: []string{server.Address, serveBadMember(t, isCutOff)}})
		check(t, err)
		t.Cleanup(func() { check(t, store.Close()) })
		lease, err := store.Grant(t.Context(), time.Minute)
		check(t, err, store.Renew(t.Context(), lease), store.Revoke(t.Context(), lease))
		// A write to a member that hangs has an unknown outcome.
		if isCutOff {
			check(t, put(store, "a", "1"))
		}
		if got := list(t, store, ""); len(got) != 1 {
			t.Errorf("got %q", got)
		}
	}
}
