package session

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
)

var errConcurrentDDL = pgerr.New(pgerr.SerializationFailure, "could not serialize access due to a concurrent change of the catalog")

// retry is how to take back a statement, to bind it again.
type retry struct {
	possible  bool
	savepoint storage.Savepoint
	// version is that of the catalog to which it was bound.
	version uint64
}

// writer returns the storage transaction, for a command that changes the rows
// of a table.
func (e *execution) writer(command string, table *catalog.Table) (*storage.Txn, error) {
	s := e.session
	if own := e.snapshot.Catalog().Schemas[s.temporary.schema]; own == nil || own.ID != table.Schema {
		if err := s.checkWritable(command); err != nil {
			return nil, err
		}
	}
	return s.storageTxn(), nil
}

// allowRetry lets the statement start again if DDL overtakes it, as it may until
// it has its locks. It must have read nothing from its client, nor sent anything.
func (e *execution) allowRetry() {
	if txn := e.session.storageTxn(); e.session.txn.isolation == storage.ReadCommitted {
		e.retry = retry{possible: true, savepoint: txn.Savepoint(), version: e.snapshot.Catalog().Version}
	}
}

// recover takes back a statement that failed since its catalog was out of date,
// and reports whether it has.
func (e *execution) recover(err error) bool {
	retry, txn := e.retry, e.session.txn.data
	if !retry.possible || !pgerr.Is(err, pgerr.SerializationFailure) && !pgerr.Is(err, pgerr.UndefinedTable) || txn.Settle() != nil {
		return false
	}
	e.stop()
	txn.RollbackTo(retry.savepoint)
	return e.look() == nil && e.snapshot.Catalog().Version != retry.version
}

// write runs a plan that writes, to its end.
func (e *execution) write(c *compiled, programs *programs) (write.Result, error) {
	txn, err := e.writer(c.write.Command.String(), c.write.Table)
	if err != nil {
		return write.Result{}, err
	}
	e.allowRetry()
	if err := e.lockAll(c.query.Locks); err != nil {
		return write.Result{}, err
	}
	if w := c.write; w.Command != plan.InsertCommand || (w.OnConflict != nil || w.Replace != nil) && slices.ContainsFunc(c.reads, hasID(w.Table.ID)) {
		if err := e.lockAndLook(txn, c.write.Table); err != nil {
			return write.Result{}, err
		}
	}
	e.launch(c, programs)
	result, err := programs.write.Write(&e.env, txn, programs.rows)
	if err != nil {
		return write.Result{}, err
	}
	programs.sound = true
	e.session.metrics.Wrote(result.Rows)
	if result.Returned != nil {
		return result, txn.Settle()
	}
	return result, e.session.settle()
}

// lockAndLook locks a table and only then takes the snapshot in which to find the
// rows to change. That is why no update is lost.
func (e *execution) lockAndLook(txn *storage.Txn, table *catalog.Table) error {
	if err := txn.Lock(e.env.Context, table); err != nil {
		return err
	}
	snapshot, err := txn.WriterSnapshot()
	if err != nil {
		return err
	}
	version := e.snapshot.Catalog().Version
	e.snapshot.Release()
	if e.snapshot = snapshot; snapshot.Catalog().Version != version {
		return errConcurrentDDL
	}
	return nil
}

// tables resolves names.
func (p *Portal) tables(resolve func(*bind.Env, parse.TableName) (*catalog.Table, error), names []parse.TableName) (tables []*catalog.Table, err error) {
	env := p.binder(p.Statement, p.snapshot.Catalog())
	tables = make([]*catalog.Table, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		tables[i], err = resolve(env, names[i])
	}
	return tables, err
}
