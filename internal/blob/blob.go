// Package blob is the one seam through which Terrace touches stored files.
// It knows nothing of their contents.
//
// A name is a relative path with slashes; directories come and go by
// themselves. An error for a missing file matches fs.ErrNotExist, and all
// errors carry a SQLSTATE and the file's name.
package blob

import (
	"errors"
	"io"
	"io/fs"
	"syscall"

	"github.com/terrace/terrace/internal/pgerr"
)

// Files is a set of named files that are written whole. It is safe for
// concurrent use.
type Files interface {
	// Create starts a file that appears whole, at Commit, or not at all.
	Create(name string) (Writer, error)
	// Open opens a file for reading. If the file is then removed or replaced,
	// reads give its old bytes on a Disk, and may fail in a Bucket.
	Open(name string) (Reader, error)
	// List returns the files under dir, at any depth, in the order of their
	// names. The empty dir is the whole store; a missing one has no files.
	// What a crash left on a Disk of uncommitted Writers is listed too, under
	// names that end in TempSuffix.
	List(dir string) ([]Info, error)
	// Delete deletes files, in no order. A missing one is no error. A crash may
	// undo the deletion.
	Delete(names ...string) error
	// Remove is Delete for a file, or for a directory with all that is under it.
	Remove(name string) error
	// Free returns the bytes that are left for files, or math.MaxInt64 if it
	// cannot tell.
	Free() int64
}

// Disk is the files of one machine.
type Disk interface {
	Files
	// Append opens a file for appending after its first size bytes, and drops
	// the rest. A missing file is created. The result is durable on return.
	Append(name string, size int64) (Appender, error)
	// PutUnsynced writes a file that appears whole, but of which a power cut may
	// leave anything. It is for copies that their readers check.
	PutUnsynced(name string, data []byte) error
	// Map makes a file readable as memory, and holds no descriptor. Removing
	// the file does not disturb it.
	Map(name string) (Mapping, error)
}

// Bucket is the files that the nodes of a cluster share. Every read and list
// sees all that was done before it began.
type Bucket interface {
	Files
	// PutIfAbsent durably writes a whole file, unless the name is taken. It
	// succeeds if the file holds data afterwards, whoever wrote it, so rivals
	// must write different bytes. If the file holds anything else, the error
	// matches fs.ErrExist. After TransactionResolutionUnknown the file may be
	// there, or appear later; after any other error this call has written nothing.
	PutIfAbsent(name string, data []byte) error
}

// TempSuffix ends the name of a file that is not yet committed.
const TempSuffix = ".tmp"

// Info describes a file.
type Info struct {
	// Name is the whole name within the store.
	Name string
	Size int64
}

// Writer writes a new file. It does not buffer.
type Writer interface {
	io.Writer
	// Commit makes the file durable under its name, replacing any other.
	Commit() error
	// Abort discards the file. After Commit it does nothing, so defer it.
	Abort()
}

// Appender extends a file. After an error its end is unknown. Until Close, and
// after a crash, zeros may follow what was written.
type Appender interface {
	io.WriteCloser
	// Sync makes all that was written durable.
	Sync() error
}

// Reader reads a file. It is safe for concurrent use.
type Reader interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// Mapping is a file as read-only memory, aligned to at least eight bytes.
type Mapping interface {
	// Bytes is valid until Close.
	Bytes() []byte
	io.Closer
}

// Put writes a whole file atomically and durably.
func Put(store Files, name string, data []byte) error {
	w, err := store.Create(name)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Commit()
}

// Get reads a whole file.
func Get(store Files, name string) ([]byte, error) {
	r, err := store.Open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data := make([]byte, r.Size())
	if n, err := r.ReadAt(data, 0); n < len(data) {
		return nil, Error("read", name, err)
	}
	return data, nil
}

// Unresolved returns the error for a put that may or may not have happened.
func Unresolved(name string, err error) error {
	return pgerr.New(pgerr.TransactionResolutionUnknown, "could not learn whether file %q was written: %v", name, err)
}

// Error gives the failure of an action on a file its SQLSTATE. It returns nil
// for nil.
func Error(action, name string, err error) error {
	if err == nil {
		return nil
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	code := pgerr.IOError
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		code = pgerr.DiskFull
	}
	return pgerr.New(code, "could not %s file %q: %w", action, name, err)
}
