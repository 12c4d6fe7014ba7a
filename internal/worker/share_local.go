package worker

import (
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// localShare is a share that runs in the broker's own process, as a part of its
// statement. Nothing is shipped.
type localShare struct {
	fragment *fragment
	parts    storage.Share
	// program is nil until the share is first read.
	program *exec.Program
}

// Next implements exec.Share.
func (s *localShare) Next() (*vector.Batch, error) {
	if f := s.fragment; s.program == nil {
		query := &plan.Query{Root: f.root, Columns: f.site.Columns}
		for _, id := range f.root.Output {
			query.Result = append(query.Result, plan.ResultColumn{ID: id})
		}
		run := *f.run
		if s.parts != nil {
			run.Snapshot = run.Snapshot.Divided(s.parts)
		}
		s.program = exec.Compile(query, f.task.Analyze)
		s.program.Start(run)
	}
	return s.program.Next()
}

func (s *localShare) stop() {
	if s.program != nil {
		s.program.Stop()
	}
}

func (s *localShare) addActuals(actuals map[*plan.Node]*plan.Actual) {
	if s.program != nil {
		for node, actual := range s.program.Actuals() {
			actuals[node].Add(*actual)
		}
	}
}
