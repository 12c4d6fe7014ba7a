package storage

import (
	"context"
	"errors"
	"io/fs"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/wal"
)

// follower is what a database needs to follow another node's log. It moves only when
// it is read or told to, and never past a position that a writer has given: the next
// object may be one whose writer has not learnt of its success.
type follower struct {
	readers crowd

	// stateTurn is held, by filling it, to replay the log or to change the term.
	stateTurn chan struct{}
	// floor is a position that no later state may lie before.
	floor wal.Position
}

// newFollower returns a database that has read nothing.
func (s *Store) newFollower(id uint64) *Database {
	db := s.newDatabase(id)
	db.tasks.stop(ErrNotWriter)
	db.readers.init()
	db.stateTurn = make(chan struct{}, 1)
	db.pending = db.unloaded()
	db.durable.Store(db.pending.acquire())
	return db
}

func (db *Database) unloaded() *version {
	return (&version{catalog: catalog.New(), segments: newSegmentSet(db, nil)}).acquire()
}

// loaded reports whether a node's version is one that the log has had.
func (v *version) loaded() bool { return v.position.Number > 0 }

// acquireLatest checks the lease after it has the version, so that no pause can lie
// between the two.
func (db *Database) acquireLatest(ctx context.Context) (*version, error) {
	for caughtUp := false; ; caughtUp = true {
		writer := db.term.Load()
		if caughtUp || writer != nil {
			v := db.acquireDurable()
			if writer.holds() || caughtUp && v.loaded() {
				return v, nil
			}
			v.release()
		}
		if err := db.catchUp(ctx); err != nil {
			return nil, err
		}
	}
}

// catchUp returns once a question that was asked after the call has been acted on.
func (db *Database) catchUp(ctx context.Context) error {
	return db.readers.share(ctx, func() error { return db.ask(ctx, question{}) })
}

// ask moves to the writer's position.
func (db *Database) ask(ctx context.Context, q question) error {
	q.after = db.durable.Load().position
	encoded, err := db.store.cluster.AskWriter(ctx, db.id, q.encode())
	if err != nil {
		return err
	}
	a, err := decodeAnswer(encoded)
	if err != nil || a.position.Number <= db.durable.Load().position.Number {
		return err
	}
	if err := take(ctx, db.stateTurn); err != nil {
		return err
	}
	defer func() { <-db.stateTurn }()
	return db.advance(ctx, a.position, a.recent)
}

// advance moves to a position or past it. The caller has the state's turn.
func (db *Database) advance(ctx context.Context, end wal.Position, recent [][]byte) error {
	if end.Number <= db.durable.Load().position.Number {
		return nil
	}
	db.depose()
	if db.floor.Number > end.Number {
		end, recent = db.floor, nil
	}
	if v := db.durable.Load(); v.loaded() {
		r := newReplay(v)
		reader := db.newReader(r, v.position)
		if err := reader.Follow(ctx, end, recent); err == nil {
			return db.installReplay(r, reader.Position)
		} else if !errors.Is(err, wal.ErrGap) {
			return err
		}
	}
	r, reached, err := db.replayStored(ctx, end)
	if err != nil {
		return err
	}
	return db.installReplay(r, reached)
}

// replayStored replays the latest manifest, and the log from there up to end. It
// starts again if a checkpoint deletes them meanwhile.
func (db *Database) replayStored(ctx context.Context, end wal.Position) (*replay, wal.Position, error) {
	var missing error
	for tried := uint64(0); ; {
		generation, err := db.generation()
		if err != nil {
			return nil, end, err
		}
		if generation == tried {
			return nil, end, missing
		}
		r, reader, err := db.startReplay(generation)
		if err == nil {
			err = reader.Follow(ctx, end, nil)
		}
		if err == nil {
			return r, reader.Position, nil
		}
		if !errors.Is(err, wal.ErrGap) && !errors.Is(err, fs.ErrNotExist) {
			return nil, end, err
		}
		tried, missing = generation, err
	}
}

func (db *Database) startReplay(generation uint64) (*replay, *wal.Reader, error) {
	r, err := db.readManifest(generation)
	if err != nil {
		return nil, nil, err
	}
	reader := db.newReader(r, wal.Position{})
	return r, reader, reader.Start(generation)
}

func (db *Database) newReader(r *replay, after wal.Position) *wal.Reader {
	return &wal.Reader{Bucket: db.store.bucket, Dir: logDir(db.id), Replay: r.applyFrame, Position: after}
}

// installReplay shows readers the result of a replay that has reached a position.
func (db *Database) installReplay(r *replay, position wal.Position) error {
	v, err := db.finishReplay(r)
	if err != nil {
		return err
	}
	v.position = position
	db.raiseFloor(position)
	db.mu.Lock()
	defer db.mu.Unlock()
	if r.manifestBytes > 0 {
		db.manifestBytes = r.manifestBytes
	}
	db.install(v)
	return nil
}

// install takes over a reference to v. The caller has the state's turn and db.mu,
// and there is no term.
func (db *Database) install(v *version) {
	db.pending.release()
	db.pending = v.acquire()
	db.durable.Swap(v).release()
	db.countChunks(v.heap)
}

func (db *Database) raiseFloor(position wal.Position) {
	if position.Number > db.floor.Number {
		db.floor = position
	}
}

// unload lets go of a follower's chunks and segments, but not of its cached columns.
// The caller has the state's turn.
func (db *Database) unload() {
	db.depose()
	db.raiseFloor(db.durable.Load().position)
	db.mu.Lock()
	defer db.mu.Unlock()
	db.install(db.unloaded())
}

func (db *Database) idle() bool { return db.readers.idleFor(db.store.limits.idle) }

// shedChunks frees a follower of those of a table. Only the writer can flush them.
func (db *Database) shedChunks(ctx context.Context, table catalog.TableID) error {
	if !db.idle() {
		return db.ask(ctx, question{flush: table})
	}
	if err := take(ctx, db.stateTurn); err != nil {
		return err
	}
	defer func() { <-db.stateTurn }()
	if db.term.Load() == nil {
		db.unload()
	}
	return nil
}
