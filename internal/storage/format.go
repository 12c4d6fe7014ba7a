package storage

import (
	"strconv"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant"
)

// formatVersion is that of the directory's layout, of manifests and of the log's records.
// It also rises with that of any other stored format: a start reads no segment, and a
// node no database, so only this number can refuse the whole store in time.
const formatVersion = 1

// CheckFormat refuses the metadata of a store, or of a backup, that this release cannot
// read. It comes before any write.
func CheckFormat(r meta.Reader) error {
	format, err := r.Get(formatKey)
	if err != nil {
		return err
	}
	if current := strconv.Itoa(formatVersion); format != nil && string(format) != current {
		return pgerr.OtherFormat("the store", string(format), current)
	}
	return tenant.CheckFormat(r)
}

func putFormat(tx meta.Tx) error { return tx.Put(formatKey, []byte(strconv.Itoa(formatVersion))) }
