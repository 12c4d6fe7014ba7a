package aggregate

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/vector"
)

// addInts adds each row's integer element to the sum of its group.
func addInts(sums []int64, g *group.Groups, v *vector.Vector) {
	switch {
	case len(g.Runs) > 0:
		for _, run := range g.Runs {
			sums[run.ID] += v.Sum(run.From, run.To)
		}
	case v.Layout() == vector.Int8:
		scatter(sums, g, vector.Data[int8](v))
	case v.Layout() == vector.Int16:
		scatter(sums, g, vector.Data[int16](v))
	case v.Layout() == vector.Int32:
		scatter(sums, g, vector.Data[int32](v))
	default:
		scatter(sums, g, vector.Data[int64](v))
	}
}

func scatter[T kernel.Integer](sums []int64, g *group.Groups, values []T) {
	if g.Tags == nil {
		ids := g.IDs()
		values = values[:len(ids)]
		for row, id := range ids {
			sums[id] += int64(values[row])
		}
		return
	}
	byTag := g.TagSums()
	kernel.AddByTag(byTag, g.Tags, values)
	for _, t := range g.Tagged() {
		sums[t.ID] += byTag.Take(t.Tag)
	}
}

// maxSoughtTags is the most groups that are quicker to count one by one.
const maxSoughtTags = 20

// ones is a block of them.
var ones = slices.Repeat([]int8{1}, vector.BlockRows)

// addRows adds the number of its rows to the count of each group.
func addRows(counts []int64, g *group.Groups) {
	switch {
	case len(g.Runs) > 0:
		for _, run := range g.Runs {
			counts[run.ID] += int64(run.To - run.From)
		}
	case g.Tags != nil && len(g.Tagged()) <= maxSoughtTags:
		for _, t := range g.Tagged() {
			counts[t.ID] += int64(kernel.Occurrences(g.Tags, t.Tag))
		}
	default:
		scatter(counts, g, ones)
	}
}
