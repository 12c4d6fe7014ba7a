package exec

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/sort"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// Workers runs fragments in other processes.
type Workers interface {
	// Prepare returns the fragment under an exchange. It is analyzed if site has a meter.
	Prepare(exchange *plan.Node, site *flow.Site) (Fragment, error)
}

// Fragment serves one execution after another, on the goroutine of each.
type Fragment interface {
	// Start sets the workers going, and returns the rows of each.
	Start(run *Run) ([]Share, error)
	// Stop cancels what still runs. The fragment need not have been started.
	Stop()
	// AddActuals adds what the exchange and the nodes under it have done.
	AddActuals(actuals map[*plan.Node]*plan.Actual)
}

// Share yields one worker's batches, and then nil. It may wait for the network.
type Share = sort.Input

// exchange is the source of a fragment's rows.
type exchange struct {
	node *plan.Node
	site *flow.Site
	run  *Run
	// fragment is nil until the exchange is first opened.
	fragment Fragment
	// unread holds the shares that have not ended.
	unread []Share
	// merger is nil if the shares are read one after another.
	merger *sort.Merger
}

func (c *compiler) exchange(n *plan.Node, op *plan.Exchange, site *flow.Site) *flow.Stream {
	columns := n.Inputs[0].Output
	e := &exchange{node: n, site: site, run: &c.program.run}
	if op.Spread && len(op.Merge) > 0 {
		e.merger = sort.NewMerger(site, op.Merge, columns)
	}
	c.program.exchanges = append(c.program.exchanges, e)
	return flow.NewStream(site, e, columns).Pulling()
}

// Open implements flow.Source.
func (*exchange) Open() (flow.Work, error) { return flow.Work{Morsels: 1}, nil }

// NewReader implements flow.Source.
func (e *exchange) NewReader() flow.Reader { return e }

// Seek implements flow.Reader.
func (e *exchange) Seek(int) (err error) {
	if e.fragment == nil {
		if e.fragment, err = e.run.Workers.Prepare(e.node, e.site); err != nil {
			return err
		}
	}
	if e.unread, err = e.fragment.Start(e.run); e.merger != nil {
		e.merger.Reset()
		for _, share := range e.unread {
			e.merger.Add(share)
		}
	}
	return err
}

// Next implements flow.Reader.
func (e *exchange) Next() (*vector.Batch, error) {
	if e.merger != nil {
		return e.merger.Next()
	}
	for ; len(e.unread) > 0; e.unread = e.unread[1:] {
		if batch, err := e.unread[0].Next(); batch != nil || err != nil {
			return batch, err
		}
	}
	return nil, nil
}

func (e *exchange) stop() {
	if e.unread = nil; e.fragment != nil {
		e.fragment.Stop()
	}
}

func (e *exchange) addActuals(actuals map[*plan.Node]*plan.Actual) {
	for node := range e.node.Inputs[0].All() {
		actuals[node] = new(plan.Actual)
	}
	if e.fragment != nil {
		e.fragment.AddActuals(actuals)
	}
}
