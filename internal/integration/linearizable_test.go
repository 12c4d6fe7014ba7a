//go:build integration

package integration

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/anishathalye/porcupine"
	"github.com/jackc/pgx/v5"
)

// registerModel takes operations that have succeeded or mismatched.
var registerModel = porcupine.Model{
	Partition: func(operations []porcupine.Operation) (parts [][]porcupine.Operation) {
		byKey := map[int][]porcupine.Operation{}
		for _, o := range operations {
			key := o.Input.(request).key
			byKey[key] = append(byKey[key], o)
		}
		for _, part := range byKey {
			parts = append(parts, part)
		}
		return parts
	},
	Init: func() any { return int64(0) },
	Step: func(state, input, output any) (bool, any) {
		value, r, got := state.(int64), input.(request), output.(reply)
		switch {
		case got.outcome == mismatched:
			return r.kind == compareAndSet && value != r.expected, value
		case r.kind == read:
			return got.value == value, value
		default:
			return r.kind == set || value == r.expected, r.written
		}
	},
	DescribeOperation: func(input, output any) string { return fmt.Sprintf("%s: %+v", input.(request).sql(), output) },
}

// check reads the registers on every node, and judges the history.
func (h *history) check(conns []*pgx.Conn) {
	t := h.t
	for key := range min(registers, (int(h.serial.Load())/operationsPerSet+1)*registersInUse) {
		for _, conn := range conns {
			if h.perform(conn, 0, request{kind: read, key: key}, false).outcome != succeeded {
				t.Errorf("register %d cannot be read in the end", key)
			}
		}
	}
	settled, tally, err := settle(h.operations, h.trails(conns[0]))
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d operations; succeeded, mismatched, failed and unknown, of reads, sets and compare-and-sets: %v; errors: %v", len(h.operations), tally, h.errors)
	for kind, outcomes := range tally {
		if least := writesPerRound * *nemesisRounds / 4; outcomes[succeeded] < least {
			t.Errorf("only %d operations of kind %d have succeeded, want %d", outcomes[succeeded], kind, least)
		}
	}
	if result, details := porcupine.CheckOperationsVerbose(registerModel, settled, patience); result != porcupine.Ok {
		path := filepath.Join(t.ArtifactDir(), "history.html")
		t.Errorf("Porcupine says %s; -artifacts keeps %s (%v)", result, path, porcupine.VisualizePath(registerModel, details, path))
	}
	execute(t, conns[0], "CHECK STORE")
}

// trails returns how often each value has been written.
func (h *history) trails(conn *pgx.Conn) map[int64]int {
	rows, _ := conn.Query(h.t.Context(), "SELECT trail FROM registers")
	trails, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(trails) != registers {
		h.t.Fatalf("got %d registers, %v", len(trails), err)
	}
	applied := map[int64]int{}
	for word := range strings.FieldsSeq(strings.Join(trails, "")) {
		value, _ := strconv.ParseInt(word, 10, 64)
		applied[value]++
	}
	return applied
}

// settle holds each write's outcome against the trails, and keeps the operations that tell
// something. An unknown write that was applied may have happened at any time after its call.
func settle(operations []porcupine.Operation, applied map[int64]int) (settled []porcupine.Operation, tally [compareAndSet + 1][unknown + 1]int, err error) {
	for _, o := range operations {
		r, got := o.Input.(request), o.Output.(reply)
		tally[r.kind][got.outcome]++
		if times := applied[r.written]; r.kind != read {
			if got.outcome == unknown && times == 1 {
				got.outcome, o.Return = succeeded, math.MaxInt64
			}
			if times > 1 || (times == 1) != (got.outcome == succeeded) {
				return nil, tally, fmt.Errorf("%+v was applied %d times", o, times)
			}
		}
		if got.outcome <= mismatched {
			o.Output = got
			settled = append(settled, o)
		}
	}
	return settled, tally, nil
}

func TestTheCheckerFindsFaults(t *testing.T) {
	write := request{kind: set, written: 1}
	for name, c := range map[string]struct {
		first   outcome
		applied int
		seen    int64
		good    bool
	}{
		"acknowledged":            {succeeded, 1, 1, true},
		"unknown, and late":       {unknown, 1, 0, true},
		"unknown, and never":      {unknown, 0, 0, true},
		"stale read":              {succeeded, 1, 0, false},
		"lost write":              {succeeded, 0, 1, false},
		"applied twice":           {unknown, 2, 1, false},
		"failed, but applied":     {failed, 1, 0, false},
		"read of an undone write": {unknown, 0, 1, false},
	} {
		settled, _, err := settle([]porcupine.Operation{
			{Input: write, Output: reply{outcome: c.first}, Call: 1, Return: 2},
			{Input: request{kind: read}, Output: reply{value: c.seen}, Call: 3, Return: 4},
		}, map[int64]int{1: c.applied})
		if good := err == nil && porcupine.CheckOperations(registerModel, settled); good != c.good {
			t.Errorf("%s: passed = %v", name, good)
		}
	}
}
