package debezium

import (
	"encoding/base64"
	"strings"

	"github.com/terrace/terrace/internal/jsondoc"
)

// A change of a row's key is a delete and a create. Each has the other's key in a header.
const (
	NewKeyHeader = "__debezium.newkey"
	OldKeyHeader = "__debezium.oldkey"
)

// oldKeyMember has, in an update that Join has made, the key of the delete's record in base64.
const oldKeyMember = `"old_record_key"`

// OldKey returns the key of the delete that an update was joined from, or nil.
func (e Event) OldKey() []byte {
	key, err := base64.StdEncoding.DecodeString(strings.Trim(e.oldKey, `"`))
	if err != nil || len(key) == 0 {
		return nil
	}
	return key
}

// Half is the delete or the create of a change of key.
type Half struct {
	// Deletes tells the one from the other.
	Deletes bool
	// keys has the old key and the new one, in a normal form.
	keys [2]string
	// recordKey is the key of its record, as it was sent.
	recordKey string
	// source is empty unless it has a place in PostgreSQL's log, which no other change has.
	source string
	// schema, which may be empty, describes row: the old one or the new one.
	schema, row string
}

// HalfOf reads a record that has one of the two headers. It returns nil for a tombstone,
// which repeats the headers of its delete, and for anything else that is no half.
func (r *Reader) HalfOf(key, value, header string) *Half {
	e, err := r.Event(value)
	h := &Half{Deletes: e.Op == Delete, keys: [2]string{r.normalKey(header), r.normalKey(key)}, recordKey: key, row: e.After}
	if h.Deletes {
		h.keys[0], h.keys[1], h.row = h.keys[1], h.keys[0], e.Before
	}
	if err != nil || h.row == "" || e.Op != Delete && e.Op != Create {
		return nil
	}
	var payload string
	if h.schema, payload = split(value); payload == "" {
		payload = jsondoc.Trim(value)
	}
	if source := jsondoc.Member(payload, "source", false); source != "" && jsondoc.Member(source, "lsn", false) != "" {
		h.source = source
	}
	return h
}

func (r *Reader) normalKey(key string) string {
	if payload, _, err := r.Key(key); err == nil {
		if normal, err := jsondoc.AppendNormal(nil, payload); err == nil {
			return string(normal)
		}
	}
	return key
}

// Precedes reports whether h is the delete, and create the create, of one change. A
// header's converter may write a key in another way than the record's does, as for a
// decimal, so the place in the log counts too.
func (h *Half) Precedes(create *Half) bool {
	return h != nil && create != nil && h.Deletes && !create.Deletes && (h.keys == create.keys || h.source != "" && h.source == create.source)
}

// Join returns the value of the one update that does what a delete and its create do.
func (h *Half) Join(create *Half) []byte {
	oldKey := `"` + base64.StdEncoding.EncodeToString([]byte(h.recordKey)) + `"`
	update := `{"op":"u","before":` + h.row + `,"after":` + create.row + `,` + oldKeyMember + `:` + oldKey + `}`
	if create.schema != "" {
		update = `{"schema":` + create.schema + `,"payload":` + update + `}`
	}
	return []byte(update)
}
