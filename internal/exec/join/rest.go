package join

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// rest is the source of what a hash join yields after its left input has ended:
// the leftovers or, if it has spilled, everything.
type rest struct{ join *Hash }

// Open implements flow.Source.
func (r rest) Open() (flow.Work, error) {
	h := r.join
	if h.spilled != nil {
		for _, writer := range h.spilled.writers {
			if err := writer.Finish(&h.spilled.probe); err != nil {
				return flow.Work{}, err
			}
		}
		return flow.Work{Morsels: spill.Fanout, Rows: spill.Fanout * flow.MorselRows}, nil
	}
	if h.marksBuild() {
		return flow.WorkOf(h.build.Rows), nil
	}
	return flow.Work{}, nil
}

type restReader struct {
	join       *Hash
	leftovers  leftovers
	ranger     flow.Ranger
	partitions *partitionJoiner
}

// NewReader implements flow.Source.
func (r rest) NewReader() flow.Reader {
	reader := &restReader{join: r.join}
	reader.ranger.Rows = func() int { return r.join.build.Rows }
	reader.ranger.Read = func(from, to int) (*vector.Batch, error) { return reader.leftovers.read(r.join.side, from, to), nil }
	return reader
}

// Seek implements flow.Reader.
func (r *restReader) Seek(morsel int) error {
	h := r.join
	if h.spilled == nil {
		r.partitions = nil
		return r.ranger.Seek(morsel)
	}
	if r.partitions == nil {
		r.partitions = newPartitionJoiner(h.spec)
	}
	r.partitions.start(h.spilled.build[morsel], h.spilled.probe[morsel], h.whole)
	return nil
}

// Next implements flow.Reader.
func (r *restReader) Next() (*vector.Batch, error) {
	if r.partitions != nil {
		return r.partitions.next()
	}
	return r.ranger.Next()
}

// partitionJoiner joins one partition. It indexes as many right rows as fit,
// reads all left rows past them, and repeats, so no skew is too much for it.
type partitionJoiner struct {
	*prober
	rows        *vector.Batch
	left, right *spill.Reader
	leftBlocks  spill.Blocks
	leftovers   leftovers
	// matches holds the found rows of each left block.
	matches memory.Buffer[vector.Mask]

	phase  phase
	status flow.Status
	// position is the next left block, or the next row to be looked at as a leftover.
	position int
}

type phase uint8

const (
	loading phase = iota
	probing
	finishing
)

func newPartitionJoiner(s *spec) *partitionJoiner {
	site := s.site
	return &partitionJoiner{
		prober: newProber(newSide(s)), rows: site.NewBatch(s.buildColumns),
		left:  spill.NewReader(site.Spill, site.Arena, site.Classes(s.probeColumns)),
		right: spill.NewReader(site.Spill, site.Arena, site.Classes(s.buildColumns)),
	}
}

func (j *partitionJoiner) start(right, left spill.Blocks, whole summary) {
	j.right.Start(right)
	j.rows.Reset()
	j.matches.Zeroed(j.site.Arena, len(left))
	j.leftBlocks, j.whole, j.phase, j.status = left, whole, loading, flow.NeedInput
}

// next does a block's work, and returns nil only at the partition's end.
func (j *partitionJoiner) next() (out *vector.Batch, err error) {
	switch {
	case j.phase == loading:
		err = j.load()
	case j.status == flow.HaveMore:
		out, j.status, err = j.Resume()
	case j.phase == probing && j.left.More():
		out, err = j.probeBlock()
	case j.phase == probing:
		j.phase, j.position = finishing, 0
	case j.marksBuild() && j.position < j.rows.Rows:
		from := j.position
		j.position = min(from+vector.BlockRows, j.rows.Rows)
		out = j.leftovers.read(j.side, from, j.position)
	case j.right.More():
		j.rows.Reset()
		j.phase = loading
	default:
		j.rows.Free()
		return nil, nil
	}
	if out == nil {
		out = flow.Nothing
	}
	return out, err
}

func (j *partitionJoiner) load() error {
	in, err := j.right.Next()
	if err != nil {
		return err
	}
	if in != nil {
		j.rows.Append(in)
	}
	if j.right.More() && !j.site.MustSpill(j.rows.Size()+indexBytes*j.rows.Rows) {
		return nil
	}
	j.phase, j.position = probing, 0
	j.left.Start(j.leftBlocks)
	return j.index(j.rows)
}

func (j *partitionJoiner) probeBlock() (out *vector.Batch, err error) {
	in, err := j.left.Next()
	if err != nil {
		return nil, err
	}
	found := j.matches.Items()[j.position][:vector.Words(in.Rows)]
	j.position++
	out, j.status, err = j.probe(in, found, !j.right.More())
	return out, err
}
