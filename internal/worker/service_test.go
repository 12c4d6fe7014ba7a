package worker_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"strconv"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/worker"
)

// tap is the connection to a node that keeps the largest request, and then is lost.
type tap struct {
	grpc.ClientConnInterface
	grpc.ClientStream
	largest *worker.Request
}

func (t *tap) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return t, nil
}

func (t *tap) SendMsg(m any) error {
	if request := m.(*worker.Request); proto.Size(request) > proto.Size(t.largest) {
		t.largest = proto.CloneOf(request)
	}
	return rpc.Lost("it only listens")
}

// requestsOf returns the data directory of a stopped server, and what that has sent to
// another node for each of some queries.
func requestsOf(t testing.TB, queries ...string) (dir string, requests []*worker.Request) {
	dir = t.TempDir()
	node, peers := new(tap), make([]worker.Peer, 64)
	for i := range peers {
		peers[i] = worker.Peer{Name: strconv.Itoa(i), Conn: node}
	}
	workers := worker.Config{SpreadAll: true, Peers: func() []worker.Peer { return peers }}
	engine, err := session.Open(session.Config{Dir: dir, Workers: workers, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	conn := serve(t, engine).connect(session.Superuser)
	execute(t, conn, `CREATE TABLE t (id int PRIMARY KEY, s text, d numeric, j jsonb); CREATE TABLE u (id int, f float8);
		INSERT INTO t SELECT g, 'row ' || g % 7, g / 3.0, jsonb_build_object('a', g) FROM generate_series(1, 200) g`)
	execute(t, conn, "CHECKPOINT")
	execute(t, conn, "DELETE FROM t WHERE id = 5; INSERT INTO u VALUES (1, 1.5), (2, NULL)")
	for _, query := range queries {
		if execute(t, conn, query); node.largest == nil {
			t.Fatalf("%s was not spread", query)
		}
		requests, node.largest = append(requests, node.largest), nil
	}
	if err := errors.Join(conn.Close(t.Context()), engine.Close()); err != nil {
		t.Fatal(err)
	}
	return dir, requests
}

// oneRequest is a worker's end of a stream, on which it keeps the last reply.
type oneRequest struct {
	grpc.ServerStream
	ctx     context.Context
	request *worker.Request
	last    *worker.Reply
}

func (s *oneRequest) Context() context.Context { return s.ctx }

func (s *oneRequest) Recv() (*worker.Request, error) {
	if s.last != nil {
		return nil, io.EOF
	}
	return s.request, nil
}

func (s *oneRequest) Send(reply *worker.Reply) error {
	s.last = &worker.Reply{Last: reply.Last, Error: reply.Error}
	return nil
}

// FuzzTask runs changed fragments on real rows. Each must be answered, and leave no memory.
func FuzzTask(f *testing.F) {
	dir, requests := requestsOf(f,
		"SELECT s, count(*), sum(d), max(j->>'a') FROM t WHERE id BETWEEN 3 AND 150 GROUP BY s",
		"SELECT upper(s) || id, CASE WHEN d > 2 THEN d * 2 END FROM t WHERE s LIKE 'r%' OR id IN (1, 2, 3) ORDER BY 1 LIMIT 5",
		"SELECT avg(f), min(s) FROM t LEFT JOIN u ON u.id = t.id AND f < d",
		"SELECT DISTINCT coalesce(s, 'x') FROM t WHERE NOT EXISTS (SELECT FROM u WHERE u.id > t.id)")
	for i, request := range requests {
		f.Add(uint8(i), request.Task.Fragment, request.Task.Slots, i%2 == 0)
	}
	pool := memory.NewPool(64 << 20)
	service := worker.NewService(dir, f.TempDir(), pool)
	f.Fuzz(func(t *testing.T, which uint8, fragment, slots []byte, analyze bool) {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		seed := requests[int(which)%len(requests)]
		stream := &oneRequest{ctx: ctx, request: proto.CloneOf(seed)}
		task := stream.request.Task
		task.Fragment, task.Slots = fragment, slots
		isSeed := proto.Equal(task, seed.Task)
		task.Analyze = analyze
		if err := service.Run(stream); err != nil || !stream.last.Last || isSeed && stream.last.Error != nil || pool.Used() != 0 {
			t.Errorf("got %v after the reply %v, and %d bytes stay in use", err, stream.last, pool.Used())
		}
	})
}
