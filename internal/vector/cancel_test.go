package vector

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func TestLongVectorsAreWorkedOnUntilACancel(t *testing.T) {
	const rows = 2*checkRows + 100
	pool := memory.NewPool(64 << 20)
	defer pool.Close()
	arena := pool.NewArena()
	defer arena.Release()
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	arena.Context = &ctx

	source, v, shuffled := New(types.IntegerClass, nil), New(types.IntegerClass, arena), make([]uint32, rows)
	values := Make[int32](source, rows)
	for i, row := range rand.New(rand.NewPCG(1, 2)).Perm(rows) {
		values[i], shuffled[i] = int32(i), uint32(row)
	}
	v.Gather(source, shuffled)
	if v.Select(0, rows, []int{7, rows / 2}); v.Int(7) != 7 || v.Int(rows/2) != rows/2 {
		t.Errorf("selected %d and %d", v.Int(7), v.Int(rows/2))
	}
	nulls := make(Bitmap, Words(rows))
	for row := 0; row < rows; row += 3 {
		nulls.Set(row)
	}
	source.AddNulls(nulls)
	v.Gather(source, shuffled)
	for i, row := range shuffled {
		if v.Int(i) != int64(row) || v.IsNull(i) != (row%3 == 0) {
			t.Fatalf("row %d is not row %d of the source", i, row)
		}
	}

	cancel(pgerr.New(pgerr.QueryCanceled, "cancelled"))
	for i, work := range []func(){func() { v.Select(0, rows, []int{7}) }, func() { v.Gather(source, shuffled) }} {
		err := func() (err error) {
			defer pgerr.Recover(&err)
			work()
			return nil
		}()
		if !pgerr.Is(err, pgerr.QueryCanceled) {
			t.Errorf("step %d: got %v, want 57014", i, err)
		}
	}
}
