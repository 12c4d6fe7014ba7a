package cache

import (
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

func TestMirrorLetsGoOfDeletedFiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		f, m := open(t, blob.Dir(dir), roomy, 4), NewMirror(filepath.Join(dir, "cache"))
		defer m.Close()
		var mapped []*Mapped
		for i := range 4 {
			mapped = append(mapped, m.Map(f.get(i).File()))
			if i > 0 {
				mapped[i].Release()
			}
		}
		f.entries[0].Drop()
		f.DeleteFunc(func(name string) bool { return name == "1" })
		f.entries[2].Fill(Encode(sequence(2, testRows)))
		time.Sleep(sweepPeriod)
		synctest.Wait()
		vectortest.Equal(t, &mapped[0].Values, sequence(0, testRows))
		mapped[0].Release()
		for i, want := range []int{0, 0, 0, 1} {
			if mapped[i].users != want {
				t.Errorf("file %d has %d users, want %d", i, mapped[i].users, want)
			}
		}
		if m.Map("1") != nil || m.Map("../cache/3") != nil {
			t.Error("mapped a file that the cache does not list")
		}
		f.expect(4, "2", "3")
	})
}

func TestMirrorSharesWhatItDecodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := NewMirror(t.TempDir())
		decode := func() (*vector.Vector, error) { return sequence(0, testRows), nil }
		first, _ := m.Decode("key", decode)
		if second, err := m.Decode("key", decode); err != nil || second != first {
			t.Errorf("the column was decoded twice (%v)", err)
		}
		runtime.GC()
		time.Sleep(sweepPeriod)
		if synctest.Wait(); len(m.decoded) > 0 || m.sweeper != nil {
			t.Error("a column that has no reader was kept")
		}
	})
}
