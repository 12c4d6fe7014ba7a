package storage

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// patience bounds a wait that an idle transaction could make endless.
	patience = time.Second
	// mergePause is how long after a start, or a failed merge, the next waits.
	mergePause = 5 * time.Second
)

// A job is a merge of committed runs in the background. It claims them under the
// table's lock, builds without it, and takes it again to publish the result as a
// commit. Meanwhile writers can only delete rows of the claimed runs, or all.
type job struct {
	merge
	// base keeps the inputs' files.
	base *version
	// built is closed when only publishing is left, and done after that.
	built, done chan struct{}
	err         error
}

// Activity counts the flushes and compactions since a store was opened.
type Activity struct {
	// Merges counts those that succeeded, and MergedRows their input.
	Merges, MergedRows int64
	// MergeTime is how long all of them took to build.
	MergeTime time.Duration
}

// Activity returns the counts so far.
func (s *Store) Activity() Activity {
	return Activity{Merges: s.merges.Load(), MergedRows: s.mergedRows.Load(), MergeTime: time.Duration(s.mergeTime.Load())}
}

func claimed(jobs []*job, run Run) bool {
	for _, j := range jobs {
		if run.from >= j.inputs[0].from && run.from < j.inputs[len(j.inputs)-1].to {
			return true
		}
	}
	return false
}

func (j *job) flushes() bool { return slices.ContainsFunc(j.inputs, Run.inMemory) }

// startJob claims the runs from from up to to of a pending table. It returns nil
// if the database is closing. The caller holds the table's lock and db.mu.
func (db *Database) startJob(t *Table, from, to, workers int) *job {
	j := &job{
		merge: merge{db: db, def: t.def, inputs: t.runs[from:to], workers: workers, moves: db.store.memory.NewArena()},
		base:  db.pending.acquire(), built: make(chan struct{}), done: make(chan struct{}),
	}
	if !db.tasks.start(j.work) {
		j.base.release()
		return nil
	}
	// Readers of the old list hold no lock.
	db.jobs[t.def.ID] = append(slices.Clip(db.jobs[t.def.ID]), j)
	return j
}

func (j *job) work() {
	ctx := j.db.tasks.context()
	// Deletes that are only queued could be undone, and the merge would lose
	// their rows for good.
	if j.err = inherited(j.db.await(j.base.group)); j.err == nil {
		began := time.Now()
		_, j.err = j.toSegments(ctx)
		j.db.store.mergeTime.Add(int64(time.Since(began)))
	}
	close(j.built)
	if j.err == nil {
		j.err = j.publish(ctx)
	}
	if j.err == nil {
		j.db.store.merges.Add(1)
		j.db.store.mergedRows.Add(int64(sizeOf(j.inputs).rows))
	} else if ctx.Err() == nil {
		slog.Warn("a merge failed and will be tried again", "table", j.def.Name, "error", j.err)
		j.db.mergeLater()
	}
	j.unclaim()
	j.moves.Release()
	releaseSegments(j.written)
	j.base.release()
	close(j.done)
}

func (j *job) publish(ctx context.Context) (err error) {
	defer pgerr.Recover(&err)
	txn := j.db.Begin()
	defer txn.Rollback()
	c, err := txn.lockID(ctx, j.def.ID)
	if err != nil || c.after == nil {
		return err
	}
	from := c.after.position(j.inputs[0].id)
	to := from + len(j.inputs)
	if from < 0 || to > len(c.after.runs) || !sameRuns(c.after.runs[from:to], j.inputs) {
		return nil // The table was emptied.
	}
	c.after = c.after.replace(from, to, j.run(j.carryDeletes(c.after.runs[from:to])))
	j.unclaim()
	return txn.commit()
}

func (j *job) unclaim() {
	db, id := j.db, j.def.ID
	db.mu.Lock()
	defer db.mu.Unlock()
	db.jobs[id] = slices.DeleteFunc(slices.Clone(db.jobs[id]), func(other *job) bool { return other == j })
	if len(db.jobs[id]) == 0 {
		delete(db.jobs, id)
	}
}

// mergeLater holds background merges back for a while, then starts those that
// are due, whether or not their tables are written again.
func (db *Database) mergeLater() {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.pause != nil {
		return
	}
	db.pause = time.AfterFunc(mergePause, func() {
		db.mu.Lock()
		defer db.mu.Unlock()
		db.pause = nil
		db.tasks.start(db.startAllMerges)
	})
}

func (db *Database) startAllMerges() {
	db.mu.Lock()
	tables := db.pending.tables
	db.mu.Unlock()
	for _, t := range tables {
		// A table that stays locked has a writer, whose commit will do this.
		_ = db.withTable(db.tasks.context(), t.def.ID, patience, db.startMerges)
	}
}
