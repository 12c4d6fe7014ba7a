package worker

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
	"google.golang.org/grpc"

	"github.com/terrace/terrace/internal/storage"
)

// Peer is another node.
type Peer struct {
	// Name decides which segments the node gets, so it should outlast a restart, as
	// the node's cache does.
	Name string
	Conn grpc.ClientConnInterface
}

// placement divides parts between nodes by rendezvous hashing: a segment goes to
// the node with whose seed it hashes highest. All brokers so agree, and a node that
// comes or goes moves only its own segments. The first seed is the broker's.
type placement []uint64

// share returns the parts of a node. Chunks stay with the broker, which has them.
func (p placement) share(node int) storage.Share {
	return func(part uint64, isChunk bool) bool {
		if isChunk {
			return node == 0
		}
		var id [8]byte
		binary.LittleEndian.PutUint64(id[:], part)
		own := xxh3.HashSeed(id[:], p[node])
		for other, seed := range p {
			if score := xxh3.HashSeed(id[:], seed); score > own || score == own && other < node {
				return false
			}
		}
		return true
	}
}

// modestCost is the most that a share costs, in about nanoseconds, of a fragment that
// spares its database's writer. All reads and writes depend on that node, and such
// fragments may come by the thousand.
const modestCost = 10e6

// spared names the node that gets no share of a fragment, if there is one.
func (b *Broker) spared(database uint64, cost float64) string {
	if cost > modestCost || b.config.Writer == nil || b.config.SpreadAll {
		return ""
	}
	return b.config.Writer(database)
}

// place returns the placement over the live nodes but one that is spared, and the
// links to all but the first.
func (b *Broker) place(spared string) (placement, []*link) {
	if b.config.Peers == nil {
		return nil, nil
	}
	peers := b.config.Peers()
	seeds, links := placement{xxh3.HashString(b.config.Name)}, make([]*link, 0, len(peers))
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, peer := range peers {
		if b.links[peer] == nil {
			b.links[peer] = linkToNode(peer.Conn)
		}
		if peer.Name != spared {
			seeds, links = append(seeds, xxh3.HashString(peer.Name)), append(links, b.links[peer])
		}
	}
	for peer, l := range b.links {
		if len(b.links) > len(peers) && !slices.Contains(peers, peer) {
			l.closeIdle()
			delete(b.links, peer)
		}
	}
	return seeds, links
}
