package blob

import "errors"

const (
	// maxAhead is the most zeros that an appender keeps after its end.
	maxAhead = 1 << 20
	// Zeros are worth writing only for writes up to shortWrite.
	shortWrite = 64 << 10
)

var zeros [maxAhead]byte

// appender writes zeros ahead of its end. Overwriting them changes neither the file's size nor
// its blocks, so that a sync need not wait for the file system's journal.
type appender struct {
	file
	// start is where it began, end where it is, and size that of the file with the zeros.
	start, end, size int64
}

func (a *appender) Write(p []byte) (int, error) {
	n, err := a.f.WriteAt(p, a.end)
	if a.end += int64(n); err == nil && a.end > a.size && n <= shortWrite {
		// A file that is little used gets few. Without room for them, it only gets slower.
		ahead, _ := a.f.WriteAt(zeros[:min(a.end-a.start, maxAhead)], a.end)
		a.size = a.end + int64(ahead)
	}
	return n, Error("write to", a.f.Name(), err)
}

func (a *appender) Sync() error { return Error("fsync", a.f.Name(), syncData(a.f)) }

func (a *appender) Close() error {
	return errors.Join(Error("truncate", a.f.Name(), a.f.Truncate(a.end)), a.file.Close())
}
