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

// place returns the placement over the live nodes, and the links to all but the first.
func (b *Broker) place() (placement, []*link) {
	if b.config.Peers == nil {
		return nil, nil
	}
	peers := b.config.Peers()
	seeds, links := placement{xxh3.HashString(b.config.Name)}, make([]*link, len(peers))
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, peer := range peers {
		if b.links[peer] == nil {
			b.links[peer] = newLink(peer.Conn, false)
		}
		seeds, links[i] = append(seeds, xxh3.HashString(peer.Name)), b.links[peer]
	}
	for peer, l := range b.links {
		if len(b.links) > len(peers) && !slices.Contains(peers, peer) {
			l.closeIdle()
			delete(b.links, peer)
		}
	}
	return seeds, links
}
