package blob

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/edsrzf/mmap-go"
)

// Dir is the Disk in a local directory, which is made when first needed.
type Dir string

func (d Dir) path(name string) string {
	return filepath.Join(string(d), filepath.FromSlash(name))
}

// Create implements Files.
func (d Dir) Create(name string) (Writer, error) {
	n, err := d.create(name)
	if err != nil {
		return nil, err
	}
	return n, nil
}

// PutUnsynced implements Disk.
func (d Dir) PutUnsynced(name string, data []byte) error {
	n, err := d.create(name)
	if err != nil {
		return err
	}
	defer n.Abort()
	if _, err := n.Write(data); err != nil {
		return err
	}
	return n.publish()
}

func (d Dir) create(name string) (*newFile, error) {
	path := d.path(name)
	if err := makeDir(filepath.Dir(path)); err != nil {
		return nil, Error("create", path, err)
	}
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+TempSuffix)
	if err != nil {
		return nil, Error("create", path, err)
	}
	return &newFile{file: file{f}, path: path}, nil
}

// Append implements Disk.
func (d Dir) Append(name string, size int64) (Appender, error) {
	path := d.path(name)
	if err := makeDir(filepath.Dir(path)); err != nil {
		return nil, Error("create", path, err)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, Error("open", path, err)
	}
	if err := errors.Join(f.Truncate(size), f.Sync(), syncDir(filepath.Dir(path))); err != nil {
		return nil, Error("open", path, errors.Join(err, f.Close()))
	}
	return &appender{file: file{f}, start: size, end: size}, nil
}

// Open implements Files.
func (d Dir) Open(name string) (Reader, error) {
	r, err := d.open(name)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (d Dir) open(name string) (reader, error) {
	f, err := os.Open(d.path(name))
	if err != nil {
		return reader{}, Error("open", d.path(name), err)
	}
	info, err := f.Stat()
	if err != nil {
		return reader{}, Error("stat", f.Name(), errors.Join(err, f.Close()))
	}
	return reader{File: f, size: info.Size()}, nil
}

// Map implements Disk.
func (d Dir) Map(name string) (Mapping, error) {
	r, err := d.open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if r.size == 0 {
		return &mapping{}, nil
	}
	data, err := mmap.Map(r.File, mmap.RDONLY, 0)
	if err != nil {
		return nil, Error("map", r.Name(), err)
	}
	return &mapping{data}, nil
}

// List implements Files.
func (d Dir) List(dir string) ([]Info, error) {
	var files []Info
	visit := func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil && !entry.IsDir() {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || info == nil {
			return err
		}
		name, err := filepath.Rel(string(d), path)
		files = append(files, Info{Name: filepath.ToSlash(name), Size: info.Size()})
		return err
	}
	// The separator makes the walk follow a root that is a symbolic link.
	if err := filepath.WalkDir(d.path(dir)+string(filepath.Separator), visit); err != nil {
		return nil, Error("list", d.path(dir), err)
	}
	slices.SortFunc(files, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

// Delete implements Files.
func (d Dir) Delete(names ...string) error {
	for _, name := range names {
		if err := os.Remove(d.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Error("remove", d.path(name), err)
		}
	}
	return nil
}

// Remove implements Files.
func (d Dir) Remove(name string) error {
	return Error("remove", d.path(name), os.RemoveAll(d.path(name)))
}

// Free implements Files.
func (d Dir) Free() int64 {
	var disk syscall.Statfs_t
	if syscall.Statfs(string(d), &disk) != nil || disk.Blocks == 0 {
		return math.MaxInt64
	}
	return int64(disk.Bavail * uint64(disk.Bsize))
}

// makeDir durably makes a directory and its parents.
func makeDir(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(path)
	if err := makeDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(parent)
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
