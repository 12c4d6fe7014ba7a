package write

import (
	"context"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// integrityClass begins the SQLSTATE of each constraint's error, whose detail quotes a row.
const integrityClass = "23"

// job is one execution of a program.
type job struct {
	*Program
	env    *eval.Env
	txn    *storage.Txn
	writer *storage.Writer
	// returned is nil until a row is.
	returned *vector.Batch
	// contenders is nil but for contend.
	contenders *vector.Batch
	// unmatched has, for each foreign key, the new keys that its parent has lacked, and
	// losses, for each referrer, what has become of its keys.
	unmatched []held
	losses    []loss
}

func (p *Program) write(env *eval.Env, txn *storage.Txn, source Source) (*job, Result, error) {
	j := &job{Program: p, env: env, txn: txn, writer: txn.Write(env.Context, p.table, p.mode)}
	defer j.writer.Close()
	j.unmatched, j.losses = make([]held, len(p.foreignKeys)), make([]loss, len(p.referrers))
	result, err := j.run(source)
	if err != nil && p.hidden && strings.HasPrefix(string(pgerr.From(err).Code), integrityClass) {
		pgerr.From(err).Detail = ""
	}
	return j, result, err
}

func (j *job) run(source Source) (Result, error) {
	deleted, err := j.apply(j, source)
	if err != nil {
		return Result{}, err
	}
	written, err := j.writer.Finish()
	if err == nil && j.contenders != nil {
		err = j.keepWinners()
	}
	result := Result{Rows: deleted + written}
	if j.returning != nil {
		result.Returned = blocksOf(j.returned)
	}
	return result, err
}

// proposed passes use each batch of rows to insert, once it has been checked.
func (j *job) proposed(source Source, use func(*vector.Batch) error) error {
	var before int64
	return flow.Each(source.Next, func(batch *vector.Batch) error {
		if err := context.Cause(j.env.Context); err != nil {
			return err
		}
		batch, err := j.generate(j.env, batch)
		if err != nil {
			return err
		}
		if err := j.checker.check(j.env, batch, batch, before); err != nil {
			return err
		}
		if j.replacer != nil {
			if err := j.replacer.check(j, batch); err != nil {
				return err
			}
		}
		if before += int64(batch.Rows); j.hasOnConflict {
			if batch, err = j.timely(batch, func(int) bool { return true }); err != nil || batch.Rows == 0 {
				return err
			}
		}
		if err := j.noteInserted(batch); err != nil {
			return err
		}
		return use(batch)
	})
}

// store writes the rows whose columns stand first in a batch.
func (j *job) store(batch *vector.Batch) error {
	return j.writer.Append(&vector.Batch{Rows: batch.Rows, Columns: batch.Columns[:len(j.table.Columns)]})
}

// emit stores a batch, and returns it to the client if that is asked for.
func (j *job) emit(batch *vector.Batch) error {
	if err := j.store(batch); err != nil {
		return err
	}
	return j.keep(batch)
}

// columns returns a view of some of the table's columns in a batch.
func (j *job) columns(batch *vector.Batch, ids []catalog.ColumnID) *vector.Batch {
	picked := &vector.Batch{Rows: batch.Rows, Columns: make([]*vector.Vector, len(ids))}
	for i, id := range ids {
		picked.Columns[i] = batch.Columns[j.table.Position(id)]
	}
	return picked
}

func insert(j *job, source Source) (int64, error) { return 0, j.proposed(source, j.emit) }
