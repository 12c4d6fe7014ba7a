package worker

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan/wire"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/worker/ship"
)

// service is the worker, in a subprocess or on a node.
type service struct {
	UnimplementedWorkerServer
	borrower  *storage.Borrower
	pool      *memory.Pool
	scheduler *exec.Scheduler
	spill     *spill.Dir
	fragments fragmentCache
	budgets   budgets
}

// runner runs the fragments of one stream.
type runner struct {
	*service
	receiver *ship.Receiver
	// shipped holds the rows that have come. As in the broker, they count towards no
	// statement's limit.
	shipped, arena *memory.Arena
	env            eval.Env
	replier        replier
}

// workerEnd is a worker's end of a stream. Its context ends with the broker's end.
type workerEnd interface {
	Context() context.Context
	Recv() (*Request, error)
	Send(*Reply) error
}

// Run implements WorkerServer.
func (s *service) Run(stream grpc.BidiStreamingServer[Request, Reply]) error { return s.serve(stream) }

func (s *service) serve(stream workerEnd) (err error) {
	defer pgerr.Recover(&err)
	r := &runner{service: s, receiver: ship.NewReceiver(s.borrower), shipped: s.pool.NewArena(), arena: s.pool.NewArena()}
	r.replier.stream = stream
	defer r.dropShipment()
	// The broker reads nothing before it has sent the task, so an error waits for that.
	var failure error
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if failure == nil {
			failure = r.accept(stream.Context(), request)
		}
		if request.Task != nil {
			r.dropShipment()
			if err := r.replier.finish(failure); err != nil {
				return err
			}
			failure = nil
		}
	}
}

func (r *runner) dropShipment() {
	r.receiver.Close()
	r.shipped.Release()
}

// accept takes a piece of a shipment, and runs the task if it comes with one.
func (r *runner) accept(ctx context.Context, request *Request) (err error) {
	defer pgerr.Recover(&err)
	task := request.Task
	if err := r.receiver.Add(r.shipped, request.Shipment); err != nil || task == nil {
		return err
	}
	c, err := r.fragments.get(task.Database, task.Fragment)
	if err != nil {
		return err
	}
	if err := r.renew(ctx, task, c); err != nil {
		return err
	}
	snapshot, err := r.receiver.Open(c.scans)
	if err != nil {
		return err
	}
	program := c.take(task.Analyze)
	if err := r.execute(task, c, program, snapshot); err != nil {
		return err
	}
	if !task.Analyze {
		c.keep(program)
	}
	return nil
}

// renew gives expressions what the broker's would have.
func (r *runner) renew(ctx context.Context, task *Task, c *compiled) (err error) {
	env := &r.env
	env.Renew()
	env.Context, env.Now = ctx, task.Now
	if len(task.Failed) > 0 {
		env.Failed = map[int]error{}
	}
	for slot, failure := range task.Failed {
		env.Failed[int(slot)] = failure.Decode()
	}
	if env.Zone == nil || env.Zone.String() != string(task.Zone) {
		if env.Zone, err = types.LoadZone(string(task.Zone)); err != nil {
			return err
		}
	}
	env.Slots, err = wire.DecodeSlots(env.Slots[:0], task.Slots, c.query)
	return err
}

func (r *runner) execute(task *Task, c *compiled, program *exec.Program, snapshot *storage.Snapshot) error {
	budget := r.budgets.enter(r.pool, task)
	defer r.budgets.leave(budget)
	r.arena.Within(budget.arena)
	defer r.arena.Release()
	program.Start(exec.Run{
		Env: &r.env, Snapshot: snapshot, Arena: r.arena, Scheduler: r.scheduler, Spill: r.spill,
		Database: task.Database, Tenant: task.Tenant,
	})
	defer program.Stop()
	if r.replier.begin(); task.Analyze {
		r.replier.actuals = func() []byte { return c.actuals(program) }
	}
	for {
		batch, err := program.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := r.replier.add(batch); err != nil {
			return err
		}
	}
}
