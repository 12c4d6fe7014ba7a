package spill

import (
	"os"
	"sync/atomic"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

// measureBytes is how much may be spilled between two looks at the disk.
const measureBytes = 1 << 20

// Dir is where a process spills.
type Dir struct {
	// Path may be shared with the subprocesses of the process that has opened it.
	Path string
	// Limit is the most bytes that all those processes may spill. If it is zero, they may
	// take as much as they leave free, so that the log always has room.
	Limit int64
	// Subprocesses is their number. Each has as large a share as their server.
	Subprocesses int
	// Eager makes every operator spill at once, for tests.
	Eager bool

	held atomic.Int64
}

// OpenDir empties a directory that no other process uses, for spilling.
func OpenDir(path string) (*Dir, error) {
	if err := os.RemoveAll(path); err != nil {
		return nil, blob.Error("remove", path, err)
	}
	return &Dir{Path: path}, blob.Error("create", path, os.Mkdir(path, 0o700))
}

// reserve counts bytes that are about to be written, or refuses them.
func (d *Dir) reserve(bytes int64) (err error) {
	held, limit := d.held.Add(bytes), d.Limit
	if limit == 0 {
		if held/measureBytes == (held-bytes)/measureBytes {
			return nil
		}
		limit, err = d.free()
	}
	if share := limit / int64(d.Subprocesses+1); err == nil && held > share {
		err = pgerr.New(pgerr.ConfigurationLimitExceeded, "spill files would exceed the limit of %s", humanize.IBytes(uint64(share))).
			WithHint("Sort, join or group fewer rows, close held cursors, or raise --max-spill.")
	}
	if err != nil {
		d.held.Add(-bytes)
	}
	return err
}

// free returns the bytes that the disk has left.
func (d *Dir) free() (int64, error) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(d.Path, &disk)
	return int64(disk.Bavail * uint64(disk.Bsize)), blob.Error("measure", d.Path, err)
}
