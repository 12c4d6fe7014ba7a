package window

import (
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// ruler locates one bound of a RANGE by each row's target. As in PostgreSQL it only
// moves forward, though when the clocks change a day after a later instant can be earlier.
type ruler struct {
	values, targets *vector.Vector
	// keys and goals, unless nil, stand for those two, and ascend.
	keys, goals []int64
	room        [2]memory.Buffer[int64]
	// sign is negative if the values descend.
	sign, past int
	nullsFirst bool
	reached    int
}

func (r *ruler) load(c *chunk, f *frame, b *bound) {
	r.values, r.targets = c.rows.Columns[f.value], c.rows.Columns[b.target]
	r.sign, r.past, r.nullsFirst, r.reached = 1, b.past, f.key.NullsFirst, 0
	if f.key.Descending {
		r.sign = -1
	}
	r.keys = orderKeys(c.site.Arena, &r.room[0], r.values, r.sign)
	if r.goals = orderKeys(c.site.Arena, &r.room[1], r.targets, r.sign); r.goals == nil || r.values.Scale() != r.targets.Scale() {
		r.keys = nil
	}
}

func (r *ruler) locate(b block, out []uint32) {
	partitions, starts := b.partitions.of(b)
	groups, peers := b.peers.of(b)
	at := r.reached
	for i, p := range partitions {
		if row := b.from + i; r.values.IsNull(row) {
			at = peers[int(groups[i])+r.past]
		} else {
			at = r.seek(max(at, starts[p]), starts[p+1], row)
		}
		out[i] = uint32(at)
	}
	r.reached = at
}

// seek returns the first row, from at up to end, that the bound of a row does not pass.
func (r *ruler) seek(at, end, row int) int {
	for ; at < end; at++ {
		var passes bool
		switch {
		case r.values.IsNull(at):
			passes = r.nullsFirst
		case r.keys == nil:
			passes = r.sign*vector.Compare(r.values, at, r.targets, row) < r.past
		default:
			passes = r.keys[at] < r.goals[row] || r.past > 0 && r.keys[at] == r.goals[row]
		}
		if !passes {
			break
		}
	}
	return at
}
