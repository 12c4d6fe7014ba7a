// Package explain owns the output of EXPLAIN. It may assume a physical plan.
// The words Sort and Top-N stand in it only as the names of enforcers.
package explain

import (
	"strings"
	"time"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// Options says what to show, and how.
type Options struct {
	JSON bool
	// Slots holds the values to show for literals and parameters.
	Slots []types.Value
	Zone  *time.Location
	// Memo is the optimizer's description of its memo, if it is to be shown.
	Memo []string
	// Actuals is nil unless the plan has run. The times are shown with it.
	Actuals             map[*plan.Node]*plan.Actual
	Planning, Execution time.Duration
}

// Query returns the rows of EXPLAIN's result: one for each line of text, or a
// single one of JSON.
func Query(q *plan.Query, opts Options) []string {
	return render(newDescriber(q, opts).node(q.Root), opts)
}

// Write is like Query, for a plan that writes.
func Write(write *plan.Write, opts Options) []string {
	d := newDescriber(write.Source, opts)
	source, command := d.node(write.Source.Root), write.Command.String()
	root := &item{
		Type: command[:1] + strings.ToLower(command[1:]), Relation: write.Table.Name,
		Estimate: source.Estimate, Inputs: []*item{source},
	}
	if conflict := write.OnConflict; conflict != nil {
		root.Conflict = "UPDATE"
		if conflict.Set == nil {
			root.Conflict = "NOTHING"
		}
		root.Filter = d.conjunction(conflict.Where)
	}
	return render(root, opts)
}

func render(root *item, opts Options) []string {
	if opts.JSON {
		return []string{asJSON(root, opts)}
	}
	return asText(root, opts)
}

// item is a node as it is shown. The tags are the names of the JSON form.
type item struct {
	Type      string `json:"Node Type"`
	JoinType  string `json:"Join Type,omitempty"`
	Unique    bool   `json:"N:1,omitempty"`
	Direction string `json:"Scan Direction,omitempty"`
	Relation  string `json:"Relation Name,omitempty"`
	Alias     string `json:"Alias,omitempty"`
	Index     string `json:"Index Name,omitempty"`
	Divided   bool   `json:"Divided,omitempty"`
	Name      string `json:"Name,omitempty"`
	*Estimate

	Conflict   string `json:"Conflict Resolution,omitempty"`
	Keys       string `json:"Keys,omitempty"`
	Carried    string `json:"Carried,omitempty"`
	Order      string `json:"Order,omitempty"`
	Given      string `json:"Input Order,omitempty"`
	Filter     string `json:"Filter,omitempty"`
	Computes   string `json:"Computes,omitempty"`
	Count      string `json:"Count,omitempty"`
	Offset     string `json:"Offset,omitempty"`
	Partitions string `json:"For Each,omitempty"`
	Columns    string `json:"Columns,omitempty"`

	Actual *actual `json:"Actual,omitempty"`
	Inputs []*item `json:"Plans,omitempty"`
}

// Estimate is what the optimizer expects of a node. It is left out of a plan with secrets.
type Estimate struct {
	Rows float64 `json:"Plan Rows"`
	Cost float64 `json:"Total Cost"`
}

type actual struct {
	Rows             int64    `json:"Rows"`
	Milliseconds     *float64 `json:"Time,omitempty"`
	PeakMemory       *int64   `json:"Peak Memory,omitempty"`
	Segments         int64    `json:"Segments,omitempty"`
	SegmentsSkipped  int64    `json:"Segments Skipped,omitempty"`
	Blocks           int64    `json:"Blocks,omitempty"`
	BlocksSkipped    int64    `json:"Blocks Skipped,omitempty"`
	Workers          int64    `json:"Workers,omitempty"`
	ChunkRows        *int64   `json:"Chunk Rows Before Filter,omitempty"`
	ChunkRowsShipped *int64   `json:"Chunk Rows Shipped,omitempty"`
	// Trimming says the last two in words.
	Trimming string `json:"Trimming,omitempty"`
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// join formats each element of a list.
func join[T any](list []T, separator string, format func(T) string) string {
	parts := make([]string, len(list))
	for i, element := range list {
		parts[i] = format(element)
	}
	return strings.Join(parts, separator)
}
