//go:build integration

package integration

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// Clients share a few registers at a time, and move on so that each one's history stays short.
	registersInUse, operationsPerSet, registers = 3, 600, 3000
	// operationLimit outlasts most faults, so that some operations straddle one.
	operationLimit = 15 * time.Second
)

type kind int

const (
	read kind = iota
	set
	compareAndSet
)

// request is an operation on a register. No value is ever written twice, and registers start at 0.
type request struct {
	kind              kind
	key               int
	expected, written int64
}

type outcome int

const (
	succeeded outcome = iota
	// mismatched is a compare-and-set that found another value.
	mismatched
	// failed is an error that promises that nothing was written.
	failed
	unknown
)

type reply struct {
	outcome outcome
	value   int64
}

// history records what clients asked and were told. Beside its value, a register's row
// has a trail of all that it has held, which settles the unknown outcomes in the end.
type history struct {
	t      *testing.T
	begun  time.Time
	serial atomic.Int64

	mu         sync.Mutex
	operations []porcupine.Operation
	errors     map[string]int
}

// door is the way to one node, across its restarts.
type door struct {
	url    atomic.Pointer[string]
	writes atomic.Int64
}

func newHistory(t *testing.T, conn *pgx.Conn) *history {
	execute(t, conn, "CREATE TABLE registers (key int PRIMARY KEY, value bigint, trail text)")
	execute(t, conn, "INSERT INTO registers SELECT g, 0, '' FROM generate_series(0, $1 - 1) g", registers)
	return &history{t: t, begun: time.Now(), errors: map[string]int{}}
}

func (h *history) now() time.Duration { return time.Since(h.begun) }

// session calls do with one connection, while that lasts. It gives up quietly if there is none to be had.
func (d *door) session(ctx context.Context, do func(*pgx.Conn) (again bool)) {
	time.Sleep(100 * time.Millisecond)
	url := d.url.Load()
	if url == nil {
		return
	}
	limited, cancel := context.WithTimeout(ctx, operationLimit)
	defer cancel()
	conn, err := pgx.Connect(limited, *url)
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	for again := true; again && ctx.Err() == nil && !conn.IsClosed(); {
		again = do(conn)
	}
}

// use is a client of one node, until ctx ends.
func (h *history) use(ctx context.Context, d *door, client int) {
	random, seen := rand.New(rand.NewPCG(*nemesisSeed, uint64(client)+1)), map[int]int64{}
	for ctx.Err() == nil {
		d.session(ctx, func(conn *pgx.Conn) bool {
			time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
			serial := h.serial.Add(1)
			key := (int(serial)/operationsPerSet*registersInUse + random.IntN(registersInUse)) % registers
			r := request{kind: kind(random.IntN(3)), key: key, expected: seen[key], written: serial}
			switch got := h.perform(conn, client, r, random.IntN(4) == 0); {
			case got.outcome == succeeded && r.kind == read:
				seen[key] = got.value
			case got.outcome == succeeded:
				seen[key] = r.written
				d.writes.Add(1)
			case got.outcome != mismatched:
				time.Sleep(100 * time.Millisecond)
			}
			return conn.PgConn().TxStatus() == 'I'
		})
	}
}

// maintain flushes and compacts through each node in turn, until ctx ends.
func (h *history) maintain(ctx context.Context, doors []door) {
	for turn := 0; ctx.Err() == nil; turn++ {
		time.Sleep(500 * time.Millisecond)
		doors[turn%len(doors)].session(ctx, func(conn *pgx.Conn) bool {
			_, err := conn.Exec(ctx, []string{"CHECKPOINT", "VACUUM"}[turn%2])
			h.note(err)
			return false
		})
	}
}

// perform sends a request, alone or between BEGIN and COMMIT, and records it.
func (h *history) perform(conn *pgx.Conn, client int, r request, inBlock bool) (got reply) {
	ctx, cancel := context.WithTimeout(h.t.Context(), operationLimit)
	defer cancel()
	send := func(pgx.Tx) error { return conn.QueryRow(ctx, r.sql(), pgx.QueryExecModeExec).Scan(&got.value) }
	var err error
	called := h.now()
	if inBlock {
		err = pgx.BeginFunc(ctx, conn, send)
	} else {
		err = send(nil)
	}
	returned := h.now()

	refused, isRefusal := errors.AsType[*pgconn.PgError](err)
	switch {
	case err == nil:
	case errors.Is(err, pgx.ErrNoRows):
		got.outcome, err = mismatched, nil
	case isRefusal && refused.Severity == "ERROR" && refused.Code != "08007":
		got.outcome = failed
	default:
		got.outcome = unknown
	}
	h.note(err)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.operations = append(h.operations, porcupine.Operation{ClientId: client, Input: r, Output: got, Call: int64(called), Return: int64(returned)})
	return got
}

func (r request) sql() string {
	const update = "UPDATE registers SET value = %d, trail = trail || ' %[1]d' WHERE key = %d%s RETURNING value"
	switch r.kind {
	case read:
		return fmt.Sprint("SELECT value FROM registers WHERE key = ", r.key)
	case set:
		return fmt.Sprintf(update, r.written, r.key, "")
	default:
		return fmt.Sprintf(update, r.written, r.key, fmt.Sprint(" AND value = ", r.expected))
	}
}

// note counts the server's errors. No fault excuses an internal one, or a report of damage.
func (h *history) note(err error) {
	refused, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.errors[refused.Code]++; refused.Code[:2] == "XX" && h.errors[refused.Code] == 1 {
		h.t.Errorf("at %.1f s: %v", h.now().Seconds(), refused)
	}
}
