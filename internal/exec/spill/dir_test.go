package spill

import (
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestFilesShareTheLimit(t *testing.T) {
	dir := &Dir{Path: t.TempDir(), Limit: 300, Subprocesses: 2}
	first, second := &File{Dir: dir}, &File{Dir: dir}
	if _, err := first.Write(make([]byte, 60)); err != nil {
		t.Fatal(err)
	}
	if _, err := second.Write(make([]byte, 41)); !pgerr.Is(err, pgerr.ConfigurationLimitExceeded) {
		t.Errorf("past a third of the limit: %v", err)
	}
	first.Close()
	if _, err := second.Write(make([]byte, 100)); err != nil {
		t.Errorf("once the other file is closed: %v", err)
	}
	if second.Close(); dir.held.Load() != 0 {
		t.Errorf("%d bytes are still counted", dir.held.Load())
	}
}

func TestDefaultLeavesRoom(t *testing.T) {
	file := &File{Dir: &Dir{Path: t.TempDir()}}
	defer file.Close()
	block := make([]byte, measureBytes)
	if _, err := file.Write(block); err != nil {
		t.Fatal(err)
	}
	file.Dir.held.Add(1 << 60)
	if _, err := file.Write(block); !pgerr.Is(err, pgerr.ConfigurationLimitExceeded) {
		t.Errorf("with more spilled than is free: %v", err)
	}
}
