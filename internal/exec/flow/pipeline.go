package flow

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/vector"
)

// checkedSteps is how many steps a batch takes between two looks for a cancel.
const checkedSteps = 8

// A step is a stage in its place. The pipelines of a stream share it.
type step struct {
	site   *Site
	stage  Stage
	serial bool
	epoch  uint64 // Of the execution that opened it.
	done   bool
}

type pipeline struct {
	site          *Site
	source        Source
	steps         []*step
	serial, pulls bool

	// work is that of the execution with an epoch.
	epoch   uint64
	work    Work
	claimed atomic.Int64
	lanes   []*lane
	// building serializes the making of lanes, so that stages need no lock.
	building sync.Mutex
}

// open opens the steps from the last to the first, so that a join has built its
// table, and told the scans below of its keys, before those start.
func (p *pipeline) open() error {
	p.work, p.epoch = Work{}, p.site.Env.Epoch
	p.claimed.Store(0)
	if n := p.site.Scheduler.Lanes(); len(p.lanes) != n {
		p.lanes = make([]*lane, n)
	}
	for _, l := range p.lanes {
		if l != nil {
			l.reading, l.pending = false, l.pending[:0]
		}
	}
	for _, s := range slices.Backward(p.steps) {
		if epoch := p.site.Env.Epoch; s.epoch != epoch {
			status, err := s.stage.Open()
			if err != nil {
				return err
			}
			s.epoch, s.done = epoch, status == Done
		}
		if s.done {
			return nil
		}
	}
	var err error
	p.work, err = p.source.Open()
	return err
}

// width returns how many lanes could be kept busy.
func (p *pipeline) width() int {
	if p.serial {
		return min(1, p.work.Morsels)
	}
	return min(len(p.lanes), p.work.Morsels)
}

// run takes turns on some lanes, which cover about so many rows, until they end.
func (p *pipeline) run(lanes, rows int, t turn) error {
	if !p.pulls {
		return p.site.Scheduler.run(&p.site.Owner, lanes, rows, t)
	}
	for began := time.Now(); ; {
		if more, err := t(0); err != nil || !more {
			return err
		}
		if time.Since(began) >= inlineTime {
			runtime.Gosched()
			yieldThread()
			began = time.Now()
		}
	}
}

// claim returns the next morsel that no lane has taken.
func (p *pipeline) claim() (morsel int, ok bool) {
	morsel = int(p.claimed.Add(1)) - 1
	return morsel, morsel < p.work.Morsels
}

// busy reports whether a lane is within a morsel.
func (p *pipeline) busy(index int) bool {
	l := p.lanes[index]
	return l != nil && (l.reading || len(l.pending) > 0)
}

// begin sets a lane on a morsel.
func (p *pipeline) begin(index, morsel int) error {
	if p.lanes[index] == nil {
		p.lanes[index] = p.newLane()
	}
	l := p.lanes[index]
	l.reading = true
	defer p.site.Meter.stop(p.site.Meter.start(), nil)
	return l.reader.Seek(morsel)
}

func (p *pipeline) newLane() *lane {
	p.building.Lock()
	defer p.building.Unlock()
	l := &lane{pipeline: p, reader: p.source.NewReader()}
	for _, s := range p.steps {
		p.site.Env.CheckCancel()
		l.operators = append(l.operators, s.stage.NewOperator())
	}
	return l
}

type lane struct {
	pipeline  *pipeline
	reader    Reader
	operators []Operator
	reading   bool
	// pending lists, in order, the operators that have more for their last input.
	pending []int
}

// advance pushes one batch as far down a busy lane as it goes, and returns
// what comes out at the end, if anything does.
func (l *lane) advance() (batch *vector.Batch, err error) {
	p := l.pipeline
	if err := p.site.Err(); err != nil {
		return nil, err
	}
	next := 0
	if n := len(l.pending); n > 0 {
		next, l.pending = l.pending[n-1]+1, l.pending[:n-1]
		batch, err = l.operate(next-1, nil)
	} else {
		began := p.site.Meter.start()
		batch, err = l.reader.Next()
		p.site.Meter.stop(began, batch)
		l.reading = batch != nil
	}
	for ; err == nil && batch != nil && batch.Rows > 0; next++ {
		if next == len(l.operators) {
			return batch, nil
		}
		if next%checkedSteps == checkedSteps-1 {
			p.site.Env.CheckCancel()
		}
		batch, err = l.operate(next, batch)
	}
	return nil, err
}

// operate pushes a batch to an operator or, given none, resumes it.
func (l *lane) operate(index int, in *vector.Batch) (out *vector.Batch, err error) {
	p := l.pipeline
	s := p.steps[index]
	var status Status
	began := s.site.Meter.start()
	if in != nil {
		out, status, err = l.operators[index].Push(in)
	} else {
		out, status, err = l.operators[index].(Expander).Resume()
	}
	s.site.Meter.stop(began, out)
	switch status {
	case HaveMore:
		l.pending = append(l.pending, index)
	case Done:
		s.done, l.reading, l.pending = true, false, l.pending[:0]
		p.claimed.Store(int64(p.work.Morsels))
	case NeedInput:
	}
	return out, err
}
