package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/cluster"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/session"
)

const (
	secretVariable = "TERRACE_CLUSTER_SECRET"
	// drainTime is how long a node that stops waits for the statements that run.
	drainTime = 10 * time.Second
)

// nodeFlags make a server a node of a cluster.
type nodeFlags struct {
	sharedFlags
	rpc, advertise string
}

func (f *nodeFlags) register(command *cobra.Command) {
	f.sharedFlags.register(command)
	command.Flags().StringVar(&f.rpc, "rpc", "", "`address` for the other nodes of a cluster")
	command.Flags().StringVar(&f.advertise, "advertise", "", "`address` at which they reach this one (default that of --rpc)")
}

func (f *nodeFlags) given(command *cobra.Command) bool {
	return f.sharedFlags.given(command) || anyGiven(command, "rpc", "advertise")
}

// check returns the address to listen on, which like the advertised one must be on
// loopback unless it may be open.
func (f *nodeFlags) check(open bool) (*net.TCPAddr, error) {
	if err := f.sharedFlags.check(); err != nil {
		return nil, err
	}
	if f.rpc == "" {
		return nil, errors.New("a node needs --rpc HOST:PORT, where the others reach it")
	}
	if len(os.Getenv(secretVariable)) < rpc.MinSecret {
		return nil, fmt.Errorf("set %s to a secret of at least %d bytes, the same on all nodes", secretVariable, rpc.MinSecret)
	}
	address, err := resolve("--rpc", f.rpc, open, plaintextRemedy)
	switch {
	case err != nil:
		return nil, err
	case f.advertise != "":
		return address, checkAdvertised(f.advertise, open)
	case address.IP == nil || address.IP.IsUnspecified():
		return nil, fmt.Errorf("--rpc %s names no one address for the other nodes: give --advertise HOST:PORT", f.rpc)
	}
	return address, nil
}

// checkAdvertised looks a name up only if it must, since it may be known only outside.
func checkAdvertised(text string, open bool) error {
	host, port, _ := net.SplitHostPort(text)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || host == "" || net.ParseIP(host).IsUnspecified() {
		return fmt.Errorf("--advertise needs a HOST:PORT that other nodes can reach, not %q", text)
	}
	if open {
		return nil
	}
	_, err := resolve("--advertise", text, false, plaintextRemedy)
	return err
}

// prepareNode opens the shared store, and returns what the engine needs to join.
func (s *service) prepareNode(ctx context.Context, f *serviceFlags) (_ *session.ClusterConfig, err error) {
	if s.shared, err = f.node.open(ctx); err != nil {
		return nil, err
	}
	return &session.ClusterConfig{Files: s.shared.files, Config: cluster.Config{
		Meta: s.shared.meta, Listener: s.rpc.listener,
		Self: cluster.Member{Address: cmp.Or(f.node.advertise, s.rpc.listener.Addr().String())},
		RPC:  rpc.Config{Cluster: s.shared.files.String(), Secret: os.Getenv(secretVariable), TLS: s.tls, AllowPlaintext: f.allowPlaintext},
	}}, nil
}

// drain lets a node hand its work over, while its doors are still open.
func (s *service) drain() {
	ctx, cancel := context.WithTimeout(context.Background(), drainTime)
	defer cancel()
	s.engine.Drain(ctx)
}
