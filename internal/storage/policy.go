package storage

import (
	"context"
	"slices"
)

// Runs are merged once the largest is no more than a ratio times the others
// together. Their sizes then fall in steps of about that ratio, and a row is
// rewritten about half the ratio times for each step. Chunks are cheaper to
// rewrite, so their steps are steeper.
const (
	chunkRatio   = 8
	segmentRatio = 4
	// leastRows is what a smaller run counts as, which spares single rows a step.
	leastRows = 16
	// burstRuns is how many runs of fewer rows may gather while commits are queued.
	burstRuns = 6
)

// A window is adjacent runs of a table, from from up to to.
type window struct {
	from, to int
	size     size
	chunks   int
}

func (w window) runs() int { return w.to - w.from }

// fitsChunk reports whether the window can be merged in memory.
func (w window) fitsChunk(limit size) bool { return w.chunks == w.runs() && w.size.within(limit) }

// needsSegments reports whether the window is worth writing files for. A small
// segment is not rewritten for the sake of a small chunk.
func (w window) needsSegments(limit size) bool { return w.chunks == 0 || !w.size.within(limit) }

// due returns the widest window that should be merged, among the acceptable ones
// whose runs are all free.
func due(runs []Run, free func(Run) bool, acceptable func(window) bool) (best window, found bool) {
	for to := len(runs); to > best.runs(); to-- {
		w := window{to: to}
		total, largest, ratio := 0, 0, 0
		for w.from = to - 1; w.from >= 0 && free(runs[w.from]); w.from-- {
			run := runs[w.from]
			own, ownRatio := run.size(), segmentRatio
			if run.inMemory() {
				w.chunks, ownRatio = w.chunks+1, chunkRatio
			}
			w.size, total = w.size.plus(own), total+max(own.rows, leastRows)
			if own.rows > largest {
				largest, ratio = own.rows, ownRatio
			}
			ripe := largest <= ratio*(total-max(largest, leastRows)) || w.runs() == 1 && 2*run.deletedRows() > own.rows
			if ripe && w.runs() > best.runs() && acceptable(w) {
				best = w
			}
		}
	}
	return best, best.runs() > 0
}

// mergeChunks does the merges in memory that are due in a table, whose lock the
// caller holds.
func (db *Database) mergeChunks(t *Table) (*Table, error) {
	db.mu.Lock()
	jobs, inBurst := db.jobs[t.def.ID], db.queue != nil
	db.mu.Unlock()
	// A merge costs more than a short commit does, so those that come in a burst share one.
	if tiny := tinyTail(t.runs); inBurst && 0 < tiny && tiny < burstRuns {
		return t, nil
	}
	free := func(run Run) bool { return run.inMemory() && !claimed(jobs, run) }
	for {
		w, found := due(t.runs, free, func(w window) bool { return w.fitsChunk(db.store.limits.chunk) })
		if !found {
			return t, nil
		}
		m := merge{def: t.def, inputs: t.runs[w.from:w.to]}
		err := db.guarded(func() error {
			parts, err := m.toChunk()
			if err == nil {
				t = t.replace(w.from, w.to, m.run(parts))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
}

// tinyTail counts the last runs that have fewer than leastRows, up to burstRuns.
func tinyTail(runs []Run) (n int) {
	for n < min(len(runs), burstRuns) && runs[len(runs)-1-n].size().rows < leastRows {
		n++
	}
	return n
}

// mergeOwn does the merges that are due among the runs that the transaction has
// added to a table, so that its cost stays linear however many writes it has.
func (txn *Txn) mergeOwn(ctx context.Context, c *change) error {
	own := func(run Run) bool { return run.from >= c.mergeable }
	limit := txn.db.store.limits.chunk
	for {
		w, found := due(c.after.runs, own, func(w window) bool { return w.fitsChunk(limit) || w.needsSegments(limit) })
		if !found {
			return nil
		}
		m := merge{db: txn.db, def: c.after.def, inputs: c.after.runs[w.from:w.to], workers: cap(txn.db.store.builders)}
		var parts []Part
		var err error
		if w.fitsChunk(limit) {
			parts, err = m.toChunk()
		} else {
			parts, err = m.toSegments(ctx)
			txn.segments = append(txn.segments, m.written...)
		}
		if err != nil {
			return err
		}
		c.after = c.after.replace(w.from, w.to, m.run(parts))
	}
}

// hasMergeDue reports whether startMerges has work in a table that has no job.
func (db *Database) hasMergeDue(t *Table) bool {
	_, found := due(t.runs, func(Run) bool { return true }, db.worthAJob)
	return found
}

func (db *Database) worthAJob(w window) bool { return w.needsSegments(db.store.limits.chunk) }

// startMerges starts the background merges that are due in a pending table. The
// caller holds its lock and db.mu.
func (db *Database) startMerges(t *Table) {
	if db.pause != nil || slices.Contains(db.vacuuming, t.def.ID) {
		return
	}
	free := func(run Run) bool { return !claimed(db.jobs[t.def.ID], run) }
	for {
		w, found := due(t.runs, free, db.worthAJob)
		if !found || db.startJob(t, w.from, w.to, 1) == nil {
			return
		}
	}
}

// holdBack makes a writer wait a little if it outruns the merges that take its
// table's chunks out of memory.
func (db *Database) holdBack(c change) {
	if c.after == nil {
		return
	}
	if limit := db.store.limits.chunk; c.after.inMemory().within(size{8 * limit.rows, 8 * limit.bytes}) {
		return
	}
	db.mu.Lock()
	jobs := db.jobs[c.id]
	db.mu.Unlock()
	ctx, cancel := context.WithTimeout(db.tasks.context(), patience)
	defer cancel()
	// The newest job is the smallest.
	for _, j := range slices.Backward(jobs) {
		if j.flushes() {
			_ = wait(ctx, j.done) // The commit stands either way.
			return
		}
	}
}
