package blobtest

import (
	"bytes"
	"io/fs"
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
)

// The actions that only a Bucket has. A PutIfAbsent is Put, Send and Answer, in
// that order, and a hook that blocks in one of them delays it there.
const (
	// Put fails a PutIfAbsent that has certainly written nothing.
	Put Action = "put"
	// Send loses its request: the outcome is unknown, and nothing is written.
	Send Action = "send"
	// Answer loses its answer: the outcome is unknown, and the put has happened.
	Answer Action = "answer"
	Read   Action = "read"
	List   Action = "list"
)

// Bucket is one node's client of a blob.Bucket in memory.
type Bucket struct {
	objects *Store
	hook    atomic.Pointer[func(Action, string) error]
}

// NewBucket returns a client of a new, empty bucket.
func NewBucket() *Bucket { return &Bucket{objects: &Store{}} }

// Connect returns another client of the same bucket, which has no hook.
func (b *Bucket) Connect() *Bucket { return &Bucket{objects: b.objects} }

// SetHook is as in Store, for this client alone.
func (b *Bucket) SetHook(hook func(action Action, name string) error) { b.hook.Store(&hook) }

// Handles counts the writers and readers that all clients have open.
func (b *Bucket) Handles() int { return b.objects.Handles() }

func (b *Bucket) try(action Action, name string) error {
	if hook := b.hook.Load(); hook != nil && *hook != nil {
		return blob.Error(string(action), name, (*hook)(action, name))
	}
	return nil
}

// PutIfAbsent implements blob.Bucket.
func (b *Bucket) PutIfAbsent(name string, data []byte) error {
	if err := b.try(Put, name); err != nil {
		return err
	}
	if err := b.try(Send, name); err != nil {
		return blob.Unresolved(name, err)
	}
	outcome := b.objects.do(Create, name, func() error {
		if old := b.objects.files[name]; old == nil {
			b.objects.set(name, bytes.Clone(data))
		} else if !bytes.Equal(old.data, data) {
			return fs.ErrExist
		}
		return nil
	})
	if err := b.try(Answer, name); err != nil {
		return blob.Unresolved(name, err)
	}
	return outcome
}

// Create implements blob.Files.
func (b *Bucket) Create(name string) (blob.Writer, error) {
	if err := b.try(Create, name); err != nil {
		return nil, err
	}
	w, err := b.objects.Create(name)
	return upload{w, b, name}, err
}

// Open implements blob.Files. Reads fail once the file is removed or replaced.
func (b *Bucket) Open(name string) (blob.Reader, error) {
	if err := b.try(Open, name); err != nil {
		return nil, err
	}
	r, err := b.objects.open(name)
	if err != nil {
		return nil, err
	}
	return download{r, b}, nil
}

// List implements blob.Files.
func (b *Bucket) List(dir string) ([]blob.Info, error) {
	if err := b.try(List, dir); err != nil {
		return nil, err
	}
	return b.objects.List(dir)
}

// Delete implements blob.Files.
func (b *Bucket) Delete(names ...string) error {
	for _, name := range names {
		if err := b.try(Remove, name); err != nil {
			return err
		}
		if err := b.objects.Delete(name); err != nil {
			return err
		}
	}
	return nil
}

// Remove implements blob.Files.
func (b *Bucket) Remove(name string) error {
	if err := b.try(Remove, name); err != nil {
		return err
	}
	return b.objects.Remove(name)
}

// Free implements blob.Files.
func (b *Bucket) Free() int64 { return b.objects.Free() }

type upload struct {
	blob.Writer
	bucket *Bucket
	name   string
}

func (u upload) Write(p []byte) (int, error) {
	if err := u.bucket.try(Write, u.name); err != nil {
		return 0, err
	}
	return u.Writer.Write(p)
}

func (u upload) Commit() error {
	if err := u.bucket.try(Sync, u.name); err != nil {
		return err
	}
	return u.Writer.Commit()
}

type download struct {
	*reader
	bucket *Bucket
}

func (d download) ReadAt(p []byte, offset int64) (int, error) {
	if err := d.bucket.try(Read, d.name); err != nil {
		return 0, err
	}
	err := d.store.do(Read, d.name, func() error {
		if d.store.files[d.name] != d.file {
			return fs.ErrNotExist
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return d.reader.ReadAt(p, offset)
}
