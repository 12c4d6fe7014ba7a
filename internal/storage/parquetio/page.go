package parquetio

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// page holds the values of one page, whatever their encoding was, in one of three
// forms: codes of a dictionary, values of one width, or byte strings.
type page struct {
	leaf  *Leaf
	arena *memory.Arena

	codes []int32
	data  []byte
	// offsets has the start of each string in data, and the end of the last. The
	// first gap bytes at a start are not part of the string.
	offsets []uint32
	gap     uint32
	// clean says that the strings are known to be valid text.
	clean bool

	own struct {
		codes            memory.Buffer[int32]
		data             memory.Buffer[byte]
		offsets          memory.Buffer[uint32]
		deltas, prefixes memory.Buffer[int64]
	}
}

func (p *page) free() {
	p.own.codes.Free()
	p.own.data.Free()
	p.own.offsets.Free()
	p.own.deltas.Free()
	p.own.prefixes.Free()
}

// decode takes n values, at least one, from src. It may change src and refer to it.
func (p *page) decode(encoding format.Encoding, src []byte, n, entries int) error {
	p.codes, p.offsets, p.gap = nil, nil, 0
	var ok bool
	switch physical := p.leaf.physical; encoding {
	case format.Plain:
		ok = p.plain(src, n)
	case format.PlainDictionary, format.RLEDictionary: //nolint:staticcheck // Programs still write the older name.
		p.codes = p.own.codes.Make(p.arena, n)
		ok = decodeCodes(p.codes, src, entries)
	case format.RLE:
		runs, _, counted := cutCounted(src)
		ok = counted && physical == format.Boolean && decodeRuns(memory.Cast[int8](p.make(n)), runs, 1, unpackSmall)
	case format.DeltaBinaryPacked:
		ok = (physical == format.Int32 || physical == format.Int64) && p.deltas(src, n)
	case format.DeltaLengthByteArray:
		ok = physical == format.ByteArray && p.lengths(src, n)
	case format.DeltaByteArray:
		ok = (physical == format.ByteArray || physical == format.FixedLenByteArray) && p.prefixed(src, n)
	case format.ByteStreamSplit:
		ok = physical != format.Boolean && physical != format.ByteArray && p.streams(src, n)
	default:
		return pgerr.Unsupported("Parquet's encoding " + encoding.String())
	}
	if !ok {
		return errPage
	}
	p.clean = p.leaf.width == 0 && p.codes == nil && p.leaf.isText() && p.holdsText()
	return nil
}

func (p *page) make(bytes int) []byte {
	p.data = p.own.data.Make(p.arena, bytes)
	return p.data
}

func (p *page) plain(src []byte, n int) (ok bool) {
	switch p.leaf.physical {
	case format.Boolean:
		if ok = len(src) >= (n+7)/8; ok {
			unpackSmall(memory.Cast[int8](p.make(n)), src, 1)
		}
	case format.ByteArray:
		ok = len(src) >= 4*n && p.counted(src, n)
	default:
		p.data, _, ok = cut(src, n*p.leaf.width)
	}
	return ok
}

// counted finds strings that each follow their length. It overwrites the lengths
// with spaces, so that the page can be checked as one text.
func (p *page) counted(src []byte, n int) bool {
	const spaces = 0x20202020
	p.offsets, p.gap = p.own.offsets.Make(p.arena, n+1), 4
	at := 0
	for i := range p.offsets[:n] {
		if at+4 > len(src) {
			return false
		}
		length := src[at : at+4]
		p.offsets[i] = uint32(at)
		at += 4 + int(binary.LittleEndian.Uint32(length))
		binary.LittleEndian.PutUint32(length, spaces)
	}
	p.offsets[n], p.data = uint32(at), src[:min(at, len(src))]
	return at <= len(src)
}

func (p *page) deltas(src []byte, n int) bool {
	values := p.own.deltas.Make(p.arena, n)
	_, ok := decodeDeltas(values, src)
	if p.data = memory.Cast[byte](values); p.leaf.physical == format.Int32 {
		narrow := memory.Cast[int32](p.make(4 * n))
		for i, value := range values {
			narrow[i] = int32(value)
		}
	}
	return ok
}

// lengths finds strings that stand together after all their lengths.
func (p *page) lengths(src []byte, n int) bool {
	lengths := p.own.deltas.Make(p.arena, n)
	src, ok := decodeDeltas(lengths, src)
	p.offsets = p.own.offsets.Make(p.arena, n+1)
	at := 0
	for i, length := range lengths {
		p.offsets[i] = uint32(at)
		at += int(uint32(length))
	}
	p.offsets[n], p.data = uint32(at), src[:min(at, len(src))]
	return ok && at <= len(src)
}

// prefixed builds strings that each share a prefix with the one before.
func (p *page) prefixed(src []byte, n int) bool {
	prefixes := p.own.prefixes.Make(p.arena, n)
	src, ok := decodeDeltas(prefixes, src)
	if !ok || !p.lengths(src, n) {
		return false
	}
	total, length := 0, 0
	for i, prefix := range prefixes {
		if int(uint32(prefix)) > length {
			return false
		}
		length = int(uint32(prefix)) + int(p.offsets[i+1]-p.offsets[i])
		if total += length; total > maxPageBytes || p.leaf.width != 0 && length != p.leaf.width {
			return false
		}
	}
	suffixes := p.data
	data, before := p.make(total)[:0], 0
	for i, prefix := range prefixes {
		start := len(data)
		data = append(data, data[before:before+int(uint32(prefix))]...)
		data = append(data, suffixes[p.offsets[i]:p.offsets[i+1]]...)
		p.offsets[i], before = uint32(start), start
	}
	p.offsets[n] = uint32(total)
	return true
}

// streams joins values whose first bytes stand together, then their second, and so on.
func (p *page) streams(src []byte, n int) bool {
	width := p.leaf.width
	if len(src) != n*width {
		return false
	}
	data := p.make(len(src))
	for stream := range width {
		for i, b := range src[stream*n:][:n] {
			data[i*width+stream] = b
		}
	}
	return true
}

// holdsText reports whether the strings together are text, and none starts within a character.
func (p *page) holdsText() bool {
	if types.CheckText(vector.Borrow(p.data)) != nil {
		return false
	}
	if p.gap == 0 {
		for _, at := range p.offsets {
			if int(at) < len(p.data) && !utf8.RuneStart(p.data[at]) {
				return false
			}
		}
	}
	return true
}
