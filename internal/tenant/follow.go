package tenant

import (
	"context"
	"encoding/json"
	"time"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// watchPatience is how long Sync waits for the watch, before it reads everything.
const watchPatience = 500 * time.Millisecond

// publication is a state, with a channel that is closed when a newer one is current.
type publication struct {
	state    *State
	replaced chan struct{}
}

// publish makes a state the current one, unless that is as new.
func (r *Registry) publish(state *State) {
	r.publishing.Lock()
	defer r.publishing.Unlock()
	if last := r.latest.Load(); state.Revision() > last.state.Revision() {
		r.latest.Store(&publication{state, make(chan struct{})})
		close(last.replaced)
	}
}

// Wait returns the current state, once it has at least some revision.
func (r *Registry) Wait(ctx context.Context, revision uint64) (*State, error) {
	for {
		latest := r.latest.Load()
		if latest.state.Revision() >= revision {
			return latest.state, nil
		}
		select {
		case <-latest.replaced:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// Follow applies the edits of other nodes as they are made, until ctx ends.
func (r *Registry) Follow(ctx context.Context, store meta.Shared) {
	r.following.Store(true)
	defer r.following.Store(false)
	// The current state is never older than the watch, unless a record was unreadable.
	// It then stays as it is until all is readable, and Sync reports the damage.
	missed := false
	store.Watch(ctx, prefix, func(changes meta.Changes) {
		if missed {
			missed = r.reload() != nil
		} else {
			missed = r.apply(changes) != nil
		}
	})
}

// apply may be given changes of which the current state has some or all.
func (r *Registry) apply(changes meta.Changes) error {
	records := make(map[string][]byte, len(changes.Records))
	for _, record := range changes.Records {
		records[record.Key] = record.Value
	}
	base := r.State()
	if revision, err := revisionOf(records[headerKey]); err != nil || revision <= base.Revision() {
		return err
	}
	if changes.Reset {
		base = emptyState()
	}
	state, err := base.with(records)
	if err == nil {
		r.publish(state)
	}
	return err
}

// Sync returns once the current state has every edit that was made before the call.
func (r *Registry) Sync() error {
	known := r.State().Revision()
	var stored uint64
	err := r.store.View(func(tx meta.Reader) (err error) {
		stored, err = storedRevision(tx)
		return err
	})
	switch {
	case err != nil || stored == known:
		return err
	case stored < known:
		return pgerr.New(pgerr.DataCorrupted, "the list of databases has gone back from revision %d to %d", known, stored).
			WithHint("If etcd was restored or emptied, restart every node.")
	case r.following.Load():
		ctx, cancel := context.WithTimeout(context.Background(), watchPatience)
		defer cancel()
		if _, err := r.Wait(ctx, stored); err == nil {
			return nil
		}
	}
	return r.reload()
}

func (r *Registry) reload() error {
	state, err := r.load()
	if err == nil {
		r.publish(state)
	}
	return err
}

func storedRevision(tx meta.Reader) (uint64, error) {
	data, err := tx.Get(headerKey)
	if err != nil {
		return 0, err
	}
	return revisionOf(data)
}

// revisionOf returns that of a header's record, or zero for none.
func revisionOf(data []byte) (uint64, error) {
	var h header
	if data != nil {
		if err := json.Unmarshal(data, &h); err != nil {
			return 0, damaged(headerKey, err)
		}
	}
	return h.Revision, nil
}
