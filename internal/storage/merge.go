package storage

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// A merge makes one run of the live rows of adjacent ones. Flushes, compactions
// and loads are all merges. Rows with equal sort keys stay in order of arrival.
type merge struct {
	db      *Database
	def     *catalog.Table
	inputs  []Run
	workers int
	// keepSmall lets even a small segment pass through unchanged.
	keepSmall bool
	// moves is set if deletes may arrive meanwhile. It holds the record of where
	// each row went.
	moves *memory.Arena

	outputs []*output
	// written holds a reference to each segment of the result, for the caller to
	// release, after a failure too.
	written []*part
}

// An output is one part of a merge's result, made of spans in the order of their
// runs. It has no part if none of their rows is live.
type output struct {
	spans []span
	// kept says that the one span is a whole segment, which stays as it is.
	kept bool
	part *part
}

// A span is consecutive rows of one input part.
type span struct {
	source    Part
	run, part int
	from, to  int
	// live lists the rows that are, or is nil if all are.
	live []uint32
	// moved has the new place of each live row, from from on.
	moved []uint32
}

// toChunk merges chunks that fit in one. It returns no part if no row is live.
func (m *merge) toChunk() ([]Part, error) {
	out := output{spans: make([]span, len(m.inputs))}
	for i, run := range m.inputs {
		out.spans[i] = span{source: run.Parts[0], run: i, to: run.Parts[0].Rows()}
	}
	r, rows := out.recipe(m.def)
	if rows == 0 {
		return nil, nil
	}
	r.serials = true
	chunk, err := buildSmall(r)
	if err != nil {
		return nil, err
	}
	return []Part{{part: chunk}}, chunk.inheritOrderings(out.spans)
}

// toSegments merges any runs, with bounded memory for each worker.
func (m *merge) toSegments(ctx context.Context) ([]Part, error) {
	if err := m.db.guarded(m.plan); err != nil {
		return nil, err
	}
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(m.workers)
	for _, out := range m.outputs {
		if out.kept {
			out.part = out.spans[0].source.part
			out.part.file.references.Add(1)
			continue
		}
		workers.Go(func() error {
			if err := take(working, m.db.store.builders); err != nil {
				return err
			}
			defer func() { <-m.db.store.builders }()
			return m.db.guarded(func() error { return m.write(working, out) })
		})
	}
	err := workers.Wait()
	m.outputs = slices.DeleteFunc(m.outputs, func(out *output) bool { return out.part == nil })
	parts := make([]Part, len(m.outputs))
	for i, out := range m.outputs {
		parts[i].part, m.written = out.part, append(m.written, out.part)
	}
	return parts, err
}

func (m *merge) write(ctx context.Context, out *output) error {
	r, rows := out.recipe(m.def)
	if rows == 0 || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	arena := m.db.store.memory.NewArena()
	defer arena.Release()
	chunk, permutation, err := newBuilder(arena).build(r)
	if err != nil {
		return err
	}
	if m.moves != nil {
		out.recordMoves(m.moves, rows, permutation)
	}
	arena.Release()
	for i := range out.spans {
		out.spans[i].live = nil
	}
	if out.part, err = m.db.writeSegment(chunk, false); err != nil {
		return err
	}
	// Otherwise the next writer would build the index, holding the table's lock.
	if (m.moves != nil || m.def.Upsert) && out.part.hashed != nil {
		if _, err = out.part.hashed.Get(); err != nil {
			return err
		}
	}
	return out.part.inheritOrderings(out.spans)
}

// recipe returns that for the live rows of the spans, and their number.
func (out *output) recipe(def *catalog.Table) (r recipe, rows int) {
	for i := range out.spans {
		rows += out.spans[i].findLive()
	}
	source := func(b *builder, id catalog.ColumnID) (*vector.Vector, error) {
		for _, s := range out.spans {
			values, err := s.source.values(id)
			if err != nil {
				return nil, err
			}
			if s.live != nil {
				b.view.Gather(values, s.live)
			} else {
				b.view.Slice(values, s.from, s.to)
			}
			b.joined.Append(b.view)
		}
		return b.joined, nil
	}
	return recipe{def: def, source: source, sorted: out.spans[0].run == out.spans[len(out.spans)-1].run}, rows
}

// findLive sets live, and returns the number of live rows.
func (s *span) findLive() int {
	if !s.source.HasDeletes() {
		return s.to - s.from
	}
	s.live = make([]uint32, 0, s.to-s.from)
	for row := s.from; row < s.to; row++ {
		if !s.source.deleted.Has(row) {
			s.live = append(s.live, uint32(row))
		}
	}
	return len(s.live)
}

// recordMoves inverts the permutation of the live rows, which may be nil.
func (out *output) recordMoves(arena *memory.Arena, rows int, permutation []uint32) {
	places := make([]uint32, rows)
	for place := range places {
		if permutation == nil {
			places[place] = uint32(place)
		} else {
			places[permutation[place]] = uint32(place)
		}
	}
	for i := range out.spans {
		s := &out.spans[i]
		s.moved = new(memory.Buffer[uint32]).Make(arena, s.to-s.from)
		if s.live == nil {
			places = places[copy(s.moved, places):]
			continue
		}
		for j, row := range s.live {
			s.moved[int(row)-s.from] = places[j]
		}
		places = places[len(s.live):]
	}
}

// carryDeletes returns the merge's result with the rows deleted that the inputs
// have lost since it began. Now are the inputs as they stand, perhaps altered.
func (m *merge) carryDeletes(now []Run) []Part {
	parts := make([]Part, len(m.outputs))
	for i, out := range m.outputs {
		var rows []uint32
		for _, s := range out.spans {
			for row := range now[s.run].Parts[s.part].deleted.Since(s.source.deleted) {
				if int(row) < s.from || int(row) >= s.to {
					continue
				}
				if !out.kept {
					row = s.moved[int(row)-s.from]
				}
				rows = append(rows, row)
			}
		}
		parts[i] = Part{part: out.part.adapted(now[0].Parts[0].def)}
		parts[i].deleted = parts[i].deleted.With(rows)
	}
	return parts
}

// run returns the run that takes the place of the inputs.
func (m *merge) run(parts []Part) Run {
	return newRun(m.def, m.inputs[0].from, m.inputs[len(m.inputs)-1].to, parts...)
}
