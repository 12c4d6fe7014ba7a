package explain

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// analyzed returns an insert from an ordered scan, and what running it took.
func analyzed() (*plan.Write, Options) {
	text := types.Of(types.Text)
	table := &catalog.Table{Name: "notes", Columns: []catalog.Column{{ID: 1, Name: "body", Type: text}}}
	q := &plan.Query{Columns: &plan.Columns{}, Slots: plan.NewSlots(nil)}
	body := q.Columns.Add(plan.ColumnInfo{Table: "n", Name: "body", Type: text})
	test := &plan.Compare{Op: plan.Lt, Left: q.Columns.Ref(body), Right: q.Slots.Parameter(0, text, types.Value{})}
	scan := &plan.Node{
		Op:     &plan.Scan{Table: table, Alias: "n", Columns: []plan.ColumnID{body}, Filter: []plan.Expr{test}},
		Output: []plan.ColumnID{body}, Rows: 4.6, Cost: 10,
	}
	q.Root = &plan.Node{Op: &plan.Sort{Keys: []plan.SortKey{{Column: body, Descending: true}}}, Inputs: []*plan.Node{scan}, Rows: 5, Cost: 90}
	return &plan.Write{Table: table, Source: q, OnConflict: &plan.OnConflict{}}, Options{
		Slots: []types.Value{types.TextValue("it's")}, Planning: 50 * time.Microsecond, Execution: 2 * time.Millisecond,
		Actuals: map[*plan.Node]*plan.Actual{
			scan: {Rows: 3, Time: time.Millisecond, PeakMemory: 4096, Segments: 2, SegmentsSkipped: 1, Blocks: 8, BlocksSkipped: 6},
		},
	}
}

func TestText(t *testing.T) {
	const want = `Insert on notes  (rows=5 cost=90)
  Conflict Resolution: NOTHING
  -> Sort  (rows=5 cost=90)
       Order: body DESC NULLS LAST
       -> Scan on notes n  (rows=5 cost=10) (actual rows=3 time=1.000 ms memory=4 kB)
            Filter: body < 'it''s'
            Columns: body
            Skipped: 1 of 2 segments, 6 of 8 blocks
Planning Time: 0.050 ms
Execution Time: 2.000 ms`
	if got := strings.Join(Write(analyzed()), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSecretsAreLeftOut(t *testing.T) {
	const want = `Sort (actual rows=2)
  Order: body DESC NULLS LAST
  -> Scan on notes n
       Filter: body < 'it''s'
       Columns: body
Planning Time: 0.050 ms
Execution Time: 2.000 ms`
	insert, opts := analyzed()
	q := insert.Source
	q.HasSecrets, q.Root.Secrecy, q.Root.Inputs[0].Secrecy = true, plan.Border, plan.Secret
	opts.Actuals[q.Root] = &plan.Actual{Rows: 2, PeakMemory: 1 << 20, Blocks: 9}
	if got := strings.Join(Query(q, opts), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	opts.JSON = true
	if got := Query(q, opts)[0]; strings.Contains(got, "Plan Rows") || strings.Contains(got, "Memory") || strings.Contains(got, "Blocks") {
		t.Errorf("got %s", got)
	}
}

func TestJSON(t *testing.T) {
	insert, opts := analyzed()
	opts.JSON, opts.Slots = true, nil
	rows := Query(insert.Source, opts)
	var docs []document
	if err := json.Unmarshal([]byte(rows[0]), &docs); err != nil || len(rows) != 1 {
		t.Fatalf("%q: %v", rows, err)
	}
	scan := docs[0].Plan.Inputs[0]
	if scan.Filter != "body < $1" || scan.Actual.BlocksSkipped != 6 || *docs[0].Execution != 2 {
		t.Errorf("got %s", rows[0])
	}
}

func TestChunkRows(t *testing.T) {
	for secrecy, shown := range map[plan.Secrecy]bool{plan.Open: true, plan.Border: false, plan.Secret: false} {
		insert, opts := analyzed()
		q := insert.Source
		q.Root.Inputs[0].Secrecy = secrecy
		q.Root = plan.NewNode(&plan.Exchange{}, q.Root)
		opts.Actuals[q.Root] = &plan.Actual{Workers: 1, ChunkRows: 1000}
		if text := Query(q, opts); slices.Contains(text, "  chunk rows: 1000 before filter, 0 shipped") != shown {
			t.Errorf("secrecy %d: got %q", secrecy, text)
		}
		opts.JSON = true
		if text := Query(q, opts)[0]; strings.Contains(text, `"chunk rows: 1000 before filter, 0 shipped"`) != shown ||
			strings.Contains(text, `"Chunk Rows Shipped": 0`) != shown {
			t.Errorf("secrecy %d: got %s", secrecy, text)
		}
	}
}
