package storage

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/axiomhq/hyperloglog"
	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
	"github.com/terrace/terrace/internal/types"
)

// FuzzManifest recovers from a manifest whose checksum is right, beside real segments,
// and then reads all that it describes.
func FuzzManifest(f *testing.F) {
	stopped := newDisk()
	for _, shape := range []string{"hashed", "arrival", "unique", "versioned"} {
		f.Add(seedManifest(f, stopped, shape))
	}
	pool := memory.NewPool(64 << 20)
	defer pool.Close()
	f.Fuzz(func(t *testing.T, record []byte) {
		d := stopped.crash(rand.New(rand.NewPCG(1, 2)))
		s, err := newStore(d.files, d.meta, pool, tiny)
		check(t, err)
		defer s.Close()
		file := slices.Concat(manifestHeader, record)
		check(t, s.files.Remove(logDir(7)), wal.Create(s.files, logDir(7), firstGeneration), s.putPointer(7, firstGeneration))
		check(t, blob.Put(s.files, s.newDatabase(7).manifestName(firstGeneration), binary.LittleEndian.AppendUint64(file, xxh3.Hash(file))))
		report := func(err error) {
			if err != nil && pgerr.From(err).Code == pgerr.InternalError {
				t.Fatal(err)
			}
		}
		db, err := s.recoverNew(7)
		if report(err); err == nil {
			_, err = db.check(t.Context(), report)
			report(err)
			_, err = encodeManifest(db.durable.Load(), false)
			report(err)
		}
	})
}

// seedManifest returns the record of one table, with deletes in a segment and in a chunk,
// an added column and a sequence's position. It leaves the segments on a disk.
func seedManifest(t testing.TB, to disk, shape string) []byte {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	def, txn := f.create(shape), f.Begin()
	_, err := f.write(txn, def, Fail, sequence(0, 8, "in a segment"))
	check(t, err, txn.Commit(), f.Checkpoint(t.Context()))
	_, err = f.write(txn, def, Fail, sequence(8, 12, "in a chunk"))
	check(t, err, txn.Commit())
	check(t, f.delete(txn, def, func(r row) bool { return r.id%8 == 1 }), txn.Commit())
	check(t, txn.Alter(t.Context(), altering(def, func(t *catalog.Table) {
		t.Columns = append(t.Columns, catalog.Column{Name: "added", Type: types.Of(types.Int4), Missing: types.IntValue(7)})
	})), txn.Commit())
	for _, name := range f.names(t, segmentsDir(f.id)) {
		segment, err := blob.Get(f.files, name)
		check(t, err, blob.Put(to.files, name, segment))
	}
	// Dense sketches would draw most mutations.
	sparse, err := hyperloglog.NewSketch(sketchPrecision, true)
	check(t, err)
	sparse.InsertHash(1 << 60)
	for _, p := range f.durable.Load().segments.parts {
		for _, c := range p.columns {
			c.sketch.Store(sparse)
		}
	}
	file, err := encodeManifest(f.durable.Load(), false)
	check(t, err)
	e := encoder{bytes: file[len(manifestHeader) : len(file)-8]}
	e.position(1, catalog.Position{Last: 32, Called: true})
	return e.bytes
}
