package feed

import (
	"sync"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

// Lag is how far a feed is behind its source.
type Lag struct {
	// Behind counts the bytes of log, or the records, that are not yet durable here.
	Behind int64
	// Retained counts the bytes that the source keeps for the feed's sake.
	Retained int64
}

// Status is what a feed is doing.
type Status struct {
	// Connected says that a run's source has reported.
	Connected bool
	// Copying, if not zero, is a table whose rows are being copied.
	Copying catalog.TableID
	Lag
	// Changes counts those that are committed, copied rows among them, and Rejected the records.
	Changes, Rejected, Commits int64
	// Committed is the time of the last commit.
	Committed time.Time
	// Delay is the age that the newest change had at its commit, or zero once the source
	// has reported that nothing is left.
	Delay time.Duration
}

// Monitor keeps a feed's status from run to run. The zero value is ready, and it is safe
// for concurrent use.
type Monitor struct {
	mu     sync.Mutex
	status Status
}

// Status returns the present one.
func (m *Monitor) Status() Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.status
}

func (m *Monitor) update(change func(*Status)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.status)
}

// Report says that the source is connected, and how far ahead. Any goroutine may call it.
func (f *Feed) Report(lag Lag) {
	f.config.Monitor.update(func(s *Status) {
		if s.Connected, s.Lag = true, lag; lag.Behind == 0 {
			s.Delay = 0
		}
	})
}

// Notice tells the operator of something that is no error. Any goroutine may call it.
func (f *Feed) Notice(notice *pgerr.Error) { f.config.notify(notice) }
