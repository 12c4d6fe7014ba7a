package join

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/vector"
)

// partProber probes a left block in parts, each against the right rows that are indexed for it.
type partProber struct {
	*prober
	// ready indexes the right rows for some next left rows, and takes those. It reports
	// false if it has worked, but taken none yet.
	ready func() (bool, error)

	left, part *vector.Batch
	// from is the first left row that is not yet taken.
	from   int
	status flow.Status
}

func newPartProber(s *spec, ready func() (bool, error)) partProber {
	return partProber{prober: newProber(newSide(s)), ready: ready, part: s.site.NewBatch(s.probeColumns)}
}

// take makes the left rows up to one the next part.
func (p *partProber) take(to int) {
	p.part.Slice(p.left, p.from, to)
	p.from = to
}

// Push implements flow.Operator.
func (p *partProber) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	p.left, p.from, p.status = in, 0, flow.NeedInput
	return p.Resume()
}

// Resume implements flow.Expander.
func (p *partProber) Resume() (out *vector.Batch, status flow.Status, err error) {
	var taken bool
	if p.status == flow.HaveMore {
		out, p.status, err = p.prober.Resume()
	} else if taken, err = p.ready(); taken && err == nil {
		out, p.status, err = p.prober.Push(p.part)
	}
	if p.from < p.left.Rows {
		return out, flow.HaveMore, err
	}
	return out, p.status, err
}
