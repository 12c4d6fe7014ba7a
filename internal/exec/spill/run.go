package spill

import (
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// blockBytes is the size from which a block is written though it is not full.
const blockBytes = 128 << 10

// Blocks are some spilled rows, in the order of their writing.
type Blocks []Extent

// Writer spills rows to any number of sequences.
type Writer struct {
	// Shelf, unless nil, keeps the blocks for which there is memory.
	Shelf *Shelf

	file    *File
	arena   *memory.Arena
	classes []types.Class
	pending []*vector.Batch
	written []Blocks
	encoded memory.Buffer[uint64]
}

// NewWriter returns a writer of rows with the given classes.
func NewWriter(file *File, arena *memory.Arena, classes []types.Class) *Writer {
	return &Writer{file: file, arena: arena, classes: classes}
}

// Write adds at most a block of rows to a sequence.
func (w *Writer) Write(sequence int, in *vector.Batch) error {
	for len(w.pending) <= sequence {
		w.pending, w.written = append(w.pending, nil), append(w.written, nil)
	}
	if w.pending[sequence] == nil {
		w.pending[sequence] = vector.NewBatch(w.classes, w.arena)
	}
	rows := w.pending[sequence]
	if rows.Rows+in.Rows > vector.BlockRows || rows.Size() >= blockBytes {
		if err := w.flush(sequence); err != nil {
			return err
		}
	}
	rows.Append(in)
	return nil
}

func (w *Writer) flush(sequence int) error {
	rows := w.pending[sequence]
	if rows == nil || rows.Rows == 0 {
		return nil
	}
	at, err := w.put(rows)
	w.written[sequence] = append(w.written[sequence], at)
	rows.Reset()
	return err
}

func (w *Writer) put(rows *vector.Batch) (Extent, error) {
	if n := mostWords(rows); w.Shelf != nil && w.Shelf.makeRoom(w.arena, n) {
		words := encode(w.Shelf.room, rows)
		w.Shelf.room = w.Shelf.room[len(words):]
		return Extent{Size: 8 * len(words), held: words}, nil
	}
	words := encode(w.encoded.Make(w.arena, mostWords(rows)), rows)
	words[0] = checksum(words)
	return w.file.Write(memory.Cast[byte](words))
}

// Flush writes the rows that wait for their blocks to fill, and frees their room.
func (w *Writer) Flush() error {
	for sequence, rows := range w.pending {
		if err := w.flush(sequence); err != nil {
			return err
		}
		if rows != nil {
			rows.Free()
		}
	}
	w.encoded.Free()
	return nil
}

// Finish returns the blocks of each sequence, and empties the writer.
func (w *Writer) Finish() ([]Blocks, error) {
	if err := w.Flush(); err != nil {
		return nil, err
	}
	written := w.written
	w.pending, w.written = nil, nil
	return written, nil
}

// Reader reads spilled rows.
type Reader struct {
	file   *File
	arena  *memory.Arena
	blocks Blocks
	words  memory.Buffer[uint64]
	out    *vector.Batch
}

// NewReader returns a reader of rows with the given classes.
func NewReader(file *File, arena *memory.Arena, classes []types.Class) *Reader {
	return &Reader{file: file, arena: arena, out: vector.NewBatch(classes, nil)}
}

// Start sets the reader at the first of some blocks.
func (r *Reader) Start(blocks Blocks) { r.blocks = blocks }

// More reports whether any block is left.
func (r *Reader) More() bool { return len(r.blocks) > 0 }

// Next returns the next block, valid until the next call, or nil at the end.
func (r *Reader) Next() (*vector.Batch, error) {
	if !r.More() {
		r.words.Free()
		return nil, nil
	}
	at := r.blocks[0]
	r.blocks = r.blocks[1:]
	words := at.held
	if words == nil {
		words = r.words.Make(r.arena, at.Size/8)
		if err := r.file.Read(memory.Cast[byte](words), at); err != nil {
			return nil, err
		}
		if words[0] != checksum(words) {
			return nil, pgerr.New(pgerr.DataCorrupted, "a spill file has a wrong checksum")
		}
	}
	decode(r.out, words)
	return r.out, nil
}
