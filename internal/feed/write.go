package feed

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/vector"
)

// A job writes the changes of one table in one batch. It takes them in spans, each of
// which becomes one delete and one put.
type job struct {
	*applier
	*target
	queued *changes
	// whole has the changes with all of the table's columns, and keys those that name a row.
	whole *vector.Batch
	keys  key.Columns
	// previous has, for each change, the last one before it with the same key, or -1.
	previous []int32
	// rejecting says that the changes have records. Ordered says that any of them may be
	// refused or lose, so that a later one does not make up for it.
	rejecting, ordered bool
	rejections         []Rejection
}

// A span is the changes from from up to to.
type span struct{ from, to int }

// write returns the records that the table has refused.
func (a *applier) write(c *changes) ([]Rejection, error) {
	j := &job{applier: a, target: c.table.target, queued: c, rejecting: len(c.records) > 0}
	if err := a.lock(j.target, j.rejecting); err != nil {
		return nil, err
	}
	j.ordered = j.rejecting || j.def.VersionColumn != 0
	if err := j.complete(); err != nil {
		return nil, err
	}
	j.link()
	from := c.Rows
	for from > 0 && c.ops[from-1] != truncate {
		from--
	}
	if from > 0 {
		a.noteEmptied(j.def.ID)
		if err := a.txn.Truncate(a.ctx, j.def, false); err != nil {
			return nil, err
		}
	}
	for from < c.Rows {
		s := j.spanFrom(from)
		if err := j.try(s); err != nil {
			return nil, err
		}
		from = s.to
	}
	return j.rejections, nil
}

// link finds the keys, and which changes share one.
func (j *job) link() {
	for _, id := range j.keyColumns() {
		j.keys = append(j.keys, j.whole.Columns[j.def.Position(id)])
	}
	j.previous = make([]int32, j.whole.Rows)
	vector.Repeat(j.previous, -1)
	if len(j.def.Key) == 0 || j.keys.Ascends() {
		return
	}
	make(key.Index, key.IndexSize(j.whole.Rows)).Fill(j.keys, func(earlier, later int) bool {
		j.previous[later] = int32(earlier)
		return true
	})
}

func (j *job) keyColumns() (ids []catalog.ColumnID) {
	if len(j.def.Key) > 0 {
		return j.def.Key
	}
	for _, position := range j.open {
		ids = append(ids, j.def.Columns[position].ID)
	}
	return ids
}

// spanFrom returns the longest span that can be written at once. Where the changes are
// ordered, that ends before one which depends on whether an earlier put has held.
func (j *job) spanFrom(from int) span {
	ops, gaps := j.queued.ops, j.queued.gapsIn(from, j.whole.Rows)
	start, strided := from, 0
	for row := from; row < len(ops) && (j.ordered || len(gaps) > 0); row++ {
		inherits := false
		for ; len(gaps) > 0 && int(gaps[0].Row) == row; gaps = gaps[1:] {
			inherits = inherits || gaps[0].Kind == Unchanged
		}
		if inherits {
			strided++
		}
		if !j.queued.continues(row) {
			start = row
		}
		earlier := int(j.previous[row])
		depends := j.ordered && earlier >= from && ops[earlier] != Delete && (ops[row] == Delete || inherits && j.def.VersionColumn != 0)
		if start > from && (depends || strided > j.stride) {
			return span{from, start}
		}
	}
	return span{from, len(ops)}
}

// try writes a span. If the table refuses it, it finds by halves the records to reject.
func (j *job) try(s span) error {
	if !j.rejecting {
		return j.writeSpan(s)
	}
	savepoint := j.txn.Savepoint()
	err := j.spare(s, j.writeSpan)
	if err == nil || !blamesRow(err) {
		return err
	}
	j.txn.RollbackTo(savepoint)
	middle := (s.from + s.to) / 2
	for middle > s.from && j.queued.continues(middle) {
		middle--
	}
	for middle < s.to && (middle == s.from || j.queued.continues(middle)) {
		middle++
	}
	if middle == s.to {
		j.rejections = append(j.rejections, newRejection(j.queued.records[s.to-1], err))
		return nil
	}
	if err := j.try(span{s.from, middle}); err != nil {
		return err
	}
	return j.try(span{middle, s.to})
}

func (j *job) writeSpan(s span) error {
	deletes, puts := j.collapse(s)
	rows, err := j.inherit(s, puts)
	if err == nil && len(deletes) > 0 {
		err = j.delete(deletes)
	}
	if err == nil && len(puts) > 0 {
		_, err = j.run(j.put, rows)
	}
	return err
}

func (j *job) delete(rows []uint32) (err error) {
	var found *storage.Matches
	if keys := gather(j.keys, rows); len(j.def.Key) == 0 {
		found, err = j.txn.FindEqual(j.ctx, j.def, j.keyColumns(), keys)
	} else if slices.ContainsFunc(keys, func(v *vector.Vector) bool { return v.Nulls().Any() }) {
		err = pgerr.New(pgerr.NotNullViolation, `a delete from relation "%s" lacks a part of the primary key`, j.def.Name)
	} else {
		found, err = j.txn.Find(j.ctx, j.def, keys)
	}
	if err != nil {
		return err
	}
	// With a key, a row that a span both adds and deletes is not found either.
	if len(j.def.Key) == 0 && len(found.Rows()) < len(rows) && !j.hasMissed {
		j.hasMissed = true
		j.notify(pgerr.New(pgerr.Warning, `table "%s" differs from its source: it lacks a row that was updated or deleted there`, j.def.Name))
	}
	if len(found.Rows()) == 0 {
		return nil
	}
	ids, err := found.Fetch(catalog.RowID)
	if err == nil {
		_, err = j.run(j.remove, &blocks{columns: []*vector.Vector{ids}, rows: sequence(span{0, ids.Len()})})
	}
	return err
}
