package storage

import (
	"runtime"
	"time"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/segment"
)

// size measures rows that are, or may become, one part.
type size struct {
	rows  int
	bytes int
}

func (s size) plus(other size) size { return size{s.rows + other.rows, s.bytes + other.bytes} }

func (s size) within(limit size) bool { return s.rows <= limit.rows && s.bytes <= limit.bytes }

// limits are the thresholds of a Store.
type limits struct {
	// chunk is the most that one write logs, or that one merge keeps in memory.
	chunk size
	// segment is the most rows of a segment, and roughly the most bytes.
	segment size
	// log is the bytes of log after which a new manifest is due.
	log int64
	// heap is the bytes of all chunks at which some are flushed.
	heap  int64
	cache cache.Limits
	// objects is how many of them make a log in a bucket as long as log bytes do.
	objects int64
	// idle is how long a follower goes unread before it is not worth keeping up.
	idle time.Duration
	// reap is how long unused segments in a bucket gather before they are deleted.
	reap time.Duration
}

func defaultLimits(options Options) limits {
	pool := options.Memory
	// Building a segment takes some tens of bytes a row besides its columns.
	budget := int(min(max(pool.Limit()/32, 1<<20), 256<<20))
	rows := min(segment.MaxRows, budget/16)
	chunk := size{rows: min(1<<16, rows/2), bytes: min(16<<20, budget/2)}
	if n := options.ChunkRows; n > 0 {
		chunk = size{rows: min(n, rows), bytes: min(256*n, budget)}
	}
	return limits{
		chunk:   chunk,
		segment: size{rows: rows, bytes: budget},
		log:     int64(max(min(32<<20, budget), chunk.bytes)),
		heap:    max(pool.Limit()/16, 4<<20),
		cache:   cache.Limits{Bytes: 64 << 30, Files: 20_000},
		objects: 1024,
		idle:    10 * time.Second,
		reap:    2 * time.Second,
	}
}

// builders returns how many segments may be built at once. Each takes a few times
// its own size.
func (l limits) builders(pool *memory.Pool) int {
	return max(2, min(runtime.NumCPU(), int(pool.Limit()/int64(6*l.segment.bytes))))
}
