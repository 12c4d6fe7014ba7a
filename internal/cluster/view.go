package cluster

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/meta"
)

// view is the cluster as the watch last showed it. It stays while the shared
// metadata cannot be reached, so it guides calls but proves nothing.
type view struct {
	revision meta.Revision
	members  map[uint64]Member
	// sorted has the members by id. It is replaced, never changed.
	sorted []Member
	// writers has the node of each database that is claimed.
	writers map[uint64]uint64
}

// Members returns the live nodes by id, this one included unless it has lost its
// lease. The caller must not change the slice.
func (n *Node) Members() []Member {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.view.sorted
}

// Writers returns the id of the node that has claimed each database.
func (n *Node) Writers() map[uint64]uint64 {
	n.mu.Lock()
	defer n.mu.Unlock()
	return maps.Clone(n.view.writers)
}

// WriterAddress returns that of the node which has claimed a database, or nothing.
func (n *Node) WriterAddress(database uint64) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.view.members[n.view.writers[database]].Address
}

func (n *Node) apply(changes meta.Changes) {
	n.mu.Lock()
	defer n.mu.Unlock()
	v, regrouped := &n.view, changes.Reset
	if changes.Reset {
		for database := range v.writers {
			n.orphan(database)
		}
		v.members, v.writers = map[uint64]Member{}, map[uint64]uint64{}
	}
	for _, record := range changes.Records {
		var err error
		if id, ok := strings.CutPrefix(record.Key, memberPrefix); ok {
			err, regrouped = v.setMember(id, record.Value), true
		} else if id, ok := strings.CutPrefix(record.Key, writerPrefix); ok {
			err = n.setWriter(id, record.Value)
		}
		if err != nil {
			n.config.Logger.Error("a change of the cluster is left out", "error", damaged(record.Key, err))
		}
	}
	if v.revision = changes.Revision; regrouped {
		n.regroup()
	}
	n.notify()
}

func (v *view) setMember(key string, value []byte) error {
	id, err := strconv.ParseUint(key, 10, 64)
	if delete(v.members, id); err != nil || value == nil {
		return err
	}
	var m Member
	if err = json.Unmarshal(value, &m); err == nil {
		v.members[id] = m
	}
	return err
}

func (n *Node) setWriter(key string, value []byte) error {
	database, err := strconv.ParseUint(key, 10, 64)
	if err != nil {
		return err
	}
	delete(n.view.writers, database)
	// A key of this node's may be left from a claim whose outcome was unknown.
	n.orphan(database)
	if value == nil {
		return nil
	}
	var holder claimRecord
	if err = json.Unmarshal(value, &holder); err == nil {
		n.view.writers[database] = holder.Node
	}
	return err
}

// regroup acts on a change of the members.
func (n *Node) regroup() {
	v := &n.view
	v.sorted = slices.SortedFunc(maps.Values(v.members), func(a, b Member) int { return cmp.Compare(a.ID, b.ID) })
	t := n.term.Load()
	if _, live := v.members[n.Self().ID]; !live && v.revision >= t.since {
		t.end()
	}
	addresses := map[string]bool{}
	for _, m := range n.withGuests(v.sorted) {
		addresses[m.Address] = true
	}
	n.rpc.Retain(func(address string) bool { return addresses[address] })
	n.lines.retain(v.members)
}
