package join

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/vector"
)

// verifiedRepeats is the number of rows with a row's hashed key from which it pays to verify a table.
const verifiedRepeats = 4

// repeatsOften takes the mean over rows, not keys, as probes tend to seek the common keys.
func (t *table) repeatsOften() bool {
	if t.isUnique() {
		return false
	}
	starts, pairs := t.starts.Items(), 0
	for number := range t.keys {
		rows := int(starts[number+1] - starts[number])
		pairs += rows * rows
	}
	return pairs >= verifiedRepeats*t.rows
}

// verify reports whether the rows that share a hash all have the same key. A probe
// row then needs comparing with only one of them.
func (t *table) verify(env *eval.Env, keys *vector.Batch) bool {
	numbers, starts, members := t.numbers.Items(), t.starts.Items(), t.members.Items()
	for _, v := range keys.Columns {
		for row, number := range numbers {
			if row%vector.BlockRows == 0 {
				env.CheckCancel()
			}
			if number == noKey {
				continue
			}
			first := int(members[starts[number]])
			if v.IsNull(row) != v.IsNull(first) || !v.IsNull(row) && vector.Compare(v, row, v, first) != 0 {
				return false
			}
		}
	}
	return true
}

// confirm drops the rows that the searcher has found in a verified table by their hash alone.
func (p *prober) confirm() error {
	s, starts, members := &p.searcher, p.table.starts.Items(), p.table.members.Items()
	if len(s.rows) == 0 {
		return nil
	}
	if p.sameKeys == nil {
		p.sameKeys = p.newCheck(p.keyConditions())
	}
	firsts := p.buildRoom.Make(len(s.rows))
	for i, number := range s.numbers {
		firsts[i] = members[starts[number]]
	}
	passed, err := p.pass(p.sameKeys, pairs{probe: s.rows, build: firsts})
	for i, at := range passed {
		s.rows[i], s.numbers[i] = s.rows[at], s.numbers[at]
	}
	s.rows, s.numbers = s.rows[:len(passed)], s.numbers[:len(passed)]
	return err
}
