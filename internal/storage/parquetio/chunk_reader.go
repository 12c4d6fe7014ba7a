package parquetio

import (
	"bytes"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/memory"
)

var errRows = Damaged("a column does not have the rows of its row group")

// ChunkReader reads a leaf's chunks, and holds one page at a time.
type ChunkReader struct {
	leaf  Leaf
	arena *memory.Arena

	file  *io.SectionReader
	codec format.CompressionCodec
	// offset is that of the next page, and left counts the entries from there on.
	offset, left int64
	// dictionaries take turns, so that a chunk's outlasts the reading of the next.
	dictionaries [2]*Values

	page page
	// The page's entries that are not yet read have these levels, and their values start at value.
	definitions, repetitions []uint8
	value                    int

	own struct{ stored, body, definitions, repetitions memory.Buffer[byte] }
}

// NewChunkReader returns a reader whose buffers grow within arena, or on the heap if that is nil.
func NewChunkReader(leaf Leaf, arena *memory.Arena) (*ChunkReader, error) {
	r := &ChunkReader{leaf: leaf, arena: arena}
	r.page.leaf, r.page.arena = &r.leaf, arena
	r.dictionaries = [2]*Values{r.NewValues(), r.NewValues()}
	return r, leaf.refusal
}

// Free gives back the reader's slabs.
func (r *ChunkReader) Free() {
	r.page.free()
	r.dictionaries[0].Free()
	r.dictionaries[1].Free()
	r.own.stored.Free()
	r.own.body.Free()
	r.own.definitions.Free()
	r.own.repetitions.Free()
}

// Start returns the offset in its file of a chunk's first page.
func Start(meta *format.ColumnMetaData) int64 {
	if at := meta.DictionaryPageOffset; at > 0 && (at < meta.DataPageOffset || meta.DataPageOffset == 0) {
		return at
	}
	return meta.DataPageOffset
}

// Open turns to the chunk that pages starts with. Values that were read from
// the chunk before stay valid until the next Open.
func (r *ChunkReader) Open(pages *io.SectionReader, meta *format.ColumnMetaData) error {
	if meta.Type != r.leaf.physical {
		return Damaged("a column does not have the type that the schema gives it")
	}
	r.file, r.codec, r.offset, r.left, r.definitions = pages, meta.Codec, 0, meta.NumValues, nil
	r.dictionaries[0], r.dictionaries[1] = r.dictionaries[1], r.dictionaries[0]
	r.dictionaries[0].reset()
	return nil
}

// End fails unless all of the chunk has been read.
func (r *ChunkReader) End() error {
	if r.left != 0 || len(r.definitions) > 0 {
		return errRows
	}
	return nil
}

// Read makes v, which is one of r's, hold the next rows.
func (r *ChunkReader) Read(rows int, v *Values) error {
	v.reset()
	// A row of lists may go on in the next page.
	for rows > 0 || r.leaf.repetition > 0 {
		if len(r.definitions) == 0 {
			if r.left <= 0 {
				break
			}
			if err := r.nextPage(); err != nil {
				return err
			}
			continue
		}
		entries, started := r.span(rows)
		if entries == 0 {
			break
		}
		r.take(entries, v)
		rows -= started
	}
	if rows > 0 || len(v.Repetitions) > 0 && v.Repetitions[0] != 0 {
		return errRows
	}
	return nil
}

// span returns the most entries of the page in which no more than so many rows start.
func (r *ChunkReader) span(rows int) (entries, started int) {
	if r.leaf.repetition == 0 {
		entries = min(rows, len(r.definitions))
		return entries, entries
	}
	for i, level := range r.repetitions {
		if level == 0 {
			if started == rows {
				return i, started
			}
			started++
		}
	}
	return len(r.repetitions), started
}

func (r *ChunkReader) take(entries int, v *Values) {
	v.Definitions = extend(&v.own.definitions, r.arena, r.definitions[:entries])
	if r.leaf.repetition > 0 {
		v.Repetitions = extend(&v.own.repetitions, r.arena, r.repetitions[:entries])
		r.repetitions = r.repetitions[entries:]
	}
	if n := r.countValues(entries); n > 0 {
		v.add(&r.page, r.value, r.value+n, r.dictionaries[0])
		r.value += n
	}
	r.definitions = r.definitions[entries:]
}

func (r *ChunkReader) countValues(entries int) int {
	return bytes.Count(r.definitions[:entries], []byte{r.leaf.Definition})
}
