package worker_test

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/session/nodetest"
	"github.com/terrace/terrace/internal/worker"
	"github.com/terrace/terrace/internal/worker/workertest"
)

func TestNodesShareSegments(t *testing.T) {
	const tables = 24
	cluster, config := nodetest.New(t), session.Config{Workers: worker.Config{SpreadAll: true}}
	conn := serve(t, cluster.Start(config).Engine).connect(session.Superuser)
	var scans []string
	for i := range tables {
		execute(t, conn, fmt.Sprintf("CREATE TABLE t%d (n int); INSERT INTO t%[1]d VALUES (%[1]d), (100), (1000)", i))
		scans = append(scans, fmt.Sprint("SELECT n FROM t", i))
	}
	execute(t, conn, "CHECKPOINT")
	execute(t, conn, "DELETE FROM t3 WHERE n = 1000; INSERT INTO t5 VALUES (1000)")
	all := " FROM (" + strings.Join(scans, " UNION ALL ") + ") u"
	const sum = tables*(tables-1)/2 + tables*1100

	other := cluster.Start(config)
	eventually(t, "the other node has joined", func() (joined bool) {
		return conn.QueryRow(t.Context(), "SELECT count(*) = 2 FROM terrace.nodes").Scan(&joined) == nil && joined
	})
	var opened atomic.Int64
	var isCutOff atomic.Bool
	other.Files.SetHook(func(action blobtest.Action, name string) error {
		if action == blobtest.Open && strings.HasSuffix(name, ".parquet") {
			if opened.Add(1); isCutOff.Load() {
				return errors.New("no way to S3")
			}
		}
		return nil
	})
	for _, cut := range []bool{true, false} {
		isCutOff.Store(cut)
		opened.Store(0)
		expect(t, conn, sum, "SELECT sum(n)::int"+all)
		if n := opened.Load(); n == 0 || n >= tables {
			t.Errorf("the other node has opened %d of %d segments", n, tables)
		}
		expectPlan(t, conn, "SELECT sum(n)"+all, "Workers: 2")
		expect(t, conn, 20, "SELECT n"+all+" ORDER BY n OFFSET 20 LIMIT 1")
		expectRefusal(t, conn, "22012", "SELECT sum(1 / (n - 100))"+all)
	}
}

// failingNode answers each task with bytes that are no rows, and then fails.
type failingNode struct {
	worker.UnimplementedWorkerServer
	tasks atomic.Int64
}

func (n *failingNode) Run(stream grpc.BidiStreamingServer[worker.Request, worker.Reply]) error {
	if _, err := stream.Recv(); err != nil {
		return err
	}
	for range 3 {
		if err := stream.Send(&worker.Reply{Batches: []byte(strings.Repeat("junk", 1<<17))}); err != nil {
			return err
		}
	}
	if n.tasks.Add(1)%2 == 0 {
		return stream.Send(&worker.Reply{Last: true, Error: rpc.EncodeError(pgerr.Unsupported("this fragment"))})
	}
	return nil
}

func TestResultIsHeldUntilWhole(t *testing.T) {
	// Where one subprocess could do it all, a scan is spread only if that pays.
	const costlySum = "SELECT sum(a.n)::bigint FROM numbers a JOIN (VALUES (1)) b (n) ON upper(lower(a.n::text || 'x') || b.n::text) LIKE '%X%1'"
	for processes := range 2 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		node, server := new(failingNode), grpc.NewServer(rpc.ServerOptions()...)
		worker.RegisterWorkerServer(server, node)
		go func() { _ = server.Serve(listener) }() // It ends with Stop.
		t.Cleanup(server.Stop)
		client, err := grpc.NewClient(listener.Addr().String(), append(rpc.DialOptions(), grpc.WithTransportCredentials(insecure.NewCredentials()))...)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { client.Close() })

		config := workertest.Config(t, processes)
		config.SpreadAll, config.Peers = true, func() []worker.Peer { return []worker.Peer{{Name: "a", Conn: client}, {Name: "b", Conn: client}} }
		_, conn := startServer(t, config)
		expect(t, conn, 5e9, costlySum)
		if tasks := node.tasks.Load(); tasks != 2 {
			t.Errorf("with %d subprocesses, the nodes had %d tasks", processes, tasks)
		}
		server.Stop()
		expect(t, conn, 5e9, costlySum)
	}
}
