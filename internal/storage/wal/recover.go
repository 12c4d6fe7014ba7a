package wal

import (
	"bytes"
	"errors"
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
// and no other log's. Nothing before reached, an End that the log has had, is torn.
func Open(store blob.Disk, dir string, files []blob.Info, first uint64, reached End, replay func(payload []byte) error) (*File, error) {
	last := FileName(dir, max(first, reached.Number))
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
		var whole int64
		if l.number == reached.Number {
			whole = reached.Offset
		}
		if err := l.read(file, name == last, whole, replay); err != nil {
			return nil, unreadable(name, err)
		}
		if name == last {
			return l, nil
		}
	}
}

func unreadable(name string, cause error) error {
	return pgerr.Unreadable(fmt.Sprintf("log file %q", name), cause)
}

// read replays the file after the one that l has read. Its first whole bytes are frames.
func (l *File) read(file []byte, last bool, whole int64, replay func([]byte) error) (err error) {
	if l.header, err = decodeFileHeader(file); err != nil {
		return err
	}
	if l.size != 0 && l.size != l.header.previous {
		return errors.New("the file before it is incomplete")
	}
	offset := fileHeaderSize
	l.sealed = true
	for offset < len(file) || int64(offset) < whole {
		payload, ok := l.header.payload(file, offset)
		if !ok && int64(offset) < whole {
			return fmt.Errorf("it is damaged or cut off at byte %d, and had commits up to byte %d", offset, whole)
		}
		// Zeros are room for frames to come. If frames have turned into them, the next file tells.
		if !ok && len(bytes.TrimLeft(file[offset:], "\x00")) == 0 {
			break
		}
		if !ok && last && !l.header.hasFrameAfter(file, offset) {
			slog.Warn("leaving out the torn end of a log", "file", FileName(l.dir, l.number), "bytes", len(file)-offset)
			break
		}
		if !ok {
			return fmt.Errorf("it is damaged at byte %d", offset)
		}
		if l.sealed = len(payload) == 0; !l.sealed {
			if err := replay(payload); err != nil {
				return fmt.Errorf("at byte %d: %w", offset, err)
			}
			l.end = End{l.number, int64(offset + frameHeaderSize + len(payload))}
		}
		offset += frameHeaderSize + len(payload)
	}
	l.size = int64(offset)
	return nil
}

func (h fileHeader) hasFrameAfter(file []byte, offset int) bool {
	for offset++; offset < len(file); offset++ {
		if h.startsFrame(file, offset) {
			return true
		}
	}
	return false
}
