package feed

import (
	"context"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A ledger is a hidden table of a subscription, locked. Its first column is its key.
type ledger struct {
	ctx context.Context
	txn *storage.Txn
	def *catalog.Table
}

func lockLedger(ctx context.Context, txn *storage.Txn, id catalog.TableID) (ledger, error) {
	def, err := txn.LockByID(ctx, id)
	if err == nil && def == nil {
		err = errAltered
	}
	return ledger{ctx, txn, def}, err
}

func (l ledger) find(keys ...int64) (*storage.Matches, error) {
	v := vector.New(types.IntegerClass, nil)
	vector.Wrap(v, keys)
	return l.txn.Find(l.ctx, l.def, []*vector.Vector{v})
}

// put writes rows in place of those with their keys.
func (l ledger) put(rows [][]types.Value) error {
	batch := &vector.Batch{Rows: len(rows)}
	for i, column := range l.def.Columns {
		v := vector.New(column.Type.Class(), nil)
		for _, row := range rows {
			v.AppendValue(row[i])
		}
		batch.Columns = append(batch.Columns, v)
	}
	w := l.txn.Write(l.ctx, l.def, storage.Overwrite)
	defer w.Close()
	if err := w.Append(batch); err != nil {
		return err
	}
	_, err := w.Finish()
	return err
}

func (l ledger) delete(keys []int64) error {
	if len(keys) == 0 {
		return nil
	}
	found, err := l.find(keys...)
	if err != nil {
		return err
	}
	ids, err := found.Fetch(catalog.RowID)
	if err != nil {
		return err
	}
	return l.txn.Delete(l.ctx, l.def, ids, false)
}

// scan passes visit the first columns of each row of a hidden table, which may be nil, until
// it returns false. The values are borrowed from the table's snapshot.
func scan(t *storage.Table, last catalog.ColumnID, visit func(ledgerRow) bool) error {
	if t == nil {
		return nil
	}
	r := ledgerRow{columns: make([]*vector.Vector, last)}
	for _, run := range t.Runs() {
		for _, part := range run.Parts {
			for i := range r.columns {
				column, err := part.Column(catalog.ColumnID(i + 1))
				if err != nil {
					return err
				}
				r.columns[i] = &column.Values
			}
			for r.row = range part.Rows() {
				if !part.Deletes().Has(r.row) && !visit(r) {
					return nil
				}
			}
		}
	}
	return nil
}

type ledgerRow struct {
	columns []*vector.Vector
	row     int
}

func (r ledgerRow) int(id catalog.ColumnID) int64 { return r.columns[id-1].Int(r.row) }

func (r ledgerRow) isNull(id catalog.ColumnID) bool { return r.columns[id-1].IsNull(r.row) }

// borrowed is empty for NULL.
func (r ledgerRow) borrowed(id catalog.ColumnID) string {
	if r.isNull(id) {
		return ""
	}
	return r.columns[id-1].Text(r.row)
}

func (r ledgerRow) text(id catalog.ColumnID) string { return strings.Clone(r.borrowed(id)) }

func (r ledgerRow) bytes(id catalog.ColumnID) []byte {
	if r.isNull(id) {
		return nil
	}
	return append([]byte{}, r.borrowed(id)...)
}

func (r ledgerRow) time(id catalog.ColumnID) time.Time {
	if r.isNull(id) {
		return time.Time{}
	}
	return time.UnixMicro(r.int(id) - types.TimestampFrom(time.Unix(0, 0)))
}

// textValue makes valid text of a message, which may quote any bytes.
func textValue(s string) types.Value {
	return types.TextValue(strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD"))
}

func bytesValue(b []byte) types.Value {
	if b == nil {
		return types.Value{}
	}
	return types.TextValue(vector.Borrow(b))
}

// timeValue is NULL for the zero time, and for one that a timestamp may not hold.
func timeValue(t time.Time) types.Value {
	if t.IsZero() || t.Year() < 1 || t.Year() > 9999 {
		return types.Value{}
	}
	return types.IntValue(types.TimestampFrom(t))
}
