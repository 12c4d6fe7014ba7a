package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// namedItem is a FROM item as a hint can name it.
type namedItem struct {
	plan.HintRelation
	depth int
}

func (b *binder) addRelation(s *scope, name string, node *plan.Node) {
	if name != "" {
		b.items = append(b.items, namedItem{plan.HintRelation{Name: name, Node: node}, s.level.depth})
	}
}

// addHints records some hints, which can name the items from the first one on.
func (b *binder) addHints(texts []string, first int) {
	if len(texts) == 0 {
		return
	}
	items := slices.Clone(b.items[first:])
	b.repeat(len(items), nowhere)
	slices.SortStableFunc(items, func(x, y namedItem) int { return x.depth - y.depth })
	relations := make([]plan.HintRelation, len(items))
	for i, item := range items {
		relations[i] = item.HintRelation
	}
	for _, text := range texts {
		b.hints = append(b.hints, plan.Hint{Text: text, Relations: relations})
	}
}
