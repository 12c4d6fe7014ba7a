package storage

import (
	"context"
	"errors"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/storage/wal"
	"github.com/terrace/terrace/internal/vector"
)

// Checked counts what a check has looked at.
type Checked struct {
	Tables, Segments int
	Rows             int64
}

// Check reads all files of a database, checks what they hold against its catalog,
// and reports each fault. It holds up neither readers nor writers. Its error is
// that of a check that could not be finished.
func (s *Store) Check(ctx context.Context, id uint64, report func(fault error)) (checked Checked, err error) {
	defer pgerr.Recover(&err)
	db, err := s.existing(id)
	if db == nil {
		return checked, err
	}
	return db.check(ctx, func(fault error) {
		// A database that is dropped meanwhile loses its files.
		if s.known(id) == db {
			report(fault)
		}
	})
}

func (db *Database) check(ctx context.Context, report func(fault error)) (checked Checked, err error) {
	snapshot, err := db.Latest(ctx)
	if err != nil {
		return checked, err
	}
	defer snapshot.Release()
	if err := take(ctx, db.manifestTurn); err != nil {
		return checked, err
	}
	fault := db.checkLog(ctx, snapshot.version.position)
	<-db.manifestTurn
	if ctx.Err() != nil {
		return checked, context.Cause(ctx)
	}
	if fault != nil {
		report(fault)
	}
	for _, t := range snapshot.version.tables {
		def := t.def
		c := tableCheck{db: db, def: def, runs: t.Runs(), arena: db.store.memory.NewArena()}
		c.report = func(fault error) {
			c.faults++
			report(pgerr.New(pgerr.From(fault).Code, "table %q: %w", def.Name, fault))
		}
		if err := c.run(ctx); err != nil {
			return checked, err
		}
	}
	for _, def := range snapshot.Catalog().Tables() {
		checked.Tables, checked.Rows = checked.Tables+1, checked.Rows+snapshot.Table(def.ID).Rows()
	}
	checked.Segments = len(snapshot.version.segments.parts)
	return checked, nil
}

// checkLog replays the manifest and the log, as the next start would. The caller
// has the manifest's turn, so they stay.
func (db *Database) checkLog(ctx context.Context, end wal.Position) error {
	s := db.store
	if s.cluster != nil {
		_, _, err := db.replayStored(ctx, end)
		return err
	}
	generation, err := db.generation()
	if err != nil {
		return err
	}
	r, err := db.readManifest(generation)
	if err != nil {
		return err
	}
	reached := db.term.Load().file.End()
	files, err := s.files.List(logDir(db.id))
	if err != nil {
		return err
	}
	// Such a log has no open file until it is appended to.
	_, err = wal.Open(s.local, logDir(db.id), files, generation, reached, r.apply)
	return err
}

type tableCheck struct {
	db     *Database
	def    *catalog.Table
	runs   []Run
	arena  *memory.Arena
	report func(fault error)
	faults int
}

func broken(format string, args ...any) error { return pgerr.New(pgerr.DataCorrupted, format, args...) }

func (p Part) describe() string {
	if p.file == nil {
		return "a chunk"
	}
	return "segment \"" + p.file.name + "\""
}

func (c *tableCheck) run(ctx context.Context) error {
	defer c.arena.Release()
	for _, run := range c.runs {
		for _, p := range run.Parts {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if fault := c.part(p); fault != nil {
				c.report(fault)
			}
		}
	}
	if c.faults > 0 {
		// The rest would only meet the same faults again.
		return nil
	}
	for _, run := range c.runs {
		if fault := c.order(run); fault != nil {
			c.report(fault)
		}
	}
	err := c.unique(ctx, c.def.KeyName, c.def.Key)
	for _, index := range c.def.Indexes {
		if index.Unique && err == nil {
			err = c.unique(ctx, index.Name, index.Columns)
		}
	}
	return err
}

// part returns the first fault of a part.
func (c *tableCheck) part(p Part) error {
	if p.file != nil {
		file, err := p.file.openVerified()
		if err != nil {
			return err
		}
		file.Close()
	}
	for i := range c.def.Columns {
		def := &c.def.Columns[i]
		column, err := p.Column(def.ID)
		if err != nil {
			return err
		}
		if err := errors.Join(checkValues(p, def, &column.Values), checkCached(p, def, &column.Values)); err != nil {
			return err
		}
	}
	return nil
}

// checkValues checks a column against its description, and the bounds that prune it.
func checkValues(p Part, def *catalog.Column, values *vector.Vector) error {
	if values.Len() != p.Rows() {
		return broken("%s has %d rows, but %d values of column %q", p.describe(), p.Rows(), values.Len(), def.Name)
	}
	lo, hi, bounded := p.Bounds(def.ID)
	for row := range p.Rows() {
		switch {
		case p.deleted.Has(row):
		case values.IsNull(row):
			if def.NotNull {
				return broken("%s has a NULL in column %q, which is NOT NULL", p.describe(), def.Name)
			}
		case !bounded || vector.CompareValue(values, row, lo) < 0 || vector.CompareValue(values, row, hi) > 0:
			return broken("%s has a value outside the bounds of column %q", p.describe(), def.Name)
		}
	}
	return nil
}

// checkCached compares what queries read with what a segment holds.
func checkCached(p Part, def *catalog.Column, cached *vector.Vector) error {
	if p.file == nil || p.column(def.ID).generate != nil || cached.Len() != p.Rows() {
		return nil
	}
	stored, err := p.decode(def.ID, def.Type)
	for row := 0; err == nil && row < p.Rows(); row++ {
		if vector.Compare(stored, row, cached, row) != 0 {
			return broken("the cache of %s differs from it in column %q; stop the server and delete %q", p.describe(), def.Name, cacheDir)
		}
	}
	return err
}

// order checks that a sorted run ascends, within its parts and between them.
func (c *tableCheck) order(run Run) error {
	if !run.Sorted {
		return nil
	}
	var previous key.Columns
	last := 0
	for _, p := range run.Parts {
		keys, err := p.keys(c.def.SortKey)
		if err != nil {
			return err
		}
		for row := range p.Rows() {
			if previous != nil && key.Compare(previous, last, keys, row) > 0 {
				return broken("%s is not in the order of the sort key", p.describe())
			}
			previous, last = keys, row
		}
	}
	return nil
}
