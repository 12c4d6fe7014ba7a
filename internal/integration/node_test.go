//go:build integration

package integration

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/servicetest"
)

const (
	clusterSecret = "known to the nodes of a test"
	countNodes    = "SELECT count(*) FROM terrace.nodes"
)

// cluster is nodes with an etcd of their own, and a prefix of their own in a shared S3.
type cluster struct {
	t      *testing.T
	etcd   *servicetest.Etcd
	s3     *servicetest.S3
	prefix string
	nodes  []*node
}

// node is a server that reaches etcd and S3, and is reached by its peers, through its own proxies.
type node struct {
	*server
	cluster                 *cluster
	dir                     string
	flags                   []string
	toEtcd, toS3, fromPeers *servicetest.Proxy
}

// newCluster returns a cluster that has no nodes yet.
func newCluster(t *testing.T, s3 *servicetest.S3) *cluster {
	return &cluster{t: t, etcd: servicetest.StartEtcd(t), s3: s3, prefix: t.Name() + "/"}
}

// grow starts nodes, all at once.
func (c *cluster) grow(count int, flags ...string) *cluster {
	for range count {
		n := c.newNode(flags...)
		n.server = launch(c.t, n.serveCommand())
		c.nodes = append(c.nodes, n)
	}
	for _, n := range c.nodes {
		n.reachable()
	}
	for _, conn := range c.connectAll() {
		eventually(c.t, "the nodes know each other", func() bool { return scalar[int](c.t, conn, countNodes) == len(c.nodes) })
		conn.Close(c.t.Context())
	}
	return c
}

// newNode returns a node that does not run yet.
func (c *cluster) newNode(flags ...string) *node {
	return &node{
		cluster: c, dir: c.t.TempDir(), flags: flags, toEtcd: servicetest.NewProxy(c.t, c.etcd.Address),
		toS3: servicetest.NewProxy(c.t, c.s3.Address), fromPeers: servicetest.NewProxy(c.t, ""),
	}
}

func (c *cluster) store() string {
	return "s3://" + servicetest.Bucket + "/" + strings.TrimSuffix(c.prefix, "/")
}

// files returns the names of the cluster's objects that have an ending.
func (c *cluster) files(ending string) []string {
	return slices.DeleteFunc(c.s3.Keys(c.t, c.prefix), func(key string) bool { return !strings.HasSuffix(key, ending) })
}

// writerOf asks a node which one writes a database, without using that database unless it is main.
func (n *node) writerOf(database string) *node {
	n.t.Helper()
	conn := n.connect()
	defer conn.Close(n.t.Context())
	address := scalar[string](n.t, conn, "SELECT coalesce(max(address), '') FROM terrace.nodes WHERE ', ' || writes || ', ' LIKE $1", "%, "+database+", %")
	for _, other := range n.cluster.nodes {
		if other.fromPeers.Address == address {
			return other
		}
	}
	return nil
}

// roles returns the writer of main, and the other nodes. All nodes must be running.
func (c *cluster) roles() (writer *node, others []*node) {
	c.t.Helper()
	eventually(c.t, "main has a writer", func() bool {
		writer = c.nodes[0].writerOf("main")
		return writer != nil
	})
	return writer, slices.DeleteFunc(slices.Clone(c.nodes), func(n *node) bool { return n == writer })
}

// command returns a terrace command that knows the way to the node's etcd and S3.
func (n *node) command(arguments ...string) *exec.Cmd {
	c := n.cluster
	cmd := command(c.t, binary, slices.Concat(arguments, []string{"--etcd", n.toEtcd.Address, "--store", c.store()})...)
	cmd.Env = slices.Concat(cmd.Env, servicetest.AWSEnv(n.toS3.Address), []string{"TERRACE_CLUSTER_SECRET=" + clusterSecret})
	return cmd
}

func (n *node) serveCommand() *exec.Cmd {
	return n.command(slices.Concat([]string{"serve", "--data", n.dir, "--rpc", "127.0.0.1:0", "--advertise", n.fromPeers.Address, "--memory", "1GiB"}, anyPorts, n.flags)...)
}

// start runs the node, also again after it has stopped.
func (n *node) start() {
	n.cluster.t.Helper()
	n.server = launch(n.cluster.t, n.serveCommand())
	n.reachable()
}

// reachable waits until the node listens, and leads its peers there.
func (n *node) reachable() {
	n.t.Helper()
	n.fromPeers.SetTarget(n.await(`rpc: +(\S+)\n`))
	n.listening()
}

// stop also keeps the peers from a port that another process may get.
func (n *node) stop(signal syscall.Signal) {
	n.t.Helper()
	n.server.stop(signal)
	n.fromPeers.SetTarget("")
}

func (n *node) String() string { return "node " + strconv.Itoa(slices.Index(n.cluster.nodes, n)) }

// refuses checks that a node's command ends by itself, with a message.
func refuses(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), want) {
		t.Errorf("got %v and %s, want a refusal that says %q", cmd.ProcessState, output, want)
	}
}

func (n *node) signal(signal syscall.Signal) {
	n.t.Helper()
	if err := n.cmd.Process.Signal(signal); err != nil {
		n.t.Fatal(err)
	}
}

// links calls a method of each of the node's proxies.
func (n *node) links(method func(*servicetest.Proxy)) {
	for _, p := range []*servicetest.Proxy{n.toEtcd, n.toS3, n.fromPeers} {
		method(p)
	}
}

// metric returns the sum of the series whose name and labels begin with prefix.
func (s *server) metric(prefix string) (sum float64) {
	s.t.Helper()
	page, _ := s.web("admin").expect("GET /metrics", "", 200, "\n"+prefix)
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, prefix) {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			if err != nil {
				s.t.Fatal(err)
			}
			sum += value
		}
	}
	return sum
}

// eventually waits for a condition.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(patience / 2); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("waited in vain until " + what)
		}
	}
}
