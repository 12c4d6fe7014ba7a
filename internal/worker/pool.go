package worker

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

// A process that ends is replaced after a pause, which doubles while each ends
// within steadyTime.
const (
	minPause   = 10 * time.Millisecond
	maxPause   = 2 * time.Second
	steadyTime = 5 * time.Second
)

// pool keeps a number of subprocesses running.
type pool struct {
	seats    []*seat
	restarts atomic.Int64
	stop     context.CancelFunc
	keepers  sync.WaitGroup
}

// A seat is held by one process after another.
type seat struct {
	tenure atomic.Pointer[tenure]
	// running counts its fragments.
	running atomic.Int64
	// trial has room for one fragment that is run again. If that ends the process
	// once more, the others whom it took along do not share its fate.
	trial chan struct{}
}

// tenure is a process in its seat. Once there is a next one, replaced is closed.
type tenure struct {
	*process
	replaced chan struct{}
}

func newPool(size int, start func(context.Context) *process, logger *slog.Logger) (*pool, error) {
	ctx, stop := context.WithCancel(context.Background())
	p := &pool{stop: stop}
	for range size {
		s, first := &seat{trial: make(chan struct{}, 1)}, start(ctx)
		if first.hasEnded() {
			p.close()
			return nil, first.exit
		}
		s.tenure.Store(&tenure{first, make(chan struct{})})
		p.seats = append(p.seats, s)
		p.keepers.Go(func() { p.keep(ctx, s, start, logger) })
	}
	return p, nil
}

// close kills the processes, and waits until they are gone.
func (p *pool) close() {
	p.stop()
	p.keepers.Wait()
}

func (p *pool) keep(ctx context.Context, s *seat, start func(context.Context) *process, logger *slog.Logger) {
	for pause := minPause; ; pause = min(2*pause, maxPause) {
		last, began := s.tenure.Load(), time.Now()
		if <-last.ended; ctx.Err() != nil {
			return
		}
		if time.Since(began) >= steadyTime {
			pause = minPause
		}
		logger.Warn("replacing a worker process", "pid", last.pid, "cause", last.exit, "pause", pause)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		s.tenure.Store(&tenure{start(ctx), make(chan struct{})})
		p.restarts.Add(1)
		close(last.replaced)
	}
}

// pick returns the seat for a fragment. A process counts memory by itself, so a
// database's statements keep to one if a limit holds for them together.
func (p *pool) pick(database uint64, isLimited bool) *seat {
	if isLimited {
		return p.seats[database%uint64(len(p.seats))]
	}
	best := p.seats[0]
	for _, s := range p.seats[1:] {
		if s.burden() < best.burden() {
			best = s
		}
	}
	return best
}

func (s *seat) burden() int64 {
	const troubled = 1 << 32
	if s.tenure.Load().hasEnded() || len(s.trial) > 0 {
		return troubled + s.running.Load()
	}
	return s.running.Load()
}

// occupant returns the seat's process. If that has ended, it waits for the next.
func (s *seat) occupant(ctx context.Context) (*process, error) {
	if t := s.tenure.Load(); t.hasEnded() {
		select {
		case <-t.replaced:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return s.tenure.Load().process, nil
}
