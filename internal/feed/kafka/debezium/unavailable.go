package debezium

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"strconv"

	"github.com/terrace/terrace/internal/jsondoc"
)

const placeholder = "__debezium_unavailable_value"

// The placeholder as a text, as bytes, as an hstore, and as the UUID that is named after it.
var (
	asText   = strconv.Quote(placeholder)
	asBytes  = strconv.Quote(base64.StdEncoding.EncodeToString([]byte(placeholder)))
	asHstore = strconv.Quote("{" + asText + ":" + asText + "}")
	asUUID   = func() string {
		id := md5.Sum([]byte(placeholder))
		id[6], id[8] = id[6]&0x0f|0x30, id[8]&0x3f|0x80
		return fmt.Sprintf(`"%x-%x-%x-%x-%x"`, id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	}()
)

// IsUnavailable reports whether valid JSON stands for a value that an update has left
// as it was, and that the source's log therefore lacks.
func IsUnavailable(value string) bool {
	switch {
	case len(value) < len(asText):
		return false
	case value[0] != '[':
		return value == asText || value == asBytes || value == asHstore
	}
	items := jsondoc.Items(value)
	if items.Next() && (items.Value == asText || items.Value == asBytes || items.Value == asUUID) {
		return !items.Next()
	}
	// An array of integers has the placeholder's bytes.
	items = jsondoc.Items(value)
	var digits [3]byte
	for i := range len(placeholder) {
		if !items.Next() || items.Value != string(strconv.AppendInt(digits[:0], int64(placeholder[i]), 10)) {
			return false
		}
	}
	return !items.Next()
}
