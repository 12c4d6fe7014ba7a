package aggregate

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/vector"
)

// addInts adds each row's integer element to the sum of its group.
func addInts(sums []int64, g *group.Groups, v *vector.Vector) {
	if len(g.Runs) > 0 {
		for _, run := range g.Runs {
			sums[run.ID] += sumRun(v, run)
		}
		return
	}
	switch v.Layout() {
	case vector.Int8:
		scatterAdd(sums, g.IDs(), vector.Data[int8](v))
	case vector.Int16:
		scatterAdd(sums, g.IDs(), vector.Data[int16](v))
	case vector.Int32:
		scatterAdd(sums, g.IDs(), vector.Data[int32](v))
	default:
		scatterAdd(sums, g.IDs(), vector.Data[int64](v))
	}
}

// With fewGroups or fewer, most rows would wait for the row before to update the
// same sum. So each of four rows in turn adds to sums of its own.
const fewGroups = 64

type spread [4][fewGroups]int64

// spreads reports whether spreading pays for so many groups and rows.
func spreads(groups, rows int) bool { return groups <= fewGroups && rows >= 4*fewGroups }

func (s *spread) addTo(sums []int64) {
	for id := range sums {
		sums[id] += s[0][id] + s[1][id] + s[2][id] + s[3][id]
	}
}

func scatterAdd[T kernel.Integer](sums []int64, ids []uint32, values []T) {
	if spreads(len(sums), len(ids)) {
		var s spread
		for ; len(ids) >= 4 && len(values) >= 4; ids, values = ids[4:], values[4:] {
			s[0][ids[0]%fewGroups] += int64(values[0])
			s[1][ids[1]%fewGroups] += int64(values[1])
			s[2][ids[2]%fewGroups] += int64(values[2])
			s[3][ids[3]%fewGroups] += int64(values[3])
		}
		s.addTo(sums)
	}
	values = values[:len(ids)]
	for row, id := range ids {
		sums[id] += int64(values[row])
	}
}

func scatterCount(counts []int64, ids []uint32) {
	if spreads(len(counts), len(ids)) {
		var s spread
		for ; len(ids) >= 4; ids = ids[4:] {
			s[0][ids[0]%fewGroups]++
			s[1][ids[1]%fewGroups]++
			s[2][ids[2]%fewGroups]++
			s[3][ids[3]%fewGroups]++
		}
		s.addTo(counts)
	}
	for _, id := range ids {
		counts[id]++
	}
}

func sumRun(v *vector.Vector, run group.Run) int64 {
	switch v.Layout() {
	case vector.Int8:
		return kernel.Sum(vector.Data[int8](v)[run.From:run.To])
	case vector.Int16:
		return kernel.Sum(vector.Data[int16](v)[run.From:run.To])
	case vector.Int32:
		return kernel.Sum(vector.Data[int32](v)[run.From:run.To])
	default:
		return kernel.Sum(vector.Data[int64](v)[run.From:run.To])
	}
}
