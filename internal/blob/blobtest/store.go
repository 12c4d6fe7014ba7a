// Package blobtest has a blob.Disk and a blob.Bucket for tests. They live in
// memory and fail on demand, and the disk can forget what was not synced, as in
// a power cut.
package blobtest

import (
	"bytes"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/terrace/terrace/internal/blob"
)

// Action names what is about to be done to a file.
type Action string

// The actions that can fail.
const (
	Create Action = "create"
	Write  Action = "write to"
	Sync   Action = "fsync"
	Open   Action = "open"
	Remove Action = "remove"
)

// Store is a blob.Disk in memory. The zero Store is empty and ready.
type Store struct {
	mu      sync.Mutex
	files   map[string]*file
	hook    func(Action, string) error
	handles int
	// capacity is zero for a disk without end.
	capacity int64
}

type file struct {
	data   []byte
	synced int
	// appended says that a crash may leave zeros after the data.
	appended bool
}

// SetHook has hook called before each action, with the file's name and no lock
// held. The action fails with its error. Nil removes the hook.
func (s *Store) SetHook(hook func(action Action, name string) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hook = hook
}

// Handles counts the writers, appenders, readers and mappings that are open.
func (s *Store) Handles() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.handles
}

// SetFree sizes the disk so that some bytes are free now. Only a hook enforces that.
func (s *Store) SetFree(bytes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.capacity = s.used() + bytes
}

// Free implements blob.Files.
func (s *Store) Free() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.capacity == 0 {
		return math.MaxInt64
	}
	return max(0, s.capacity-s.used())
}

func (s *Store) used() (bytes int64) {
	for _, f := range s.files {
		bytes += int64(len(f.data))
	}
	return bytes
}

// Crash returns what a power cut at this moment would leave: all that was
// synced, and of the rest a random prefix, part of which may read as zeros.
// More zeros may follow what an Appender wrote.
// The receiver goes on unchanged.
func (s *Store) Crash(random *rand.Rand) *Store {
	s.mu.Lock()
	defer s.mu.Unlock()
	left := &Store{}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		f := s.files[name]
		data := bytes.Clone(f.data[:f.synced+random.IntN(len(f.data)-f.synced+1)])
		if torn := data[f.synced:]; random.IntN(2) == 0 {
			from := random.IntN(len(torn) + 1)
			clear(torn[from : from+random.IntN(len(torn)-from+1)])
		}
		if f.appended {
			data = append(data, make([]byte, 40*random.IntN(2))...)
		}
		left.set(name, data)
	}
	return left
}

// set stores a durable file. The caller holds the lock.
func (s *Store) set(name string, data []byte) *file {
	if s.files == nil {
		s.files = map[string]*file{}
	}
	s.files[name] = &file{data: data, synced: len(data)}
	return s.files[name]
}

// do runs an action under the lock, unless the hook fails it.
func (s *Store) do(action Action, name string, run func() error) error {
	s.mu.Lock()
	hook := s.hook
	s.mu.Unlock()
	if hook != nil {
		if err := hook(action, name); err != nil {
			return blob.Error(string(action), name, err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return blob.Error(string(action), name, run())
}

// Create implements blob.Files.
func (s *Store) Create(name string) (blob.Writer, error) {
	w := &writer{}
	err := s.do(Create, name, func() error {
		w.handle = s.newHandle(name)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

// PutUnsynced implements blob.Disk.
func (s *Store) PutUnsynced(name string, data []byte) error {
	if err := s.do(Create, name, func() error { return nil }); err != nil {
		return err
	}
	return s.do(Write, name, func() error {
		s.set(name, bytes.Clone(data)).synced = 0
		return nil
	})
}

// Append implements blob.Disk.
func (s *Store) Append(name string, size int64) (blob.Appender, error) {
	a := &appender{}
	err := s.do(Create, name, func() error {
		data := make([]byte, size)
		if old := s.files[name]; old != nil {
			copy(data, old.data)
		}
		a.handle, a.file = s.newHandle(name), s.set(name, data)
		a.file.appended = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// Open implements blob.Files.
func (s *Store) Open(name string) (blob.Reader, error) {
	r, err := s.open(name)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Map implements blob.Disk. Close overwrites the bytes, so that a test sees
// their use afterwards.
func (s *Store) Map(name string) (blob.Mapping, error) {
	r, err := s.open(name)
	if err != nil {
		return nil, err
	}
	// A capacity that is a multiple of 64 gets that alignment from the heap.
	data := make([]byte, 0, (len(r.data)+63)&^63)
	return &mapping{handle: r.handle, data: append(data, r.data...)}, nil
}

func (s *Store) open(name string) (*reader, error) {
	r := &reader{}
	return r, s.do(Open, name, func() error {
		f := s.files[name]
		if f == nil {
			return fs.ErrNotExist
		}
		r.handle, r.file, r.data = s.newHandle(name), f, f.data
		return nil
	})
}

// List implements blob.Files.
func (s *Store) List(dir string) ([]blob.Info, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var files []blob.Info
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		if under(name, dir) {
			files = append(files, blob.Info{Name: name, Size: int64(len(s.files[name].data))})
		}
	}
	return files, nil
}

// Delete implements blob.Files.
func (s *Store) Delete(names ...string) error {
	for _, name := range names {
		err := s.do(Remove, name, func() error {
			delete(s.files, name)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Remove implements blob.Files.
func (s *Store) Remove(name string) error {
	return s.do(Remove, name, func() error {
		maps.DeleteFunc(s.files, func(n string, _ *file) bool { return n == name || under(n, name) })
		return nil
	})
}

func under(name, dir string) bool { return dir == "" || strings.HasPrefix(name, dir+"/") }
