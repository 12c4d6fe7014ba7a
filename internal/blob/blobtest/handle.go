package blobtest

import "bytes"

// handle is what every open file has.
type handle struct {
	store  *Store
	name   string
	closed bool
}

// newHandle counts an open file. The caller holds the lock.
func (s *Store) newHandle(name string) *handle {
	s.handles++
	return &handle{store: s, name: name}
}

func (h *handle) Close() error {
	h.store.mu.Lock()
	defer h.store.mu.Unlock()
	if !h.closed {
		h.closed = true
		h.store.handles--
	}
	return nil
}

func (h *handle) write(to *[]byte, p []byte) (int, error) {
	n := 0
	err := h.store.do(Write, h.name, func() error {
		*to, n = append(*to, p...), len(p)
		return nil
	})
	return n, err
}

type writer struct {
	*handle
	data []byte
}

func (w *writer) Write(p []byte) (int, error) { return w.write(&w.data, p) }

func (w *writer) Commit() error {
	defer w.Abort()
	return w.store.do(Sync, w.name, func() error {
		w.store.set(w.name, w.data)
		return nil
	})
}

func (w *writer) Abort() { _ = w.Close() }

type appender struct {
	*handle
	file *file
}

func (a *appender) Write(p []byte) (int, error) { return a.write(&a.file.data, p) }

func (a *appender) Sync() error {
	return a.store.do(Sync, a.name, func() error {
		a.file.synced = len(a.file.data)
		return nil
	})
}

type reader struct {
	*handle
	file *file
	data []byte
}

func (r *reader) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(r.data).ReadAt(p, offset)
}

func (r *reader) Size() int64 { return int64(len(r.data)) }

type mapping struct {
	*handle
	data []byte
}

func (m *mapping) Bytes() []byte { return m.data }

func (m *mapping) Close() error {
	for i := range m.data {
		m.data[i] = 0xdb
	}
	return m.handle.Close()
}
