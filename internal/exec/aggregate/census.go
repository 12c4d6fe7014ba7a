package aggregate

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A census knows the distinct integers of each of some groups, by a bitmap for each.
// It suits few groups and values that lie close. Its input and its output have the
// keys, the carried columns and one more.
type census struct {
	roster
	site *flow.Site
	// expected is the estimate of groups, so that one which is bound to outgrow its room does not start.
	expected int
	// Each group has so many words of bits, of which the first stands for the
	// values from 64 times first on.
	first int64
	words int
	bits  memory.Buffer[uint64]
	// The values so far lie within the words from lo to hi, which leaves out the margins.
	lo, hi int64

	known   group.Groups
	values  vector.Vector
	mask    vector.Mask
	offsets vector.Selection
	starts  [256]uint32
	out     *vector.Batch
}

// untagged gives a block's rows one tag.
var untagged [vector.BlockRows]int8

func newCensus(of *grouping) *census {
	spec, site := of.spec, of.site
	c := &census{roster: newRoster(group.NewTable(spec.keys, site.Arena), len(spec.keys), spec.carried, site.Arena), site: site, expected: of.expected}
	c.out = vector.NewBatch(append(slices.Concat(spec.keys, spec.carried), types.IntegerClass), nil)
	c.values.Init(types.IntegerClass, nil)
	return c
}

func (c *census) reset() {
	c.roster.reset(0)
	c.bits.Free()
	c.words, c.lo, c.hi = 0, 0, -1
}

// add takes some rows, unless it would then need over so many bytes. It takes their groups even so.
func (c *census) add(in *vector.Batch, mostBytes int) bool {
	g, columns := c.group(in)
	v := columns[0]
	if v.Nulls() != nil {
		mask := c.mask.Fill(in.Rows)
		mask.AndNot(v.Nulls())
		c.known.Narrow(g, mask)
		c.values.Compress(v, mask)
		if g, v = &c.known, &c.values; v.Len() == 0 {
			return c.cover(c.lo, c.hi, mostBytes)
		}
	}
	lo, hi := v.Bounds()
	// Known bounds may be those of a whole block, of which other rows lie far off.
	if c.words == 0 || lo>>6 < c.lo || hi>>6 > c.hi {
		lo, hi = v.TightBounds()
	}
	if !c.cover(lo>>6, hi>>6, mostBytes) {
		return false
	}
	offsets, all, starts := c.offsets.Make(v.Len()), c.bits.Items(), &c.starts
	v.Offsets(offsets, c.first<<6)
	switch {
	case len(g.Runs) > 0:
		for _, run := range g.Runs {
			starts[0] = run.ID * uint32(64*c.words)
			kernel.SetByTag(all, starts, untagged[run.From:run.To], offsets[run.From:])
		}
	case g.Tags != nil:
		for _, t := range g.Tagged() {
			starts[uint8(t.Tag)] = t.ID * uint32(64*c.words)
		}
		kernel.SetByTag(all, starts, g.Tags[:len(offsets)], offsets)
	default:
		for row, id := range g.IDs() {
			all[id*uint32(c.words)+offsets[row]>>6] |= 1 << (offsets[row] & 63)
		}
	}
	return true
}

// of returns the bits of a group, or nil for one that came with rows which were not taken.
func (c *census) of(id int) []uint64 {
	if all := c.bits.Items(); id*c.words < len(all) {
		return all[id*c.words:][:c.words]
	}
	return nil
}

// maxCensusBytes lets 32 bits number the bits of all groups.
const maxCensusBytes = 1 << 29

// cover makes room for all groups, and for the words from lo to hi.
func (c *census) cover(lo, hi int64, mostBytes int) bool {
	// The first block's values span nearly all of those that are spread at random.
	margin := (hi - lo) / 64
	first, last := lo-margin, hi+margin
	if c.words > 0 {
		// It overshoots, so that steadily growing values are rarely moved.
		slack := int64(c.words / 4)
		if first, last = c.first, c.first+int64(c.words)-1; lo < first {
			first = lo - slack
		}
		if hi > last {
			last = hi + slack
		}
		lo, hi = min(lo, c.lo), max(hi, c.hi)
	}
	words, groups := last-first+1, c.table.Len()
	if words > int64(min(mostBytes, maxCensusBytes)/8/max(groups, c.expected, 1)) || c.site.MustSpill(8*groups*int(words)+c.size()) {
		return false
	}
	if c.lo, c.hi = lo, hi; c.words == 0 || int(words) == c.words {
		c.first, c.words = first, int(words)
		c.bits.Extend(c.site.Arena, groups*c.words)
		return true
	}
	var wider memory.Buffer[uint64]
	all := wider.Zeroed(c.site.Arena, groups*int(words))
	for id := range groups {
		copy(all[int64(id)*words+c.first-first:], c.of(id))
	}
	c.bits.Free()
	c.bits, c.first, c.words = wider, first, int(words)
	return true
}

// absorb takes all that another has, unless it would then need over so many bytes.
func (c *census) absorb(other *census, mostBytes int) bool {
	other.table.Seal()
	for from := 0; from < other.table.Len(); from += vector.BlockRows {
		other.export(other.out, from, min(from+vector.BlockRows, other.table.Len()))
		g, _ := c.group(other.out)
		if other.words == 0 {
			continue
		}
		if !c.cover(other.lo, other.hi, mostBytes) {
			return false
		}
		for row, id := range g.IDs() {
			if theirs := other.of(from + row); theirs != nil {
				vector.Bitmap(c.of(int(id))[other.lo-c.first:]).Or(theirs[other.lo-other.first : other.hi-other.first+1])
			}
		}
	}
	return true
}

// eachCount hands take the groups, each with its number of values.
func (c *census) eachCount(take func(*vector.Batch) error) error {
	c.table.Seal()
	for from := 0; from < c.table.Len(); from += vector.BlockRows {
		to := min(from+vector.BlockRows, c.table.Len())
		counts := vector.Make[int64](c.export(c.out, from, to)[0], to-from)
		for i := range counts {
			counts[i] = int64(kernel.Count(c.of(from + i)))
		}
		if err := take(c.out); err != nil {
			return err
		}
	}
	return nil
}

// eachValue hands take a row for each value of each group, and one with a NULL for a group that has none.
func (c *census) eachValue(take func(*vector.Batch) error) error {
	c.table.Seal()
	rows := vector.NewBatch(c.out.Classes(), nil)
	values, groups := rows.Columns[len(rows.Columns)-1], []uint32(nil)
	for from := 0; from < c.table.Len(); from += vector.BlockRows {
		to := min(from+vector.BlockRows, c.table.Len())
		c.export(c.out, from, to)
		flush := func() error {
			rows.Rows = len(groups)
			for i, column := range c.out.Columns[:len(rows.Columns)-1] {
				rows.Columns[i].Gather(column, groups)
			}
			err := take(rows)
			values.Reset()
			groups = groups[:0]
			return err
		}
		for id := from; id < to; id++ {
			if !vector.Bitmap(c.of(id)).Any() {
				values.AppendNull()
				groups = append(groups, uint32(id-from))
			}
			for bit := range vector.Bitmap(c.of(id)).All() {
				if len(groups) == vector.BlockRows {
					if err := flush(); err != nil {
						return err
					}
				}
				values.AppendInt(c.first<<6 + int64(bit))
				groups = append(groups, uint32(id-from))
			}
			if len(groups) == vector.BlockRows || id == to-1 {
				if err := flush(); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
