package eval

import "github.com/terrace/terrace/internal/memory"

const (
	// stepBytes is about the scratch space that one step of an expression takes for a row.
	stepBytes = 48
	// freeBytes is how much of it one operator's expressions have before it counts.
	freeBytes = 4 << 20
)

// scratch counts the working space of large expressions against the statement's
// memory. That space is many small buffers on the heap, which no arena sees, so
// a slab of their size stands in for them and is never touched.
type scratch struct {
	bytes   int
	standIn memory.Buffer[byte]
}

// room is one step's part of a scratch, which follows its longest batch.
type room struct {
	all  *scratch
	rows int
}

func (r *room) reserve(env *Env, rows int) {
	if rows <= r.rows {
		return
	}
	s := r.all
	s.bytes, r.rows = s.bytes+(rows-r.rows)*stepBytes, rows
	if s.bytes > max(freeBytes, len(s.standIn.Items())) && env.Arena != nil {
		s.standIn.Free()
		s.standIn.Make(env.Arena, s.bytes+s.bytes/4)
	}
}
