package join

import "github.com/terrace/terrace/internal/vector"

// padder puts an outer join's unmatched probe rows among its matches, so that
// the probe side's order holds. That can make up to two blocks of pairs.
type padder struct {
	probe, build []uint32
	taken        int
	// next is the first probe row that may yet need padding.
	next   int
	padded vector.Mask
}

func (p *padder) reset() { p.probe, p.taken, p.next = p.probe[:0], 0, 0 }

func (p *padder) hasMore() bool { return p.taken < len(p.probe) }

// pad merges matches with the rows before settled that were never found.
func (p *padder) pad(matches pairs, found vector.Bitmap, settled int) {
	p.probe, p.build, p.taken = p.probe[:0], p.build[:0], 0
	for i, row := range matches.probe {
		p.padUpTo(found, int(row))
		p.probe, p.build = append(p.probe, row), append(p.build, matches.build[i])
	}
	p.padUpTo(found, settled)
}

func (p *padder) padUpTo(found vector.Bitmap, end int) {
	for ; p.next < end; p.next++ {
		if !found.Has(p.next) {
			p.probe, p.build = append(p.probe, uint32(p.next)), append(p.build, noKey)
		}
	}
}

// take returns the next block of pairs.
func (p *padder) take(rows int, unique bool) pairs {
	from := p.taken
	p.taken = min(from+vector.BlockRows, len(p.probe))
	m := pairs{probe: p.probe[from:p.taken], build: p.build[from:p.taken], padded: p.padded.Zero(p.taken - from)}
	m.whole = unique && len(m.probe) == rows
	for i, row := range m.build {
		if row == noKey {
			m.build[i] = 0
			m.padded.Set(i)
		}
	}
	return m
}
