package session

import (
	"sort"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/worker/ship"
)

// storedRows is a whole result in a spill file, which can be read from any row on.
type storedRows struct {
	file   spill.File
	blocks []storedBlock
	rows   int64

	// batch is a view of buffer, and holds the block before next, if there is one.
	buffer memory.Buffer[byte]
	batch  *vector.Batch
	next   int
	// arena outlasts the statement, but counts against the same limits.
	arena memory.Arena
}

type storedBlock struct {
	spill.Extent
	// end counts the rows up to its last.
	end int64
}

func batchFor(columns []Column) *vector.Batch {
	return vector.NewBatch(convert(columns, func(c Column) types.Class { return c.Type.Class() }), nil)
}

func newStoredRows(dir *spill.Dir, budget *memory.Arena, batch *vector.Batch) *storedRows {
	s := &storedRows{file: spill.File{Dir: dir}, batch: batch}
	s.arena.Within(budget)
	return s
}

func (s *storedRows) fill(source write.Source) error {
	var encoded []byte
	return flow.Each(source.Next, func(batch *vector.Batch) error {
		encoded = ship.AppendBatch(encoded[:0], batch)
		extent, err := s.file.Write(encoded)
		s.rows += int64(batch.Rows)
		s.blocks = append(s.blocks, storedBlock{extent, s.rows})
		return err
	})
}

func (s *storedRows) close() {
	s.file.Close()
	s.arena.Release()
}

func (s *storedRows) Next() (_ *vector.Batch, err error) {
	defer pgerr.Recover(&err)
	if s.next == len(s.blocks) {
		return nil, nil
	}
	block := s.blocks[s.next]
	encoded := s.buffer.Make(&s.arena, block.Size)
	s.next++
	if err := s.file.Read(encoded, block.Extent); err != nil {
		return nil, err
	}
	_, err = ship.ReadBatch(s.batch, encoded)
	return s.batch, err
}

// seek returns the batch in which so many rows have passed, and how many of them are
// its own. Next goes on after that batch.
func (s *storedRows) seek(passed int64) (_ *vector.Batch, own int, err error) {
	i := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].end >= passed })
	if i == len(s.blocks) {
		return nil, 0, nil
	}
	if i+1 != s.next {
		s.next = i
		_, err = s.Next()
	}
	return s.batch, s.batch.Rows - int(s.blocks[i].end-passed), err
}
