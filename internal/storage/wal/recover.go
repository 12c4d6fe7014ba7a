package wal

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

// Open gives replay the payload of each frame in dir, from the file numbered
// first on, and returns the log, ready to append. It changes no file. A payload
// is valid during its call. A torn last frame is left out; any other damage,
// and any error of replay, is reported with its file. Files lists those of dir,
// and no other log's.
func Open(store blob.Disk, dir string, files []blob.Info, first uint64, replay func(payload []byte) error) (*File, error) {
	last := FileName(dir, first)
	for _, f := range files {
		if strings.HasSuffix(f.Name, Suffix) {
			last = max(last, f.Name)
		}
	}
	l := &File{store: store, dir: dir}
	for l.number = first; ; l.number++ {
		name := FileName(dir, l.number)
		file, err := blob.Get(store, name)
		if err != nil {
			return nil, err
		}
		if fault := l.read(file, name == last, replay); fault != "" {
			return nil, pgerr.New(pgerr.DataCorrupted, "could not recover from log file %q: %s", name, fault)
		}
		if name == last {
			return l, nil
		}
	}
}

// read replays the file after the one that l has read, and returns what is
// wrong with it, if anything.
func (l *File) read(file []byte, last bool, replay func([]byte) error) (fault string) {
	if l.header, fault = decodeFileHeader(file); fault != "" {
		return fault
	}
	if l.size != 0 && l.size != l.header.previous {
		return "the file before it is incomplete"
	}
	offset := fileHeaderSize
	l.sealed = true
	for offset < len(file) {
		payload, ok := l.header.payload(file, offset)
		// Zeros are room for frames to come. If frames have turned into them, the next file tells.
		if !ok && len(bytes.TrimLeft(file[offset:], "\x00")) == 0 {
			break
		}
		if !ok && last && !l.header.hasFrameAfter(file, offset) {
			slog.Warn("leaving out the torn end of a log", "file", FileName(l.dir, l.number), "bytes", len(file)-offset)
			break
		}
		if !ok {
			return fmt.Sprintf("it is damaged at byte %d", offset)
		}
		if l.sealed = len(payload) == 0; !l.sealed {
			if err := replay(payload); err != nil {
				return fmt.Sprintf("at byte %d: %v", offset, err)
			}
		}
		offset += frameHeaderSize + len(payload)
	}
	l.size = int64(offset)
	return ""
}

func (h fileHeader) hasFrameAfter(file []byte, offset int) bool {
	for offset++; offset < len(file); offset++ {
		if h.startsFrame(file, offset) {
			return true
		}
	}
	return false
}
