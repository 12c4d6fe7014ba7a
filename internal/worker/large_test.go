package worker_test

import (
	"bytes"
	"log/slog"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/session/nodetest"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/worker"
	"github.com/terrace/terrace/internal/worker/workertest"
)

// noRetries is a log that fails a test if a broker makes up for another node.
type noRetries struct{ t *testing.T }

func (l noRetries) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("another node has failed")) {
		l.t.Errorf("%.300s", line)
	}
	return len(line), nil
}

func TestLargestFragmentsTravel(t *testing.T) {
	const count, depth = "SELECT count(*) FROM few WHERE ", parse.MaxDepth - 10
	list := make([]string, 100_000)
	for i := range list {
		list[i] = strconv.Itoa(2 * i)
	}
	queries := []string{
		count + "n IN (" + strings.Join(list, ",") + ")",
		count + "n" + strings.Repeat(" + n", depth) + " > 5 * " + strconv.Itoa(depth+1),
		count + "n > 5 AND n::text <> '" + strings.Repeat("x", 5<<20) + "'",
	}
	logger := slog.New(slog.NewTextHandler(noRetries{t}, &slog.HandlerOptions{Level: slog.LevelDebug}))
	cluster, config := nodetest.New(t), session.Config{Workers: worker.Config{SpreadAll: true}, Logger: logger}
	onNode := serve(t, cluster.Start(config).Engine).connect(session.Superuser)
	cluster.Start(config)
	eventually(t, "the other node has joined", func() (joined bool) {
		return onNode.QueryRow(t.Context(), "SELECT count(*) = 2 FROM terrace.nodes").Scan(&joined) == nil && joined
	})
	_, inProcess := startServer(t, workertest.Config(t, 1))
	for _, conn := range []*pgx.Conn{onNode, inProcess} {
		execute(t, conn, "CREATE TABLE few AS SELECT generate_series(1, 10) AS n")
		execute(t, conn, "CHECKPOINT")
		for _, query := range queries {
			var got int
			if err := conn.QueryRow(t.Context(), query).Scan(&got); got != 5 {
				t.Errorf("%.60s gave %d, %v", query, got, err)
			}
		}
	}
}
