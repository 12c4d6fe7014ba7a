package cache

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// sweepLater needs m.mu.
func (m *Mirror) sweepLater() {
	if m.sweeper == nil && len(m.files)+len(m.decoded) > 0 {
		m.sweeper = time.AfterFunc(sweepPeriod, m.sweep)
	}
}

// sweep forgets deleted files, and decoded columns that have no reader.
func (m *Mirror) sweep() {
	if m.mayHaveChanged() {
		for _, f := range m.listed() {
			if info, err := os.Stat(filepath.Join(m.dir, f.file)); err != nil || !os.SameFile(info, f.info) {
				m.forget(f)
			}
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.decoded, func(_ string, d *decoded) bool { return d.isUnused() })
	m.sweeper = nil
	m.sweepLater()
}

// mayHaveChanged holds for two sweeps after each change of the directory, since the
// next change may get the same time.
func (m *Mirror) mayHaveChanged() bool {
	info, err := os.Stat(m.dir)
	if err != nil {
		return true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !info.ModTime().Equal(m.changed) {
		m.changed, m.quiet = info.ModTime(), 0
	}
	m.quiet++
	return m.quiet <= 2
}

func (m *Mirror) listed() []*Mapped {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.files))
}

func (m *Mirror) forget(f *Mapped) {
	m.mu.Lock()
	isListed := m.files[f.file] == f
	if isListed {
		delete(m.files, f.file)
	}
	m.mu.Unlock()
	if isListed {
		f.Release()
	}
}
