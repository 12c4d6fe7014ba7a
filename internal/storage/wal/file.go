package wal

import (
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/blob"
)

const (
	// idleTime is how long an unused log keeps its file open.
	idleTime = 5 * time.Second
	// maxBuffer is the largest buffer that is kept between frames.
	maxBuffer = 1 << 20
)

const (
	// Suffix ends the name of each file.
	Suffix = ".log"
	// EmptySize is that of a file with no frame.
	EmptySize = fileHeaderSize
)

// File is the Log of one machine, which appends to the last file of a directory.
// A frame is synced before the next is written, so only the very last one can be
// torn. A bad frame with anything after it is damage.
type File struct {
	store blob.Disk
	dir   string

	mu     sync.Mutex
	number uint64
	header fileHeader
	// size is how much of the file is known to be durable; zero if the file
	// has yet to be made.
	size int64
	end  End
	// sealed says that Open found no frame that was not followed by an empty one.
	sealed bool
	// file is nil when the log is idle, and after a failure.
	file   blob.Appender
	idle   *time.Timer
	buffer []byte
}

// End is the place after a log's last frame that has records. It only moves on. A log
// cannot show that its end has been cut off, so its owner keeps an End elsewhere.
type End struct {
	Number uint64 `json:"number"`
	Offset int64  `json:"offset"`
}

// End returns the present one, which is durable once Sync has been called. It is zero
// if the files from Open's first on have no record.
func (l *File) End() End {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.end
}

// FileName returns the name of the file with a number.
func FileName(dir string, number uint64) string {
	return fmt.Sprintf("%s/%012d%s", dir, number, Suffix)
}

// Create starts an empty log in dir, whose first file has a number.
func Create(store blob.Files, dir string, number uint64) error {
	return blob.Put(store, FileName(dir, number), newFileHeader(0).encode())
}

// Position implements Log. Nobody follows a file, so it has none.
func (l *File) Position() Position { return Position{} }

// Append implements Log.
func (l *File) Append(records ...[]byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.open(); err != nil {
		return err
	}
	l.idle.Reset(idleTime)
	return l.write(records)
}

// Sync makes sure that what Open replayed is durable. A process that was killed
// may have left its last frame in the operating system's cache only.
func (l *File) Sync() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sealed {
		return nil
	}
	return l.open()
}

// Rotate implements Log.
func (l *File) Rotate() (uint64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// Opening cuts off a torn or uncertain frame, which only the last file may have.
	if err := l.open(); err != nil {
		return 0, err
	}
	l.drop()
	l.number, l.header, l.size = l.number+1, newFileHeader(l.size), 0
	return l.number, l.open()
}

// Close closes the file until the next Append. It first adds an empty frame,
// so that damage to the frame before cannot be taken for a torn write.
func (l *File) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return nil
	}
	defer l.drop()
	l.buffer = nil
	return l.write(nil)
}

func (l *File) open() error {
	if l.file != nil {
		return nil
	}
	name := FileName(l.dir, l.number)
	if l.size == 0 {
		if err := blob.Put(l.store, name, l.header.encode()); err != nil {
			return err
		}
		l.size = fileHeaderSize
	}
	file, err := l.store.Append(name, l.size)
	if err != nil {
		return err
	}
	l.file = file
	l.idle = time.AfterFunc(idleTime, func() {
		if err := l.Close(); err != nil {
			slog.Warn("could not close an idle log", "error", err)
		}
	})
	return nil
}

func (l *File) write(records [][]byte) error {
	frame := l.header.appendFrame(l.buffer[:0], l.size, records)
	if cap(frame) <= maxBuffer {
		l.buffer = frame
	}
	_, err := l.file.Write(frame)
	if err == nil {
		err = l.file.Sync()
	}
	if err == nil {
		if l.size += int64(len(frame)); len(frame) > frameHeaderSize {
			l.end = End{l.number, l.size}
		}
		return nil
	}
	// After a failed sync the file's pages say nothing about the disk, so the
	// frame is cut off rather than synced again.
	l.drop()
	if l.open() != nil {
		return fmt.Errorf("%w: %w", ErrUncertain, err)
	}
	return err
}

// drop closes the file. All that counts is synced, so an error loses nothing.
func (l *File) drop() {
	if l.file != nil {
		l.idle.Stop()
		_ = l.file.Close()
		l.file = nil
	}
}
