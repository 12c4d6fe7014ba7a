package subscription

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/storage"
)

// Live is what only the process that writes a database knows of one of its feeds. The
// counts are since it became the writer.
type Live struct {
	ID catalog.SubscriptionID
	feed.Status
	// Failure is the error of the last try, unless the feed has connected since.
	Failure string
	Retries int64
	// Measured says that the Status has the WAL that the slot retains.
	Measured bool
}

// Live returns that of each feed of a database, if this process writes it.
func (s *Supervisor) Live(database uint64) (list []Live) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.runners {
		if r.database == database && r.wanted != nil {
			list = append(list, r.live())
		}
	}
	return list
}

func (r *runner) live() Live {
	live := Live{ID: r.id, Status: r.monitor.Status(), Retries: r.retries}
	switch {
	case !r.wanted.Enabled:
		if live.Connected, live.Measured = false, r.retained != nil && r.wanted.MayHaveSlot(); live.Measured {
			live.Retained = *r.retained
		}
	case live.Connected:
		live.Measured = r.wanted.MayHaveSlot()
	default:
		live.Failure = r.failure
	}
	return live
}

// State says in a word what a feed does.
type State string

// The states.
const (
	Paused   State = "paused"
	Starting State = "starting"
	Copying  State = "copying"
	Running  State = "running"
	Retrying State = "retrying"
)

// States lists them all.
var States = []State{Paused, Starting, Copying, Running, Retrying}

// Report says how a feed fares.
type Report struct {
	Subscription *catalog.Subscription
	State        State
	// Error is what has paused the feed, or makes it try again.
	Error string
	Live
	feed.Progress
	// Kept counts the rejected records that are there, and Stale the tables that are not followed.
	Kept, Stale int64
}

// Reports returns one for each subscription of a snapshot.
func Reports(snapshot *storage.Snapshot, live []Live) (reports []Report, err error) {
	for _, s := range snapshot.Catalog().Subscriptions {
		r := Report{Subscription: s, Kept: feed.CountRejections(snapshot, s.ID)}
		if r.Progress, err = feed.ProgressOf(snapshot, s.ID); err != nil {
			return nil, err
		}
		for _, table := range r.Tables {
			if table.State == feed.Stale {
				r.Stale++
			}
		}
		for _, l := range live {
			if l.ID == s.ID {
				r.Live = l
			}
		}
		r.State, r.Error = r.state()
		reports = append(reports, r)
	}
	return reports, nil
}

func (r *Report) state() (_ State, reason string) {
	switch s := r.Subscription; {
	case !s.Enabled && s.Restored:
		return Paused, "restored from a backup"
	case !s.Enabled:
		return Paused, s.Fault
	case r.Copying != 0:
		return Copying, ""
	case r.Connected:
		return Running, ""
	case r.Failure != "":
		return Retrying, r.Failure
	}
	return Starting, ""
}
