package backup

import (
	"context"
	"io"
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/storage"
)

// Image returns the backup for restoring. Each file is checked as it is read.
func (b *Backup) Image() storage.Image {
	image := storage.Image{Meta: b.Meta, Databases: map[uint64]storage.DatabaseImage{}}
	for id := range b.Databases {
		image.Databases[id] = savedDatabase{b, id}
	}
	return image
}

type savedDatabase struct {
	backup *Backup
	id     uint64
}

func (s savedDatabase) Segments() []uint64 {
	return slices.Sorted(maps.Keys(s.backup.Databases[s.id].Segments))
}

func (s savedDatabase) WriteSegment(w io.Writer, id uint64) error {
	return s.backup.dir.copy(w, segmentName(s.id, id), s.backup.Databases[s.id].Segments[id])
}

func (s savedDatabase) WriteManifest(w io.Writer) error {
	return s.backup.dir.copy(w, manifestName(s.backup.Number, s.id), s.backup.Databases[s.id].Manifest)
}

// copy writes out a file, and fails at the end if that did not have its digest.
func (d *Dir) copy(w io.Writer, name string, want digest) error {
	file, err := d.files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	got, err := digestOf(w, func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(file, 0, file.Size()))
		return err
	})
	if err == nil && got != want {
		return d.damaged(name)
	}
	return err
}

// Check reads every file of every backup, a shared one only once. It gives each
// backup to report with its faults, or nil if its index is among them.
func (d *Dir) Check(ctx context.Context, report func(number int, b *Backup, faults []error)) error {
	numbers, err := d.Numbers()
	if err == nil && len(numbers) == 0 {
		_, err = d.Backup(0)
	}
	if err != nil {
		return err
	}
	type version struct {
		name string
		digest
	}
	checked := map[version]error{}
	for _, number := range numbers {
		b, err := d.readIndex(number)
		if err != nil {
			report(number, nil, []error{err})
			continue
		}
		var faults []error
		files := b.files()
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			v := version{name, files[name]}
			if _, done := checked[v]; !done {
				checked[v] = d.copy(io.Discard, name, v.digest)
			}
			if checked[v] != nil {
				faults = append(faults, checked[v])
			}
		}
		report(number, b, faults)
	}
	return nil
}
