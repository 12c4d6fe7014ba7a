package ship

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/plan/wire"
	"github.com/terrace/terrace/internal/types"
)

func TestTrim(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 5000, itself)
	indexed := f.scan(compare(amount, plan.Lt, 30))
	opOf(indexed).Index, opOf(indexed).Direction, opOf(indexed).OrderedBy = byAmount, plan.Backward, 1
	for name, test := range map[string]struct {
		fragment  *plan.Node
		untrimmed bool
		shipped   int64
	}{
		"sort key":             {fragment: f.scan(compare(tenant, plan.Eq, 3)), shipped: 500},
		"another column":       {fragment: f.scan(compare(amount, plan.Ge, 4990)), shipped: 10},
		"index":                {fragment: indexed, shipped: 30},
		"out of bounds":        {fragment: f.scan(compare(tenant, plan.Eq, 11))},
		"within bounds":        {fragment: f.scan(compare(tenant, plan.Eq, 1), compare(id, plan.Eq, 2))},
		"no predicate":         {fragment: f.scan(), shipped: 5000},
		"keeps 90%":            {fragment: f.scan(compare(amount, plan.Lt, 4500)), shipped: 4500},
		"keeps more":           {fragment: f.scan(compare(amount, plan.Le, 4500)), shipped: 5000},
		"switched off":         {fragment: f.scan(compare(tenant, plan.Eq, 11)), untrimmed: true, shipped: 5000},
		"two predicates":       {fragment: f.union(f.scan(compare(tenant, plan.Eq, 3)), f.scan(compare(id, plan.Lt, 100))), shipped: 590},
		"one of two":           {fragment: f.union(f.scan(compare(tenant, plan.Eq, 3)), f.scan()), shipped: 5000},
		"two that keep it all": {fragment: f.union(f.scan(compare(id, plan.Lt, 2400)), f.scan(compare(id, plan.Ge, 2600))), shipped: 5000},
	} {
		before := Totals()
		counts, _ := f.ship(test.fragment, Order{Untrimmed: test.untrimmed})
		if counts.Before != 5000 || counts.Shipped != test.shipped || counts.Failed != 0 {
			t.Errorf("%s: got %+v, want %d shipped", name, counts, test.shipped)
		}
		if before.Add(counts); before != Totals() {
			t.Errorf("%s: the totals are %+v, want %+v", name, Totals(), before)
		}
	}
}

func TestReplacedRows(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 5000, itself)
	f.upsert(0, 100, func(int64) int64 { return -1 })
	if counts, rows := f.ship(f.scan(compare(amount, plan.Eq, 50)), Order{}); counts.Before != 5100 || counts.Shipped != 0 || rows != nil {
		t.Errorf("only an old version matches: got %+v and %v", counts, rows)
	}
	if counts, rows := f.ship(f.scan(), Order{}); counts.Shipped != 5100 || len(rows) != 5000 {
		t.Errorf("a whole chunk with deletes: got %+v and %d rows", counts, len(rows))
	}
	f.upsert(0, 510, func(int64) int64 { return -2 })
	if counts, _ := f.ship(f.scan(), Order{}); counts.Before <= 5000 || counts.Shipped != 5000 {
		t.Errorf("no predicate and many deletes: got %+v", counts)
	}
}

func TestOnlyNeededColumnsGo(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 5000, itself)
	narrow, none := f.scan(), f.scan()
	narrow.Output, none.Output = narrow.Output[:1], nil
	if counts, _ := f.ship(narrow, Order{}); counts.Bytes < 5000 || counts.Bytes > 5200 {
		t.Errorf("a column of one byte a row took %d", counts.Bytes)
	}
	if counts, rows := f.ship(none, Order{}); counts.Bytes > 50 || len(rows) != 5000 {
		t.Errorf("no column took %d bytes, for %d rows", counts.Bytes, len(rows))
	}
}

func TestFailedTrimShipsTheChunk(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 5000, itself)
	f.upsert(0, 100, itself)
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	slot := &plan.Param{Of: bigint}
	f.run.Env.Slots = make([]types.Value, 1)
	for _, failing := range []condition{
		func(column func(int) plan.Expr) plan.Expr { return &plan.Compare{Left: column(amount), Right: slot} },
		func(func(int) plan.Expr) plan.Expr { return &plan.Compare{Left: constant(1), Right: slot} },
	} {
		fragment, snapshot := f.scan(failing), f.db.Snapshot()
		f.run.Env.Renew()
		f.run.Env.Failed = map[int]error{0: pgerr.New(pgerr.DivisionByZero, "division by zero")}
		last, counts, err := NewPacker(fragment, &f.columns).Pack(f.sender, Order{Snapshot: snapshot, Env: f.run.Env}, nil)
		snapshot.Release()
		f.check(err, f.receiver.Add(nil, last))
		if counts.Shipped != 5100 || counts.Failed != 2 || strings.Count(log.String(), "sqlstate=22012") != 1 || strings.Contains(log.String(), "by zero") {
			t.Errorf("got %+v, and the log %q", counts, log.String())
		}
		log.Reset()
		lent, err := f.receiver.Open(ScansOf(fragment))
		if f.check(err); len(f.rows(f.scan(), lent)) != 5000 {
			t.Error("the worker sees deleted rows")
		}
		f.receiver.Close()
	}
}

func TestFragmentWithUnknownField(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 5000, itself)
	fragment, snapshot := f.scan(compare(tenant, plan.Eq, 3)), f.db.Snapshot()
	defer snapshot.Release()
	encoded, err := wire.Encode(fragment, &f.columns)
	f.check(err)
	decoded, err := wire.Decode(protowire.AppendString(protowire.AppendTag(encoded.Bytes, 999, protowire.BytesType), "from a later release"))
	f.check(err)
	counts := f.deliver(NewPacker(fragment, &f.columns), Order{Snapshot: snapshot})
	defer f.receiver.Close()
	lent, err := f.receiver.Open(ScansOf(decoded.Root))
	if f.check(err); counts.Shipped != 500 || !slices.Equal(f.rows(decoded.Root, lent), f.rows(fragment, snapshot)) {
		t.Errorf("got %+v, and %d rows", counts, len(f.rows(decoded.Root, lent)))
	}
}
