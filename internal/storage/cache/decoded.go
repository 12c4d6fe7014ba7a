package cache

import (
	"sync"
	"weak"
)

// decoded lets readers share a column that found no room, for as long as one of
// them holds it.
type decoded struct {
	mu     sync.Mutex
	column weak.Pointer[Column]
}

func (d *decoded) get(decode Decoder) (column *Column, isFresh bool, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if column := d.column.Value(); column != nil {
		return column, false, nil
	}
	values, err := decode()
	if err != nil {
		return nil, false, err
	}
	column = Encode(values)
	d.column = weak.Make(column)
	return column, true, nil
}

// isUnused reports whether no reader has the column, or is decoding it.
func (d *decoded) isUnused() bool {
	if !d.mu.TryLock() {
		return false
	}
	defer d.mu.Unlock()
	return d.column.Value() == nil
}
