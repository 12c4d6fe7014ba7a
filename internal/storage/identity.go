package storage

import (
	"context"
	"maps"
	"math/big"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

// NextIdentity gives out n values of an identity column: first, and then each one
// increment more. It is safe for concurrent use, and no rollback undoes it. The
// count is durable with the next commit to the table.
func (t *Table) NextIdentity(id catalog.ColumnID, n int) (first int64, err error) {
	counter := t.identities[id]
	if counter == nil {
		return 0, pgerr.Internal("column %d of table %q is no identity", id, t.def.Name)
	}
	c := t.def.Columns[t.def.Position(id)]
	value := func(count int64) *big.Int {
		v := big.NewInt(count)
		return v.Mul(v, big.NewInt(c.Identity.Increment)).Add(v, big.NewInt(c.Identity.Start))
	}
	count := counter.Add(int64(n))
	lo, hi := c.Type.Kind.Range()
	if last := value(count - 1); last.IsInt64() && lo <= last.Int64() && last.Int64() <= hi {
		return value(count - int64(n)).Int64(), nil
	}
	end, limit := "maximum", hi
	if c.Identity.Increment < 0 {
		end, limit = "minimum", lo
	}
	return 0, pgerr.New(pgerr.SequenceGeneratorLimitExceeded, "nextval: reached %s value of sequence \"%s_%s_seq\" (%d)", end, t.def.Name, c.Name, limit)
}

// RestartIdentity makes an identity column give out its first value next.
func (txn *Txn) RestartIdentity(ctx context.Context, def *catalog.Table, id catalog.ColumnID) error {
	c, err := txn.lock(ctx, def)
	if err != nil {
		return err
	}
	if c.after.identities[id] != nil {
		c.after = c.after.changed(c.after.runs)
		c.after.identities = maps.Clone(c.after.identities)
		c.after.identities[id] = new(atomic.Int64)
	}
	return nil
}
