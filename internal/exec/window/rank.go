package window

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// ranker computes a function of a row's place alone.
type ranker plan.WindowFunc

func (ranker) load([]*vector.Vector) error { return nil }

func (r ranker) eval(b block, out *vector.Vector) error {
	partitions, starts := b.partitions.of(b)
	groups, peers := b.peers.of(b)
	switch plan.WindowFunc(r) {
	case plan.RowNumber:
		numbers := vector.Make[int64](out, len(partitions))
		for i, p := range partitions {
			numbers[i] = int64(b.from + i - starts[p] + 1)
		}
	case plan.Rank:
		ranks := vector.Make[int64](out, len(partitions))
		for i, p := range partitions {
			ranks[i] = int64(peers[groups[i]] - starts[p] + 1)
		}
	case plan.DenseRank:
		ranks := vector.Make[int64](out, len(partitions))
		for i, p := range partitions {
			ranks[i] = int64(int(groups[i]) - b.firstPeers(starts[p]) + 1)
		}
	case plan.PercentRank:
		shares := vector.Make[float64](out, len(partitions))
		for i, p := range partitions {
			shares[i] = float64(peers[groups[i]]-starts[p]) / float64(max(starts[p+1]-starts[p]-1, 1))
		}
	default:
		shares := vector.Make[float64](out, len(partitions))
		for i, p := range partitions {
			shares[i] = float64(peers[groups[i]+1]-starts[p]) / float64(starts[p+1]-starts[p])
		}
	}
	return nil
}

// tiler computes ntile. As in PostgreSQL, the first argument of a partition that
// is not NULL holds for the rest, and the buckets start at its row.
type tiler struct {
	argument *vector.Vector
	// buckets is zero until the partition has that argument.
	buckets, bucket int
	// left is how many more rows the bucket takes.
	left int
}

func (t *tiler) load(args []*vector.Vector) error {
	t.argument = args[0]
	return nil
}

func (t *tiler) eval(b block, out *vector.Vector) error {
	partitions, starts := b.partitions.of(b)
	tiles := vector.Make[int64](out, len(partitions))
	for i, p := range partitions {
		row := b.from + i
		if row == starts[p] {
			t.buckets, t.bucket, t.left = 0, 0, 0
		}
		if t.buckets == 0 {
			if tiles[i] = 0; t.argument.IsNull(row) {
				out.SetNull(i)
				continue
			}
			if t.buckets = int(t.argument.Int(row)); t.buckets <= 0 {
				return pgerr.New(pgerr.InvalidArgumentForNtile, "argument of ntile must be greater than zero")
			}
		}
		if t.left == 0 {
			rows := starts[p+1] - starts[p]
			if t.left = rows / t.buckets; t.bucket < rows%t.buckets {
				t.left++
			}
			t.bucket++
		}
		tiles[i] = int64(t.bucket)
		t.left--
	}
	return nil
}
