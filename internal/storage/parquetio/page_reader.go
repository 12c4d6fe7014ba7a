package parquetio

import (
	"hash/crc32"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
)

// The limits of a page.
const (
	maxPageBytes   = 1 << 30
	maxPageEntries = 1 << 27
	maxHeaderBytes = 16 << 20
)

func (r *ChunkReader) nextPage() error {
	var header format.PageHeader
	stored, err := r.readPage(&header)
	switch {
	case err != nil:
		return err
	case header.Type == format.DictionaryPage:
		return r.dictionaryPage(&header, stored)
	case header.Type == format.DataPage:
		return r.dataPage(&header, stored)
	case header.Type == format.DataPageV2:
		return r.dataPageV2(&header, stored)
	}
	return nil
}

// readPage returns the next page's bytes as they are stored.
func (r *ChunkReader) readPage(header *format.PageHeader) ([]byte, error) {
	if err := r.readHeader(header); err != nil {
		return nil, err
	}
	switch size := int64(header.CompressedPageSize); {
	case size < 0 || header.UncompressedPageSize < 0:
		return nil, errPage
	case size > r.file.Size()-r.offset:
		return nil, errShort
	case max(header.CompressedPageSize, header.UncompressedPageSize) > maxPageBytes:
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "Parquet page is larger than %d bytes", maxPageBytes)
	}
	stored := r.padded(&r.own.stored, int(header.CompressedPageSize))
	if err := ReadAt(r.file, stored, r.offset); err != nil {
		return nil, err
	}
	r.offset += int64(len(stored))
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(stored) {
		return nil, Damaged("a page has a wrong checksum")
	}
	return stored, nil
}

// readHeader reads more and more until it has a whole header, whose length is not stored.
func (r *ChunkReader) readHeader(header *format.PageHeader) error {
	left := r.file.Size() - r.offset
	for window := int64(256); ; window *= 16 {
		data := r.own.stored.Make(r.arena, int(min(window, left)))
		if err := ReadAt(r.file, data, r.offset); err != nil {
			return err
		}
		size, err := decodeThrift(data, header)
		if err == nil {
			r.offset += int64(size)
			return nil
		}
		if window >= min(left, maxHeaderBytes) {
			return Damaged("a page's header is invalid: %w", err)
		}
	}
}

func (r *ChunkReader) padded(b *memory.Buffer[byte], n int) []byte {
	return b.Make(r.arena, n+padding)[:n]
}

func (r *ChunkReader) expand(stored []byte, size int) ([]byte, error) {
	if r.codec == format.Uncompressed {
		return stored, nil
	}
	body := r.padded(&r.own.body, size)
	return body, decompress(r.codec, body, stored)
}

func (r *ChunkReader) dictionaryPage(header *format.PageHeader, stored []byte) error {
	dictionary, n := r.dictionaries[0], int(header.DictionaryPageHeader.V.NumValues)
	if n < 0 || dictionary.count > 0 {
		return errPage
	}
	body, err := r.expand(stored, int(header.UncompressedPageSize))
	if err != nil || n == 0 {
		return err
	}
	if err := r.page.decode(format.Plain, body, n, 0); err != nil {
		return err
	}
	dictionary.add(&r.page, 0, n, nil)
	return nil
}

func (r *ChunkReader) dataPage(header *format.PageHeader, stored []byte) error {
	h := &header.DataPageHeader.V
	body, err := r.expand(stored, int(header.UncompressedPageSize))
	cutLevels := func(highest uint8, encoding format.Encoding) (levels []byte) {
		ok := true
		switch {
		case highest == 0 || err != nil:
		case encoding != format.RLE:
			err = pgerr.Unsupported("Parquet's encoding " + encoding.String())
		default:
			levels, body, ok = cutCounted(body)
		}
		if !ok {
			err = errPage
		}
		return levels
	}
	repetitions := cutLevels(r.leaf.repetition, h.RepetitionLevelEncoding)
	definitions := cutLevels(r.leaf.Definition, h.DefinitionLevelEncoding)
	if err != nil {
		return err
	}
	return r.decodePage(int(h.NumValues), repetitions, definitions, h.Encoding, body)
}

func (r *ChunkReader) dataPageV2(header *format.PageHeader, stored []byte) (err error) {
	h := &header.DataPageHeaderV2.V
	repetitions, body, hasRepetitions := cut(stored, int(h.RepetitionLevelsByteLength))
	definitions, body, hasDefinitions := cut(body, int(h.DefinitionLevelsByteLength))
	size := int(header.UncompressedPageSize) - len(repetitions) - len(definitions)
	if !hasRepetitions || !hasDefinitions || size < 0 {
		return errPage
	}
	if !h.IsCompressed.Valid || h.IsCompressed.V {
		if body, err = r.expand(body, size); err != nil {
			return err
		}
	}
	return r.decodePage(int(h.NumValues), repetitions, definitions, h.Encoding, body)
}

func (r *ChunkReader) decodePage(entries int, repetitions, definitions []byte, encoding format.Encoding, values []byte) error {
	switch {
	case entries < 0 || int64(entries) > r.left:
		return errRows
	case entries > maxPageEntries:
		return pgerr.New(pgerr.ProgramLimitExceeded, "Parquet page has more than %d values", maxPageEntries)
	}
	r.left, r.value = r.left-int64(entries), 0
	r.definitions = r.own.definitions.Make(r.arena, entries)
	ok := decodeLevels(r.definitions, definitions, r.leaf.Definition)
	if r.leaf.repetition > 0 {
		r.repetitions = r.own.repetitions.Make(r.arena, entries)
		ok = ok && decodeLevels(r.repetitions, repetitions, r.leaf.repetition)
	}
	switch n := r.countValues(entries); {
	case !ok || n > 0 && r.leaf.void:
		return errPage
	case n > 0:
		return r.page.decode(encoding, values, n, r.dictionaries[0].count)
	}
	return nil
}

func decodeLevels(dst []uint8, src []byte, highest uint8) bool {
	levels := memory.Cast[int8](dst)
	if !decodeRuns(levels, src, uint(bits.Len8(highest)), unpackSmall) {
		return false
	}
	_, most := kernel.MinMax(levels)
	return most <= int8(highest)
}
