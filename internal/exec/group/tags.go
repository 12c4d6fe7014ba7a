package group

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// MaxTags is the number of packed words that can serve as tags.
	MaxTags = 128
	// minTaggedRows is the size of a block from which tags pay.
	minTaggedRows = 128
)

// A Tagged is a group, and the tag that its rows have.
type Tagged struct {
	Tag int8
	ID  uint32
}

// tagging groups rows whose packed words are so small that each fits a byte: the
// row's tag. Only the first row with each tag is looked up.
type tagging struct {
	unseen [MaxTags / 64]uint64
	seen   []Tagged
	ids    [2 * MaxTags]uint32

	sums   *kernel.TagSums
	packed memory.Buffer[int8]
	mask   vector.Mask
	firsts vector.Selection
}

// forget is for when the words change their meaning.
func (t *tagging) forget() {
	vector.Bitmap(t.unseen[:]).Fill(MaxTags)
	t.seen = t.seen[:0]
	// A statement that met a fault may have left some.
	if t.sums != nil {
		clear(t.sums[:MaxTags])
	}
}

func (t *Table) suitsTags(rows int) bool {
	for i := range t.keys {
		if t.keys[i].codes.Nulls() != nil {
			return false
		}
	}
	return t.layout.words == 1 && t.layout.last < MaxTags && rows >= minTaggedRows
}

// addTagged gives g its tags, and returns the rows that start a group.
func (t *Table) addTagged(g *Groups) (fresh []uint32) {
	x := &t.tags
	g.Tags, g.tagging = t.packTags(g.rows), x
	firsts := x.firsts.Make(MaxTags)[:0]
	// The first rows have most of the tags, which spares the others a look each.
	for _, rows := range [...]int{minTaggedRows, g.rows} {
		if uint64(len(x.seen)+len(firsts)) <= t.layout.last {
			firsts = x.discover(firsts, g.Tags[:rows])
		}
	}
	if len(firsts) == 0 {
		return nil
	}
	ids := t.listed.Make(len(firsts))
	fresh = t.addListed(firsts, ids)
	for i, row := range firsts {
		x.ids[g.Tags[row]], x.seen = ids[i], append(x.seen, Tagged{Tag: g.Tags[row], ID: ids[i]})
	}
	return fresh
}

// discover appends the first row with each unseen tag.
func (t *tagging) discover(firsts []uint32, tags []int8) []uint32 {
	unseen, mask := vector.Bitmap(t.unseen[:]), t.mask.Fill(len(tags))
	kernel.Member(mask, tags, 0, unseen)
	for row := range mask.All() {
		if tag := int(tags[row]); unseen.Has(tag) {
			unseen.Clear(tag)
			firsts = append(firsts, uint32(row))
		}
	}
	return firsts
}

func (t *Table) packTags(rows int) []int8 {
	if k := &t.keys[0]; len(t.keys) == 1 && k.codes.Layout() == vector.Int8 && k.value.lo == 0 {
		return vector.Data[int8](k.codes)
	}
	tags := t.tags.packed.Zeroed(nil, rows)
	for i := range t.keys {
		switch codes, f := t.keys[i].codes, &t.keys[i].value; {
		case f.lo == f.hi:
		case codes.Layout() == vector.Int8:
			kernel.MulAddBytes(tags, vector.Data[int8](codes), f.lo, int8(f.stride))
		case codes.Layout() == vector.Int16:
			kernel.MulAddBytes(tags, vector.Data[int16](codes), f.lo, int8(f.stride))
		case codes.Layout() == vector.Int32:
			kernel.MulAddBytes(tags, vector.Data[int32](codes), f.lo, int8(f.stride))
		default:
			kernel.MulAddBytes(tags, vector.Data[int64](codes), f.lo, int8(f.stride))
		}
	}
	return tags
}
