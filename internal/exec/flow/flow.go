// Package flow owns how batches move: pipelines of a source, operators and a
// sink, and the pool that runs them on several cores.
//
// A source splits its rows into numbered morsels. A lane is one copy of a
// pipeline's state, which works through one morsel at a time and can stop
// after any batch. Every dictionary in a batch lives until the statement stops.
package flow

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Source starts a pipeline.
type Source interface {
	// Open prepares one execution, which may take draining other streams.
	Open() (Work, error)
	// NewReader returns a reader for one lane, which serves later executions too.
	NewReader() Reader
}

// Work is what an open source has to give.
type Work struct {
	Morsels int
	// Rows is about how many rows the morsels cover.
	Rows int
}

// Reader reads morsels.
type Reader interface {
	Seek(morsel int) error
	// Next returns nil at the end of the morsel.
	Next() (*vector.Batch, error)
}

// Nothing is what a reader returns when it has worked, but has no row yet.
var Nothing = new(vector.Batch)

// Stage is a step in the middle of a pipeline.
type Stage interface {
	// Open prepares one execution, before anything upstream is opened. It
	// answers Done if no input can give a row, and else NeedInput.
	Open() (Status, error)
	// NewOperator returns an operator for one lane, which serves later executions too.
	NewOperator() Operator
}

// Operator turns batches into batches. It may answer with no batch.
type Operator interface {
	Push(in *vector.Batch) (*vector.Batch, Status, error)
}

// Expander is an operator that may answer HaveMore. Resume then gives the next
// output for the same input.
type Expander interface {
	Operator
	Resume() (*vector.Batch, Status, error)
}

// Status is what an operator wants next.
type Status uint8

// The statuses. Only the operator of a serial stage may answer Done.
const (
	NeedInput Status = iota
	HaveMore
	Done
)

// Sink ends a pipeline. Calls for different lanes are concurrent.
type Sink interface {
	Write(lane int, in *vector.Batch) error
}

// Execution is one run of a plan.
type Execution struct {
	Env       *eval.Env
	Scheduler *Scheduler
	Owner     Owner
	Spill     *spill.File
}

// Err returns why the statement was cancelled, if it was.
func (e *Execution) Err() error {
	if e.Env.Context.Err() != nil {
		return context.Cause(e.Env.Context)
	}
	return nil
}

// Site is what one node of a plan needs in order to run. It outlasts
// executions, and so do the things it points to.
type Site struct {
	*Execution
	Columns *plan.Columns
	Arena   *memory.Arena
	// Meter is nil unless the plan is being analyzed.
	Meter *Meter
}

// Unmetered returns the site for a stream within a node, whose rows are not the node's.
func (s *Site) Unmetered() *Site {
	return &Site{Execution: s.Execution, Columns: s.Columns, Arena: s.Arena}
}

// minSpillBytes is about what spilling itself takes.
const minSpillBytes = 1 << 20

// MustSpill reports whether an operator should move rows to disk, rather than
// hold so many bytes in each lane. It may take a quarter of any limit on its
// memory, less when others have taken theirs, and needs room to double.
func (s *Site) MustSpill(laneBytes int) bool {
	if dir := s.Spill.Dir; dir == nil || dir.Eager {
		return dir != nil
	}
	bytes := int64(laneBytes * s.Scheduler.Lanes())
	if bytes < minSpillBytes {
		return false
	}
	for used, limit := range s.Arena.Budgets {
		if bytes > limit/64 && (bytes > limit/4 || used+bytes > limit*5/8) {
			return true
		}
	}
	return false
}

// Classes returns the class of each column.
func (s *Site) Classes(columns []plan.ColumnID) []types.Class {
	classes := make([]types.Class, len(columns))
	for i, id := range columns {
		classes[i] = s.Columns.Type(id).Class()
	}
	return classes
}

// NewBatch returns an empty batch of the given columns, in the site's arena.
func (s *Site) NewBatch(columns []plan.ColumnID) *vector.Batch {
	return vector.NewBatch(s.Classes(columns), s.Arena)
}

// Meter counts what a node does.
type Meter struct {
	Rows, Nanos               atomic.Int64
	Segments, SegmentsSkipped atomic.Int64
	Blocks, BlocksSkipped     atomic.Int64
}

// start and stop time a piece of work. Without a meter they do nothing.
func (m *Meter) start() (began time.Time) {
	if m != nil {
		began = time.Now()
	}
	return began
}

func (m *Meter) stop(began time.Time, out *vector.Batch) {
	if m != nil {
		m.add(began, out)
	}
}

func (m *Meter) add(began time.Time, out *vector.Batch) {
	m.Nanos.Add(int64(time.Since(began)))
	if out != nil {
		m.Rows.Add(int64(out.Rows))
	}
}
