// Package segment owns the Parquet files that hold a table's rows. It reads only
// the files that it wrote, and gives back every value exactly; other programs
// can read them too.
//
// A file has one row group, and a column's id is its field id. Parquet's own
// checksums would leave page headers and the footer bare, so each column's
// metadata has a checksum of its whole chunk, and the eight bytes before the
// footer are a checksum of that. Nothing is decoded before it is checked.
package segment

import (
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
)

// MaxRows is the most rows in a segment.
const MaxRows = 1 << 20

// Field describes a column. The name is only for other programs.
type Field = parquetio.Field

const (
	// A file ends with the footer's checksum, the footer, its length and the magic.
	checksumBytes = 8

	versionKey    = "terrace.format"
	formatVersion = "1"
	checksumKey   = "terrace.xxh3"
)

func chunkChecksum(chunk []byte) string { return strconv.FormatUint(xxh3.Hash(chunk), 16) }

func damaged(format string, args ...any) error {
	return pgerr.New(pgerr.DataCorrupted, "segment is damaged: "+format, args...)
}
