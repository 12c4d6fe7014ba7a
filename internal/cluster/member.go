package cluster

import (
	"crypto/hmac"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// The keys in the shared metadata. All but lastIDKey hang on a node's lease.
const (
	prefix       = "cluster/"
	lastIDKey    = prefix + "last-node"
	memberPrefix = prefix + "node/"
	writerPrefix = prefix + "writer/"
)

// MaxNodes is the most nodes that are live at once.
const MaxNodes = 2047

// protocol is the version of the keys and of the calls between nodes. It changes
// only when two releases cannot run side by side.
const protocol = 1

// Member describes a node.
type Member struct {
	// ID is that of the process. It is never used again.
	ID      uint64 `json:"id"`
	Address string `json:"address"`
	// Draining says that the node is about to leave, and wants no new work.
	Draining    bool      `json:"draining"`
	Started     time.Time `json:"started"`
	Cores       int       `json:"cores"`
	MemoryLimit int64     `json:"memory_limit"`
}

// Number is from 1 to MaxNodes, and differs from that of every other live node.
func (m Member) Number() int32 { return int32((m.ID-1)%MaxNodes) + 1 }

// memberRecord also has what a newcomer must agree with. Otherwise it could claim
// databases, and no other node could reach it.
type memberRecord struct {
	Member
	Protocol int    `json:"protocol"`
	TLS      bool   `json:"tls"`
	Mark     []byte `json:"mark"`
}

func (n *Node) recordOf(m Member) memberRecord {
	return memberRecord{m, protocol, n.config.RPC.TLS != nil, n.rpc.Sign("member", number(m.ID))}
}

func number(n uint64) []byte { return strconv.AppendUint(nil, n, 10) }

func memberKey(id uint64) string { return memberPrefix + string(number(id)) }

// Self describes this node.
func (n *Node) Self() Member { return *n.self.Load() }

// liveNow reads the members, whom the view may know only later.
func (n *Node) liveNow() (records []memberRecord, err error) {
	var entries []meta.Entry
	err = n.config.Meta.View(func(r meta.Reader) (err error) {
		entries, err = r.List(memberPrefix)
		return err
	})
	records = make([]memberRecord, len(entries))
	for i, entry := range entries {
		if bad := json.Unmarshal(entry.Value, &records[i]); bad != nil {
			return nil, damaged(entry.Key, bad)
		}
	}
	return records, err
}

func damaged(key string, cause error) error {
	return pgerr.New(pgerr.DataCorrupted, "the key %q in etcd is damaged: %w", key, cause)
}

// checkAgreement refuses a cluster in which a live node is set up differently.
func (n *Node) checkAgreement() error {
	live, err := n.liveNow()
	for _, theirs := range live {
		switch ours := n.recordOf(theirs.Member); {
		case theirs.Protocol != ours.Protocol:
			return fmt.Errorf("the node at %s speaks protocol %d, and this release %d", theirs.Address, theirs.Protocol, ours.Protocol)
		case !hmac.Equal(theirs.Mark, ours.Mark):
			return fmt.Errorf("the node at %s has another secret", theirs.Address)
		case theirs.TLS != ours.TLS:
			return fmt.Errorf("of this node and the one at %s only one has TLS, which all need or none", theirs.Address)
		}
	}
	return err
}

// takeID gives the node the next id whose number is free.
func (n *Node) takeID() error {
	live, err := n.liveNow()
	if err != nil {
		return err
	}
	if len(live) >= MaxNodes {
		return errors.New("it has as many nodes as it can")
	}
	self := n.Self()
	err = n.config.Meta.Update(func(tx meta.Tx) error {
		last, err := tx.Get(lastIDKey)
		if err != nil {
			return err
		}
		if self.ID, err = strconv.ParseUint("0"+string(last), 10, 64); err != nil {
			return damaged(lastIDKey, err)
		}
		for self.ID++; slices.ContainsFunc(live, func(r memberRecord) bool { return r.Number() == self.Number() }); {
			self.ID++
		}
		return tx.Put(lastIDKey, number(self.ID))
	})
	if err == nil {
		n.self.Store(&self)
	}
	return err
}

// announce writes the node's record. The caller holds announcing.
func (n *Node) announce(lease meta.Lease) (meta.Revision, error) {
	self := n.Self()
	value, err := json.Marshal(n.recordOf(self))
	if err != nil {
		return 0, err
	}
	return n.config.Meta.Transact(n.ctx, func(tx meta.SharedTx) error { return tx.PutLeased(memberKey(self.ID), value, lease) })
}
