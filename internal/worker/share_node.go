package worker

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// heldBytes is how much of a node's result stays in memory. The rest is spilled.
const heldBytes = 1 << 20

// nodeShare is a share that runs on another node. Its result is held back until it
// is whole, so that whenever and however that node fails, the broker can do the
// share itself. An error that is the statement's own then arises here once more.
type nodeShare struct {
	fragment *fragment
	parts    storage.Share
	cancel   context.CancelFunc

	// Until arrived is closed, what follows belongs to the goroutine that receives.
	arrived chan struct{}
	call    call
	held    []*Reply
	spilled []spill.Extent
	err     error

	result result
	// substitute does the share of a node that has failed.
	substitute share
}

func (s *nodeShare) start(l *link) {
	var ctx context.Context
	ctx, s.cancel = context.WithCancel(s.fragment.run.Env.Context)
	if s.err = s.fragment.send(ctx, &s.call, l, s.parts, &s.result); s.err != nil {
		return
	}
	s.arrived = make(chan struct{})
	go func() {
		defer close(s.arrived)
		s.err = s.hold(s.fragment.site.Spill)
	}()
}

func (s *nodeShare) hold(file *spill.File) (err error) {
	defer pgerr.Recover(&err)
	for bytes := 0; ; {
		reply, err := s.call.receive()
		if err != nil {
			return err
		}
		if reply.Error != nil {
			return reply.Error.Decode()
		}
		if bytes += len(reply.Batches); bytes <= heldBytes && !file.Dir.Eager {
			s.held = append(s.held, reply)
		} else if err := s.spill(file, reply); err != nil {
			return err
		}
		if reply.Last {
			return nil
		}
	}
}

func (s *nodeShare) spill(file *spill.File, reply *Reply) error {
	encoded, err := proto.Marshal(reply)
	if err != nil {
		return err
	}
	at, err := file.Write(encoded)
	s.spilled = append(s.spilled, at)
	return err
}

// replay returns the next of the replies that were held back.
func (s *nodeShare) replay() (reply *Reply, err error) {
	if len(s.held) > 0 {
		reply, s.held = s.held[0], s.held[1:]
		return reply, nil
	}
	at := s.spilled[0]
	s.spilled, reply = s.spilled[1:], new(Reply)
	encoded := make([]byte, at.Size)
	if err := s.fragment.site.Spill.Read(encoded, at); err != nil {
		return nil, err
	}
	return reply, proto.Unmarshal(encoded, reply)
}

func (s *nodeShare) wait() {
	if s.arrived != nil {
		<-s.arrived
	}
}

// Next implements exec.Share.
func (s *nodeShare) Next() (*vector.Batch, error) {
	if s.wait(); s.err == nil {
		return s.result.next(s.replay)
	}
	if f := s.fragment; s.substitute == nil {
		if err := f.site.Err(); err != nil {
			return nil, err
		}
		f.broker.config.Logger.Debug("running a share that another node has failed", "cause", s.err)
		f.broker.retries.Add(1)
		s.substitute = f.newShareHere(s.parts)
	}
	return s.substitute.Next()
}

func (s *nodeShare) stop() {
	s.cancel()
	s.wait()
	if s.call.abandon(); s.substitute != nil {
		s.substitute.stop()
	}
}

func (s *nodeShare) addActuals(actuals map[*plan.Node]*plan.Actual) {
	if s.substitute != nil {
		s.substitute.addActuals(actuals)
	} else {
		s.result.addActuals(s.fragment, actuals)
	}
}
