package servicetest

import (
	"context"
	"errors"
	"net/http"
	"testing"
)

// Etcd is a cluster of one etcd member. It compacts its history every few seconds.
type Etcd struct {
	*Process
	// Address is the HOST:PORT for clients, without TLS.
	Address string
}

// StartEtcd starts an empty etcd and waits until it has a leader.
func StartEtcd(t testing.TB) *Etcd {
	t.Helper()
	ports := FreePorts(t, 2)
	address := host + ":" + ports[0]
	clients, peers := "http://"+address, "http://"+host+":"+ports[1]
	healthy := func(ctx context.Context) error { return get(ctx, clients+"/health") }
	return &Etcd{Address: address, Process: startProcess(t, t.TempDir(), healthy, nil, "etcd", "--name=test", "--data-dir=data",
		"--listen-client-urls="+clients, "--advertise-client-urls="+clients,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=test="+peers,
		"--auto-compaction-mode=periodic", "--auto-compaction-retention=5s", "--logger=zap", "--log-level=warn")}
}

func get(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}
