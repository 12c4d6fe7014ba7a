// Package hint owns the reading of hint comments, in pg_hint_plan's spelling.
// A hint that cannot be read gives a notice, never an error.
package hint

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
)

// Kind says what a hint asks for.
type Kind uint8

// The kinds.
const (
	Rows Kind = iota
	Leading
	HashJoin
	MergeJoin
)

// Hint is a request about the join of some relations.
type Hint struct {
	Kind Kind
	// Relations holds, for each name, the Sources of what it names.
	Relations []plan.ColumnSet
	// Joins is the order that Leading asks for, the first join first.
	Joins []Join
	// Directed says that each of Joins is to build its right side.
	Directed bool
	// Used is set by whoever follows the hint.
	Used bool

	text string
	// operator and figure are the correction of Rows.
	operator byte
	figure   float64
}

// Join joins Relations[From:Mid] with Relations[Mid:To].
type Join struct{ From, Mid, To int }

// Correct returns the rows that a Rows hint puts in place of an estimate.
func (h *Hint) Correct(rows float64) float64 {
	switch h.operator {
	case '+':
		return rows + h.figure
	case '-':
		return rows - h.figure
	case '*':
		return rows * h.figure
	}
	return h.figure
}

// Read returns the hints in some comments, and notices for what is wrong with others.
func Read(comments []plan.Hint) (hints []*Hint, notices []*pgerr.Error) {
	for _, comment := range comments {
		for rest := strings.TrimSpace(comment.Text); rest != ""; {
			tokens, after := cut(rest)
			p := parser{&Hint{text: strings.TrimSpace(rest[:len(rest)-len(after)])}, tokens, comment.Relations}
			if err := p.parse(); err != nil {
				notices = append(notices, notice(p.Hint, "cannot be read: "+err.Error()))
			} else {
				hints = append(hints, p.Hint)
			}
			rest = strings.TrimSpace(after)
		}
	}
	return hints, notices
}

// Unused returns a notice for each hint that was not followed.
func Unused(hints []*Hint) (notices []*pgerr.Error) {
	for _, h := range hints {
		if !h.Used {
			notices = append(notices, notice(h, "cannot be used").
				WithDetail("The query has no such join, or the join cannot be made in that way."))
		}
	}
	return notices
}

func notice(h *Hint, problem string) *pgerr.Error {
	return pgerr.New(pgerr.SuccessfulCompletion, "hint %s %s", h.text, problem)
}

// Sources returns the columns by which a hint recognizes an operator that
// makes rows. They are the same before and after normalization.
func Sources(op plan.Operator) plan.ColumnSet {
	switch op := op.(type) {
	case *plan.Scan:
		return plan.SetOf(op.Columns...)
	case *plan.Shared:
		return plan.SetOf(op.Columns...)
	case *plan.SystemScan:
		return plan.SetOf(op.Columns...)
	case *plan.Recursive:
		return plan.SetOf(op.Columns...)
	case *plan.Previous:
		return plan.SetOf(op.Columns...)
	case *plan.Values:
		return plan.SetOf(op.Columns...)
	case *plan.Expand:
		return plan.SetOf(op.Columns()...)
	}
	return plan.ColumnSet{}
}

func sourcesUnder(n *plan.Node) plan.ColumnSet {
	set := Sources(n.Op)
	for _, input := range n.Inputs {
		set = set.Union(sourcesUnder(input))
	}
	return set
}

func find(relations []plan.HintRelation, name string) (plan.ColumnSet, bool) {
	i := slices.IndexFunc(relations, func(r plan.HintRelation) bool { return r.Name == name })
	if i < 0 {
		return plan.ColumnSet{}, false
	}
	return sourcesUnder(relations[i].Node), true
}
