//go:build integration

package integration

import (
	"context"
	"flag"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/servicetest"
)

var (
	nemesisSeed   = flag.Uint64("nemesis.seed", 1, "chooses the faults, their order and their lengths")
	nemesisRounds = flag.Int("nemesis.rounds", 8, "how often faults strike the cluster")
)

const (
	clientsPerNode = 3
	// writesPerRound is how many writes must succeed on each node after each round.
	writesPerRound = 30
	// A fault is over within a lease's time, or outlasts it.
	shortFault, longFault = 2 * time.Second, 8 * time.Second
	longestRound          = 40 * time.Second
)

// fault breaks something of a node, or of the whole cluster, and returns what mends it.
type fault struct {
	name   string
	strike func(n *node) (mend func())
}

type proxy = servicetest.Proxy

func linkFault(name string, link func(*node) *proxy, strike func(*proxy)) fault {
	return fault{name, func(n *node) func() {
		strike(link(n))
		return link(n).Restore
	}}
}

func toEtcd(n *node) *proxy    { return n.toEtcd }
func toS3(n *node) *proxy      { return n.toS3 }
func fromPeers(n *node) *proxy { return n.fromPeers }

// dropAnswers lets requests take effect, and loses what is said of them.
func dropAnswers(p *proxy) {
	p.HoldAnswers()
	time.Sleep(300 * time.Millisecond)
	p.Cut()
}

var (
	processFaults = []fault{
		{"kill", func(n *node) func() {
			n.stop(syscall.SIGKILL)
			return n.start
		}},
		{"pause", func(n *node) func() {
			n.signal(syscall.SIGSTOP)
			return func() { n.signal(syscall.SIGCONT) }
		}},
		{"drain", func(n *node) func() {
			n.stop(syscall.SIGTERM)
			return n.start
		}},
		{"kill etcd", func(n *node) func() {
			n.cluster.etcd.Kill()
			return n.cluster.etcd.Restart
		}},
		{"pause etcd", func(n *node) func() {
			n.cluster.etcd.Pause()
			return n.cluster.etcd.Resume
		}},
		{"pause S3", func(n *node) func() {
			n.cluster.s3.Pause()
			return n.cluster.s3.Resume
		}},
		{"isolate", func(n *node) func() {
			n.links((*proxy).BlackHole)
			return func() { n.links((*proxy).Restore) }
		}},
		{"kill S3", func(n *node) func() {
			n.cluster.s3.Kill()
			return n.cluster.s3.Restart
		}},
	}
	linkFaults = []fault{
		linkFault("cut etcd", toEtcd, (*proxy).Cut),
		linkFault("black-hole etcd", toEtcd, (*proxy).BlackHole),
		linkFault("drop etcd's answers", toEtcd, dropAnswers),
		linkFault("cut S3", toS3, (*proxy).Cut),
		linkFault("black-hole S3", toS3, (*proxy).BlackHole),
		linkFault("drop S3's answers", toS3, dropAnswers),
		linkFault("black-hole peers", fromPeers, (*proxy).BlackHole),
		linkFault("drop answers to peers", fromPeers, dropAnswers),
	}
)

// deck deals each fault once, in a random order, before any comes again.
func deck(random *rand.Rand, faults []fault) func() fault {
	var order []int
	return func() fault {
		if len(order) == 0 {
			order = random.Perm(len(faults))
		}
		next := faults[order[0]]
		order = order[1:]
		return next
	}
}

// testNemesis has clients use registers on every node, while in each round a fault of a
// process and one of a link strike together. After each, every node must take writes again.
func testNemesis(t *testing.T, c *cluster) {
	c.grow(3)
	h := newHistory(t, c.nodes[0].connect())
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	doors := make([]door, len(c.nodes))
	recovered := func() {
		for i, n := range c.nodes {
			doors[i].url.Store(new(n.url()))
		}
		for i := range doors {
			before := doors[i].writes.Load()
			eventually(t, "every node takes writes", func() bool { return doors[i].writes.Load() >= before+writesPerRound })
		}
	}
	for i := range clientsPerNode * len(doors) {
		running.Go(func() { h.use(ctx, &doors[i%len(doors)], i) })
	}
	running.Go(func() { h.maintain(ctx, doors) })
	recovered()

	random := rand.New(rand.NewPCG(*nemesisSeed, 0))
	nextOfProcess, nextOfLink := deck(random, processFaults), deck(random, linkFaults)
	for round := range *nemesisRounds {
		writer, others := c.roles()
		victims := []*node{writer, writer, writer, writer, others[0], others[1]}
		first, second := nextOfProcess(), nextOfLink()
		a, b := victims[random.IntN(len(victims))], victims[random.IntN(len(victims))]
		length := time.Duration(random.Int64N(int64(shortFault)))
		if random.IntN(2) == 0 {
			length += longFault - shortFault/2
		}
		t.Logf("round %d at %.1f s, writer %s: %s (%s) and %s (%s) for %.1f s",
			round, h.now().Seconds(), writer, first.name, a, second.name, b, length.Seconds())
		mendLink := second.strike(b)
		mendProcess := first.strike(a)
		time.Sleep(length)
		mendLink()
		mendProcess()
		recovered()
	}
	stop()
	running.Wait()
	h.check(c.connectAll())
}
