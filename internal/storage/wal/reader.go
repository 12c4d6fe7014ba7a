package wal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

// parallelReads is how many objects a Reader asks for at once.
const parallelReads = 32

// ErrGap is matched by the error of a Reader that misses an object. That is damage,
// unless a later manifest has taken the object's place.
var ErrGap = errors.New("it is missing, or is not the one that was written")

// Reader replays a log of Objects. After an error it is good for nothing.
type Reader struct {
	Bucket blob.Bucket
	Dir    string
	// Replay is given the payload of each frame, which is valid during its call.
	Replay func(payload []byte) error
	// Position is that of the last object read.
	Position Position

	epoch uint64
}

// Start moves to the object whose number Rotate or CreateObjects has given.
func (r *Reader) Start(number uint64) error {
	o, err := r.get(number)
	if err == nil && o.isFence() {
		err = r.fault(number, ErrGap)
	}
	r.Position, r.epoch = o.Position, o.epoch
	return err
}

// Follow replays the objects up to a position that their writer has given, unless
// the reader is there or past it. It reads the bucket if recent, from Objects.Recent,
// does not have them all.
func (r *Reader) Follow(ctx context.Context, end Position, recent [][]byte) (err error) {
	if end.Number <= r.Position.Number {
		return nil
	}
	objects := r.among(recent, end)
	if objects == nil {
		if objects, err = r.fetch(ctx, end.Number); err != nil {
			return err
		}
	}
	if objects[len(objects)-1].Position != end {
		return r.fault(end.Number, ErrGap)
	}
	return r.replay(objects)
}

// among returns nil unless recent has the next object and all others up to end.
func (r *Reader) among(recent [][]byte, end Position) []object {
	needed := end.Number - r.Position.Number
	if uint64(len(recent)) < needed {
		return nil
	}
	objects := make([]object, needed)
	for i, b := range recent[len(recent)-len(objects):] {
		var err error
		if objects[i], err = decodeObject(b); err != nil || objects[i].Number != r.Position.Number+1+uint64(i) {
			return nil
		}
	}
	return objects
}

// fetch reads the next objects, up to a number.
func (r *Reader) fetch(ctx context.Context, end uint64) ([]object, error) {
	var objects []*object
	readers, reading := errgroup.WithContext(ctx)
	readers.SetLimit(parallelReads)
	for number := r.Position.Number + 1; number <= end && reading.Err() == nil; number++ {
		o := new(object)
		objects = append(objects, o)
		readers.Go(func() (err error) {
			*o, err = r.get(number)
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	values := make([]object, len(objects))
	for i, o := range objects {
		values[i] = *o
	}
	return values, context.Cause(ctx)
}

func (r *Reader) get(number uint64) (object, error) {
	b, err := blob.Get(r.Bucket, objectName(r.Dir, number))
	if errors.Is(err, fs.ErrNotExist) {
		return object{}, r.fault(number, ErrGap)
	} else if err != nil {
		return object{}, err
	}
	o, err := decodeObject(b)
	if err == nil && o.Number != number {
		err = ErrGap
	}
	if err != nil {
		return object{}, r.fault(number, err)
	}
	return o, nil
}

// replay first makes sure that each object was written after the one before it. A
// deposed writer's fence may lie where an object has been deleted.
func (r *Reader) replay(objects []object) error {
	for _, o := range objects {
		if !o.follows(r.Position) {
			return r.fault(o.Number, ErrGap)
		}
		r.Position, r.epoch = o.Position, o.epoch
	}
	for _, o := range objects {
		if len(o.payload) == 0 {
			continue
		}
		if err := r.Replay(o.payload); err != nil {
			return r.fault(o.Number, err)
		}
	}
	return nil
}

func (r *Reader) fault(number uint64, err error) error {
	return pgerr.Unreadable(fmt.Sprintf("log object %q", objectName(r.Dir, number)), err)
}
