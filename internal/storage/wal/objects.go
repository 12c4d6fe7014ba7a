package wal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

// Writer is a node's right to write a log.
type Writer struct {
	// Epoch is higher than that of any earlier writer.
	Epoch uint64
	// Confirm fails unless the right still holds. It trusts no clock.
	Confirm func() error
}

// Objects is the Log of a cluster. Each frame is an object, put only if absent.
//
// That alone would let a writer go on in the gap that a successor's deletions leave.
// So a writer starts with a fence, which stays for good where its predecessor would
// put next. The fence may itself have fallen into such a gap, unless the writer is
// confirmed afterwards: nobody has then had the right to delete.
type Objects struct {
	bucket blob.Bucket
	dir    string
	writer Writer
	tail   tail

	mu   sync.Mutex
	last Position
	// unsure says that the next number may be taken, by a put whose outcome is
	// unknown, or that the writer has yet to be confirmed.
	unsure bool
}

// CreateObjects starts an empty log in dir, unless that has been done.
func CreateObjects(bucket blob.Bucket, dir string, number uint64) error {
	return bucket.PutIfAbsent(objectName(dir, number), newFrame(Position{Number: number - 1}, 0, nil).bytes)
}

// Take replays the rest of the log, shuts its earlier writers out, and returns it
// ready to append. The reader has read at least the first object after the manifest.
func (r *Reader) Take(ctx context.Context, writer Writer) (*Objects, error) {
	files, err := r.Bucket.List(r.Dir)
	if err != nil {
		return nil, err
	}
	end := r.Position.Number
	for _, f := range files {
		if number, ok := Number(f.Name); ok && strings.HasSuffix(f.Name, objectSuffix) {
			end = max(end, number)
		}
	}
	for ; ctx.Err() == nil; end++ {
		objects, err := r.fetch(ctx, end)
		if err == nil {
			err = r.replay(objects)
		}
		if err != nil {
			return nil, err
		}
		// A fence after a later writer's objects would stop that writer.
		if r.epoch > writer.Epoch {
			return nil, ErrFenced
		}
		l := &Objects{bucket: r.Bucket, dir: r.Dir, writer: writer, last: r.Position, unsure: true}
		if err := l.fence(); !errors.Is(err, ErrFenced) {
			return l, err
		}
	}
	return nil, context.Cause(ctx)
}

// Append implements Log.
func (l *Objects) Append(records ...[]byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.append(records)
}

// Rotate implements Log. The new object is an empty frame.
func (l *Objects) Rotate() (uint64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.append(nil)
	return l.last.Number, err
}

// Position implements Log.
func (l *Objects) Position() Position {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.last
}

// Close implements Log.
func (l *Objects) Close() error {
	l.tail.clear()
	return nil
}

// Recent returns the objects after one position and up to another, for Reader.Follow,
// or nil unless all are at hand. It does not wait for a put.
func (l *Objects) Recent(after, upTo Position) [][]byte { return l.tail.between(after, upTo) }

func (l *Objects) append(records [][]byte) error {
	if l.unsure {
		if err := l.fence(); err != nil {
			return err
		}
	}
	err := l.put(newFrame(l.last, l.writer.Epoch, records))
	if l.unsure = pgerr.Is(err, pgerr.TransactionResolutionUnknown); l.unsure {
		return fmt.Errorf("%w: %w", ErrUncertain, err)
	}
	return err
}

// fence takes the next number for good. Its failure leaves no frame in doubt.
func (l *Objects) fence() error {
	err := l.put(newFence(l.last, l.writer.Epoch))
	if err == nil {
		err = l.writer.Confirm()
	}
	if l.unsure = err != nil; pgerr.Is(err, pgerr.TransactionResolutionUnknown) {
		return pgerr.New(pgerr.IOError, "%v", err)
	}
	return err
}

func (l *Objects) put(o object) error {
	err := l.bucket.PutIfAbsent(objectName(l.dir, o.Number), o.bytes)
	if errors.Is(err, fs.ErrExist) {
		return ErrFenced
	}
	if err == nil {
		l.last = o.Position
		l.tail.add(o)
	}
	return err
}
