package backup

import (
	"context"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

// Add backs up a store that may be in use, and returns the bytes that it had to
// copy. If it fails or is cut short, the earlier backups are as they were.
func (d *Dir) Add(ctx context.Context, store *storage.Store) (b *Backup, copied int64, err error) {
	numbers, err := d.Numbers()
	if err != nil {
		return nil, 0, err
	}
	w := writer{dir: d}
	if w.present, err = d.reusable(numbers); err != nil {
		return nil, 0, err
	}
	image, release, err := store.Image()
	if err != nil {
		return nil, 0, err
	}
	defer release()
	b = &Backup{
		Format: formatVersion, Number: slices.Max(append(numbers, 0)) + 1, Time: time.Now().UTC(),
		Meta: image.Meta, Databases: map[uint64]database{}, dir: d,
	}
	for id, source := range image.Databases {
		if b.Databases[id], err = w.database(ctx, b.Number, id, source); err != nil {
			return nil, 0, err
		}
	}
	return b, w.copied, d.writeIndex(b)
}

// reusable returns the files of the backups that are still there at their size.
// Any other is copied again, which also mends the older backups that need it.
func (d *Dir) reusable(numbers []int) (map[string]digest, error) {
	listed := map[string]digest{}
	for _, number := range numbers {
		b, err := d.readIndex(number)
		if err == nil {
			maps.Copy(listed, b.files())
		} else if !pgerr.Is(err, pgerr.DataCorrupted) {
			return nil, err
		}
	}
	files, err := d.files.List(segmentsDir)
	present := map[string]digest{}
	for _, f := range files {
		if digest, ok := listed[f.Name]; ok && digest.Size == f.Size {
			present[f.Name] = digest
		}
	}
	return present, err
}

type writer struct {
	dir     *Dir
	present map[string]digest
	copied  int64
}

func (w *writer) database(ctx context.Context, number int, id uint64, source storage.DatabaseImage) (db database, err error) {
	db.Segments = map[uint64]digest{}
	for _, segment := range source.Segments() {
		write := func(to io.Writer) error { return source.WriteSegment(to, segment) }
		if db.Segments[segment], err = w.put(ctx, segmentName(id, segment), write); err != nil {
			return db, err
		}
	}
	db.Manifest, err = w.put(ctx, manifestName(number, id), source.WriteManifest)
	return db, err
}

// put writes a file, unless it is there already.
func (w *writer) put(ctx context.Context, name string, write func(io.Writer) error) (digest, error) {
	if digest, ok := w.present[name]; ok || ctx.Err() != nil {
		return digest, context.Cause(ctx)
	}
	file, err := w.dir.files.Create(name)
	if err != nil {
		return digest{}, err
	}
	defer file.Abort()
	digest, err := digestOf(file, write)
	if err != nil {
		return digest, err
	}
	w.copied += digest.Size
	return digest, file.Commit()
}

// digestOf passes on what write writes, and returns its digest.
func digestOf(to io.Writer, write func(io.Writer) error) (digest, error) {
	d := &digester{to: to, hasher: xxh3.New()}
	err := write(d)
	return digest{Size: d.size, Hash: d.hasher.Sum64()}, err
}

type digester struct {
	to     io.Writer
	hasher *xxh3.Hasher
	size   int64
}

func (d *digester) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	_, _ = d.hasher.Write(p) // It never fails.
	return d.to.Write(p)
}

// Prune deletes all but the latest keep backups, or none for zero, and then each
// file that no backup needs, such as those of one that was cut short.
func (d *Dir) Prune(keep int) error {
	numbers, err := d.Numbers()
	for ; err == nil && keep > 0 && len(numbers) > keep; numbers = numbers[1:] {
		err = d.files.Remove(indexName(numbers[0]))
	}
	if err != nil {
		return err
	}
	needed := map[string]digest{}
	for _, number := range numbers {
		b, err := d.readIndex(number)
		if err != nil {
			return err
		}
		maps.Copy(needed, b.files())
	}
	// Opening the marker syncs the directory, so no index returns without its files.
	if err := touchMarker(d.files); err != nil {
		return err
	}
	for _, dir := range []string{manifestsDir, segmentsDir} {
		files, err := d.files.List(dir)
		for i := 0; i < len(files) && err == nil; i++ {
			if _, ok := needed[files[i].Name]; !ok {
				err = d.files.Remove(files[i].Name)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
