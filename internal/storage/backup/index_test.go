package backup

import (
	"encoding/json"
	"io/fs"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

func FuzzIndex(f *testing.F) {
	seed, err := json.Marshal(Backup{
		Format: formatVersion, Number: 1,
		Meta:      []meta.Entry{{Key: "storage/format", Value: []byte("1")}, {Key: "tenant/header", Value: []byte(`{"format":1}`)}},
		Databases: map[uint64]database{2: {Manifest: digest{10, 11}, Segments: map[uint64]digest{3: {12, 13}, 1 << 63: {}}}, 4: {}},
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, body []byte) {
		b, err := new(Dir).decodeIndex(1, slices.Concat(checksumLine(body), []byte("\n"), body))
		if pgerr.Is(err, pgerr.DataCorrupted) || pgerr.Is(err, pgerr.FeatureNotSupported) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		restored, files := 0, b.files()
		for _, database := range b.Image().Databases {
			restored += 1 + len(database.Segments())
		}
		if restored != len(files) {
			t.Errorf("a restore reads %d files, and a check %d", restored, len(files))
		}
		for name := range files {
			if !fs.ValidPath(name) {
				t.Errorf("%q is outside the directory", name)
			}
		}
	})
}
