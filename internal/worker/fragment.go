package worker

import (
	"context"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/plan/wire"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/worker/ship"
)

// fragment is the broker's end of an exchange in one program.
type fragment struct {
	broker   *Broker
	site     *flow.Site
	exchange *plan.Node
	root     *plan.Node
	packer   *ship.Packer
	// imports give the values of the fragment's slots.
	imports []*eval.Constant
	slots   []types.Value
	task    Task

	run    *exec.Run
	shares []share
	// inputs are the shares as exec takes them.
	inputs []exec.Share
	// whole is the share of a subprocess that has all parts, kept for the next execution.
	whole *processShare
}

// A share is what one worker does of a fragment.
type share interface {
	exec.Share
	// stop cancels what still runs.
	stop()
	addActuals(actuals map[*plan.Node]*plan.Actual)
}

// Prepare implements exec.Workers.
func (b *Broker) Prepare(exchange *plan.Node, site *flow.Site) (exec.Fragment, error) {
	root := exchange.Inputs[0]
	encoded, err := wire.Encode(root, site.Columns)
	if err != nil {
		return nil, err
	}
	f := &fragment{broker: b, site: site, exchange: exchange, root: root, packer: ship.NewPacker(root, site.Columns)}
	f.task.Fragment, f.task.Analyze = encoded.Bytes, site.Meter != nil
	for _, imported := range encoded.Imports {
		f.imports = append(f.imports, eval.NewConstant(imported))
	}
	f.slots = make([]types.Value, len(f.imports))
	return f, nil
}

// Start implements exec.Fragment.
func (f *fragment) Start(run *exec.Run) ([]exec.Share, error) {
	f.run, f.shares, f.inputs = run, f.shares[:0], f.inputs[:0]
	f.fillTask()
	var own storage.Share
	if f.exchange.Op.(*plan.Exchange).Spread {
		own = f.spread()
	}
	here := f.newShareHere(own)
	// The broker's own share is read first, while the others are on their way.
	f.inputs = append(f.inputs, here)
	for _, other := range f.shares {
		f.inputs = append(f.inputs, other)
	}
	f.shares = append(f.shares, here)
	return f.inputs, nil
}

func (f *fragment) fillTask() {
	run, t := f.run, &f.task
	t.Zone, t.Now, t.Failed = append(t.Zone[:0], run.Env.Zone.String()...), run.Env.Now, nil
	for slot, imported := range f.imports {
		var err error
		if f.slots[slot], err = imported.Value(run.Env); err != nil {
			if t.Failed == nil {
				t.Failed = map[int32]*rpc.Error{}
			}
			f.slots[slot], t.Failed[int32(slot)] = types.Value{}, rpc.EncodeError(err)
		}
	}
	t.Slots = wire.AppendSlots(t.Slots[:0], f.slots)
	clear(f.slots)
	t.Database, t.Tenant, t.Role = run.Database, run.Tenant, run.Limits.Role
	t.DatabaseBytes, t.RoleBytes = run.Limits.DatabaseBytes, run.Limits.RoleBytes
}

// spread starts the other nodes on their shares, and returns the broker's own.
func (f *fragment) spread() storage.Share {
	placement, links := f.broker.place(f.broker.spared(f.run.Database, f.root.Cost))
	if len(links) == 0 {
		return nil
	}
	for i, link := range links {
		s := &nodeShare{fragment: f, parts: placement.share(i + 1)}
		f.shares = append(f.shares, s)
		s.start(link)
	}
	return placement.share(0)
}

// newShareHere returns a share on this machine, which starts when it is first read.
func (f *fragment) newShareHere(parts storage.Share) share {
	switch {
	case f.broker.pool == nil:
		return &localShare{fragment: f, parts: parts}
	case parts != nil:
		return &processShare{fragment: f, parts: parts}
	case f.whole == nil:
		f.whole = &processShare{fragment: f}
	}
	return f.whole
}

// send gives a worker the task and what its scans read, and readies r for the replies.
func (f *fragment) send(ctx context.Context, c *call, l *link, parts storage.Share, r *result) error {
	r.reset(f)
	if err := c.open(ctx, l); err != nil {
		return err
	}
	order := ship.Order{Snapshot: f.run.Snapshot, Env: f.run.Env, Share: parts, Untrimmed: f.run.Untrimmed}
	last, counts, err := f.packer.Pack(c.stream.sender, order, func(piece []byte) error { return c.send(piece, nil) })
	if err != nil {
		c.abandon()
		return err
	}
	if f.task.Analyze {
		r.notePacked(f, counts)
	}
	return c.send(last, &f.task)
}

// Stop implements exec.Fragment.
func (f *fragment) Stop() {
	for _, s := range f.shares {
		s.stop()
	}
	if f.run = nil; !f.task.Analyze {
		clear(f.shares)
		clear(f.inputs)
		f.shares = f.shares[:0]
	}
}

// AddActuals implements exec.Fragment.
func (f *fragment) AddActuals(actuals map[*plan.Node]*plan.Actual) {
	actuals[f.exchange].Workers = int64(len(f.shares))
	for _, s := range f.shares {
		s.addActuals(actuals)
	}
}
