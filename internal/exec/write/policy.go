package write

import (
	"fmt"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// The messages for a row that fails a policy. Each takes the policy's name, if it
// has one, and the table's.
const (
	newRowRefused    = "new row violates row-level security policy%s for table \"%s\""
	conflictRefused  = "new row violates row-level security policy%s (USING expression) for table \"%s\""
	targetRowRefused = "target row violates row-level security policy%s (USING expression) for table \"%s\""
)

// policies holds what row-level security asks of a row.
type policies struct {
	violated []*eval.Filter
	messages []string
	input    vector.Batch
}

// newPolicies compiles those of some checks that are policies.
func newPolicies(table *catalog.Table, checks []plan.Check, input []plan.ColumnID, format string) *policies {
	p := &policies{}
	for _, check := range checks {
		if !check.Policy {
			continue
		}
		name := check.Name
		if name != "" {
			name = " \"" + name + "\""
		}
		p.violated = append(p.violated, eval.NewFilter([]plan.Expr{check.Violated}, input))
		p.messages = append(p.messages, fmt.Sprintf(format, name, table.Name))
	}
	return p
}

// enforce fails for a row that breaks a policy, and returns its place. The input
// is the columns of a batch after some others.
func (p *policies) enforce(env *eval.Env, first []*vector.Vector, rest *vector.Batch) (row int, _ *pgerr.Error, _ error) {
	if len(p.violated) > 0 {
		p.input.Rows, p.input.Columns = rest.Rows, append(append(p.input.Columns[:0], first...), rest.Columns...)
	}
	for i, violated := range p.violated {
		rows, err := violated.Select(env, &p.input)
		if err != nil {
			return 0, nil, err
		}
		if len(rows) > 0 {
			return int(rows[0]), pgerr.New(pgerr.InsufficientPrivilege, "%s", p.messages[i]), nil
		}
	}
	return 0, nil, nil
}

// guard is enforce where the row's place does not matter.
func (p *policies) guard(env *eval.Env, first []*vector.Vector, rest *vector.Batch) error {
	_, refusal, err := p.enforce(env, first, rest)
	if refusal != nil {
		return refusal
	}
	return err
}

// replacer makes a plain write to an upsert table ask, for each row that it would
// replace, what ON CONFLICT DO UPDATE would.
type replacer struct {
	denied *pgerr.Error
	guards *policies
	// fetched lists the stored columns that the guards read.
	fetched []catalog.ColumnID
	stored  []*vector.Vector
	matched subset
}

func newReplacer(w *plan.Write) *replacer {
	if w.Replace == nil {
		return nil
	}
	r, read := &replacer{denied: w.Replace.Denied}, readBy(w.Replace.Guards)
	var input []plan.ColumnID
	for i, id := range w.Replace.Existing {
		if read.Has(id) {
			input, r.fetched = append(input, id), append(r.fetched, w.Table.Columns[i].ID)
		}
	}
	r.guards = newPolicies(w.Table, w.Replace.Guards, slices.Concat(input, sourceColumns(w)), conflictRefused)
	r.stored = make([]*vector.Vector, len(input))
	return r
}

func readBy(checks []plan.Check) (columns plan.ColumnSet) {
	for _, check := range checks {
		columns = columns.Union(plan.ColumnsOf(check.Violated))
	}
	return columns
}

// check locks the table, so that no row appears between it and the write.
func (r *replacer) check(j *job, batch *vector.Batch) error {
	matches, err := j.txn.Find(j.env.Context, j.table, j.columns(batch, j.table.Key).Columns)
	if err != nil || len(matches.Rows()) == 0 {
		return err
	}
	if r.denied != nil {
		return r.denied
	}
	for i, id := range r.fetched {
		if r.stored[i], err = matches.Fetch(id); err != nil {
			return err
		}
	}
	matched := r.matched.of(batch, matches.Rows())
	if err := r.guards.guard(j.env, r.stored, matched); err != nil {
		return err
	}
	return j.updateChecker.policies.guard(j.env, matched.Columns[:len(j.table.Columns)], matched)
}
