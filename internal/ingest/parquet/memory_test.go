package parquet

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func arenaOf(t *testing.T, limit int64) *memory.Arena {
	pool := memory.NewPool(limit)
	arena := pool.NewArena()
	t.Cleanup(pool.Close)
	t.Cleanup(arena.Release)
	return arena
}

func TestWritingKeepsWithinTheMemory(t *testing.T) {
	const limit = 8 << 20
	text := types.Of(types.Text)
	for _, c := range []struct {
		rows, length int
		fits         bool
	}{{2 * limit / 1000, 1000, true}, {1, limit / 3, false}} {
		arena, v := arenaOf(t, limit), parsed(t, text, c.rows, strings.Repeat("x", c.length))
		w := NewWriter(io.Discard, []Column{{Name: "c", Type: text}}).Within(arena)
		err := w.Write(&vector.Batch{Rows: c.rows, Columns: []*vector.Vector{v}})
		if err == nil {
			err = w.Close()
		}
		if c.fits && err != nil || !c.fits && !pgerr.Is(err, pgerr.OutOfMemory) || arena.Peak() < limit/groupShare {
			t.Errorf("%d rows of %d bytes: %v, after a peak of %d", c.rows, c.length, err, arena.Peak())
		}
	}
}

func TestReadingCountsWhatIsOnTheHeap(t *testing.T) {
	const length = 1 << 20
	text, texts := types.Of(types.Text), types.Of(types.Text.Array())
	peak := func(file []byte, target types.Type) int64 {
		env := &eval.Env{Arena: arenaOf(t, 64<<20)}
		f, err := Open(bytes.NewReader(file), int64(len(file)), env.Arena)
		if err != nil {
			t.Fatal(err)
		}
		env.Context, env.Zone = t.Context(), time.UTC
		r, err := NewReader(f, "t", []Column{{Name: "c", Type: target}}, []int{0}, env)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		if _, err := r.Next(); err != nil {
			t.Fatal(err)
		}
		return env.Arena.Peak()
	}
	long := strings.Repeat("x", length)
	plain, _ := write(text, parsed(t, text, 1, long))
	list, _ := write(texts, parsed(t, texts, 1, "{"+long+"}"))
	// The value is there once more in its row, and twice on its way there.
	for _, target := range []types.Type{texts, types.Of(types.JSONB)} {
		if more := peak(list, target) - peak(plain, text); more < 3*length {
			t.Errorf("%s takes only %d bytes more than text", target, more)
		}
	}

	var groups bytes.Buffer
	w := NewWriter(&groups, []Column{{Name: "c", Type: text}})
	w.limit = 1
	if err := w.Write(&vector.Batch{Rows: 1000, Columns: []*vector.Vector{parsed(t, text, 1000, "x")}}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	if got := peak(groups.Bytes(), text); got < 1000*500 {
		t.Errorf("the footer of 1000 row groups takes %d bytes", got)
	}
}
