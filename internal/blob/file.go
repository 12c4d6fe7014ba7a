package blob

import (
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"
)

// file is a local file that is open for writing.
type file struct{ f *os.File }

func (f file) Write(p []byte) (int, error) {
	n, err := f.f.Write(p)
	return n, Error("write to", f.f.Name(), err)
}

func (f file) Sync() error { return Error("fsync", f.f.Name(), f.f.Sync()) }

func (f file) Close() error { return Error("close", f.f.Name(), f.f.Close()) }

// newFile is written under a temporary name and renamed to path.
type newFile struct {
	file
	path      string
	committed bool
}

func (n *newFile) Commit() error {
	if err := n.Sync(); err != nil {
		return err
	}
	if err := n.publish(); err != nil {
		return err
	}
	return Error("fsync", n.path, syncDir(filepath.Dir(n.path)))
}

// publish closes the file and gives it its name.
func (n *newFile) publish() error {
	if err := n.Close(); err != nil {
		return err
	}
	if err := os.Rename(n.f.Name(), n.path); err != nil {
		return Error("rename", n.f.Name(), err)
	}
	n.committed = true
	return nil
}

func (n *newFile) Abort() {
	if !n.committed {
		// What cannot be removed now is swept by its owner at the next start.
		_ = n.f.Close()
		_ = os.Remove(n.f.Name())
	}
}

type reader struct {
	*os.File
	size int64
}

func (r reader) Size() int64 { return r.size }

type mapping struct{ data mmap.MMap }

func (m *mapping) Bytes() []byte { return m.data }

func (m *mapping) Close() error {
	if m.data == nil {
		return nil
	}
	return m.data.Unmap()
}
