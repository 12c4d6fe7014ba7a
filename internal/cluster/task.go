package cluster

import (
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// start runs a task that Close waits for. After an internal error, which is logged, the
// node goes on without it.
func (n *Node) start(task func()) {
	n.tasks.Go(func() { _ = survive(task) })
}

// startDuty runs a task that the node needs until it closes. If that ends early the
// node leaves the cluster, so that it holds no claim.
func (n *Node) startDuty(name string, duty func()) {
	n.tasks.Go(func() {
		if err := survive(duty); n.ctx.Err() == nil {
			n.config.Logger.Error("the node leaves the cluster, as it can no longer "+name, "error", err)
			n.cancel(errClosed)
		}
	})
}

func survive(task func()) (err error) {
	defer pgerr.Recover(&err)
	task()
	return nil
}

// After runs task after a while, unless the node closes first. Close waits for it.
func (n *Node) After(wait time.Duration, task func()) {
	n.start(func() {
		if pause(n.ctx, nil, wait) == nil {
			task()
		}
	})
}
