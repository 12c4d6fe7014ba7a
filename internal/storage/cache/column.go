package cache

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Column is a whole part's column in the form that the executor scans. It never
// changes, and is safe for concurrent use.
type Column struct {
	// Values has the narrowest layout that holds it, and tight bounds. Its
	// dictionary, if it has one, is sorted and has no unused entry.
	Values vector.Vector
	// Zones has an entry for each block of vector.BlockRows rows, or is nil if
	// the elements are not integers of at most 64 bits.
	Zones []Zone

	encoded []byte
	file    string
}

// Zone is the least and greatest element of a block, and the wrapping sum of all. Under a NULL lies another
// row's element, of the same block unless all of that is NULL.
type Zone struct{ Min, Max, Sum int64 }

func zoneOf[T kernel.Integer](block []T) Zone {
	lo, hi := kernel.MinMax(block)
	return Zone{int64(lo), int64(hi), kernel.Sum(block)}
}

// BoundsOf returns the least and greatest element of some blocks, or zeros if there is none.
func BoundsOf(zones []Zone) (lo, hi int64) {
	for i, zone := range zones {
		if i == 0 {
			lo, hi = zone.Min, zone.Max
		}
		lo, hi = min(lo, zone.Min), max(hi, zone.Max)
	}
	return lo, hi
}

// Bytes returns the column's memory, which View reads. Its length is a multiple
// of eight.
func (c *Column) Bytes() []byte { return c.encoded }

// File returns the name by which a Mirror finds the column, or "" if it is not
// mapped from the cache.
func (c *Column) File() string { return c.file }

const formatVersion = 1

// header starts a column's bytes. The sections follow, each padded with zeros
// to a multiple of eight bytes.
type header struct {
	checksum  uint64 // of all that follows it
	version   uint8
	class     types.Class
	layout    vector.Layout
	flags     uint8
	scale     int32
	rows      uint32
	entries   uint32 // of the dictionary
	textBytes uint64
}

const (
	headerBytes   = int(unsafe.Sizeof(header{}))
	checksumBytes = int(unsafe.Sizeof(header{}.checksum))
)

// The flags.
const (
	hasNulls = 1 << iota
	hasDisplay
)

// The sections.
const (
	dataSection = iota
	nullSection
	displaySection
	zoneSection
	entrySection
	textSection
	sectionCount
)

type sections [sectionCount][]byte

func (h *header) sizes() (sizes [sectionCount]int) {
	rows := int(h.rows)
	sizes[dataSection] = rows * h.layout.Size()
	if h.flags&hasNulls != 0 {
		sizes[nullSection] = vector.Words(rows) * 8
	}
	if h.flags&hasDisplay != 0 {
		sizes[displaySection] = rows
	}
	if h.layout.IsInt() {
		sizes[zoneSection] = (rows + vector.BlockRows - 1) / vector.BlockRows * int(unsafe.Sizeof(Zone{}))
	}
	sizes[entrySection] = int(h.entries) * vector.Views.Size()
	sizes[textSection] = int(h.textBytes)
	return sizes
}

func padded(size int) int { return (size + 7) &^ 7 }

func (h *header) size() int {
	total := headerBytes
	for _, size := range h.sizes() {
		total += padded(size)
	}
	return total
}

// split returns the sections of encoded; an empty one is nil.
func (h *header) split(encoded []byte) (s sections) {
	rest := encoded[headerBytes:]
	for i, size := range h.sizes() {
		if size > 0 {
			s[i], rest = rest[:size:size], rest[padded(size):]
		}
	}
	return s
}

func (h *header) validLayout() bool {
	switch h.class {
	case types.IntegerClass:
		return h.layout.IsInt()
	case types.FloatClass:
		return h.layout == vector.Float64
	case types.DecimalClass:
		return h.layout <= vector.Int128 || h.layout == vector.Views
	case types.TextClass:
		return h.layout == vector.Views && h.entries == 0 || h.layout <= vector.Int32 && h.entries > 0
	default:
		return h.class == types.IntervalClass && h.layout == vector.Spans
	}
}

func aligned(size int) []byte { return memory.Cast[byte](make([]uint64, padded(size)/8))[:size] }

func headerOf(encoded []byte) *header { return &memory.Cast[header](encoded)[0] }

func checksum(encoded []byte) uint64 { return xxh3.Hash(encoded[checksumBytes:]) }

// View checks the result of Bytes, and returns its column. That is a view of
// encoded if this is aligned to eight bytes, and otherwise of a copy.
func View(encoded []byte) (*Column, error) {
	encoded, err := checked(encoded)
	if err != nil {
		return nil, err
	}
	return view(encoded), nil
}

// checked returns encoded, aligned, if its header and its checksum are right.
func checked(encoded []byte) ([]byte, error) {
	if len(encoded) < headerBytes {
		return nil, pgerr.New(pgerr.DataCorrupted, "column is cut short")
	}
	if uintptr(unsafe.Pointer(&encoded[0]))%8 != 0 {
		encoded = append(aligned(len(encoded))[:0], encoded...)
	}
	switch h := headerOf(encoded); {
	case h.checksum != checksum(encoded):
		return nil, pgerr.New(pgerr.DataCorrupted, "column has a wrong checksum")
	case h.version != formatVersion:
		return nil, pgerr.OtherFormat("a column", h.version, formatVersion)
	case !h.validLayout() || h.textBytes > uint64(len(encoded)) || h.size() != len(encoded):
		return nil, pgerr.New(pgerr.DataCorrupted, "column has an invalid header")
	}
	return encoded, nil
}

func view(encoded []byte) *Column {
	c := new(Column)
	c.show(encoded, nil)
	return c
}

// show makes c a view of encoded. It reuses spare, unless that is nil, for a dictionary.
func (c *Column) show(encoded []byte, spare *vector.Dictionary) {
	h := headerOf(encoded)
	s := h.split(encoded)
	c.Zones, c.encoded = memory.Cast[Zone](s[zoneSection]), encoded
	raw := vector.Raw{
		Class: h.class, Layout: h.layout, Scale: h.scale,
		Data: s[dataSection], Nulls: memory.Cast[uint64](s[nullSection]), Display: s[displaySection],
	}
	if h.layout == vector.Views {
		raw.Bytes = s[textSection]
	}
	c.Values.SetRaw(raw)
	if h.layout.IsInt() {
		c.Values.SetBounds(BoundsOf(c.Zones))
	}
	if h.class == types.TextClass && h.layout.IsInt() {
		if spare == nil {
			spare = &vector.Dictionary{Entries: new(vector.Vector)}
		}
		spare.Entries.SetRaw(vector.Raw{Class: h.class, Layout: vector.Views, Data: s[entrySection], Bytes: s[textSection]})
		*spare = *vector.NewDictionary(spare.Entries, true)
		c.Values.SetDictionary(spare)
	}
}
