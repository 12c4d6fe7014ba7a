package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/blob"
)

// sweepPeriod is how long a mirror may keep the mapping of a deleted file. It is
// longer than a file system takes to tell two changes of a directory apart.
const sweepPeriod = 250 * time.Millisecond

// Mirror maps the files of a cache that another process fills and evicts. It writes
// nothing, and lets go of a file soon after that is deleted. It is safe for
// concurrent use.
type Mirror struct {
	dir string

	mu      sync.Mutex
	files   map[string]*Mapped
	decoded map[string]*decoded
	// sweeper is set while there is anything to sweep.
	sweeper *time.Timer
	// changed is when the directory last did, and quiet counts the sweeps since
	// that or since a new mapping.
	changed time.Time
	quiet   int
}

// Mapped is a column that a mirror has mapped.
type Mapped struct {
	*Column
	mirror  *Mirror
	mapping blob.Mapping
	info    fs.FileInfo
	// users counts the mirror too, while that lists the file. Mirror.mu guards it.
	users int
}

// NewMirror returns the mirror of the cache in a local directory.
func NewMirror(dir string) *Mirror {
	return &Mirror{dir: dir, files: map[string]*Mapped{}, decoded: map[string]*decoded{}}
}

// Map returns the column that has a File, for the caller to release, or nil if the
// cache has no sound copy.
func (m *Mirror) Map(name string) *Mapped {
	if f := m.use(name, nil); f != nil || name != filepath.Base(name) {
		return f
	}
	name = strings.Clone(name)
	f := &Mapped{mirror: m, users: 1}
	var err error
	if f.info, err = os.Stat(filepath.Join(m.dir, name)); err == nil {
		f.mapping, f.Column, err = viewFile(blob.Dir(m.dir), name)
	}
	if warn(err); err != nil {
		return nil
	}
	defer f.Release()
	return m.use(name, f)
}

// use returns the listed file of a name. If there is none it lists fresh, unless
// that is nil.
func (m *Mirror) use(name string, fresh *Mapped) *Mapped {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := m.files[name]
	if f == nil && fresh != nil {
		f, m.files[name], m.quiet = fresh, fresh, 0
		f.users++
		m.sweepLater()
	}
	if f != nil {
		f.users++
	}
	return f
}

// Release ends the caller's use of the column.
func (f *Mapped) Release() {
	f.mirror.mu.Lock()
	f.users--
	unused := f.users == 0
	f.mirror.mu.Unlock()
	if unused {
		warn(f.mapping.Close())
	}
}

// Decode returns a column that the cache lacks, on the heap. Readers that give the
// same key share it, for as long as one of them holds it.
func (m *Mirror) Decode(key string, decode Decoder) (*Column, error) {
	m.mu.Lock()
	d := m.decoded[key]
	if d == nil {
		d = new(decoded)
		m.decoded[key] = d
		m.sweepLater()
	}
	m.mu.Unlock()
	return d.get(decode, func(*Column) *Column { return nil })
}

// Close unmaps each file once it has no reader.
func (m *Mirror) Close() {
	for _, f := range m.listed() {
		m.forget(f)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.decoded)
}
