package setting

import (
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// maxStoredBytes bounds the settings of a role or a database, which all stay in memory.
const maxStoredBytes = 8 << 10

var byteShifts = map[string]int{"B": 0, "": 10, "kB": 10, "MB": 20, "GB": 30, "TB": 40}

// ParseBytes reads an amount of memory, whose unit is kB unless it has one.
func ParseBytes(name, text string) (int64, error) {
	digits := strings.TrimRight(text, "kMGTB")
	shift, known := byteShifts[text[len(digits):]]
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if bytes := number * float64(int64(1)<<shift); err == nil && known && (bytes == 0 || bytes >= 1 && bytes < 1<<62) {
		return int64(bytes), nil
	}
	return 0, invalid(name, text).WithHint(`Valid units for this parameter are "B", "kB", "MB", "GB", and "TB".`)
}

// CheckSize fails if settings are too large to store.
func CheckSize(settings map[string]string) error {
	bytes := 0
	for name, value := range settings {
		bytes += len(name) + len(value)
	}
	if bytes > maxStoredBytes || len(settings) > maxCustom/4 {
		return pgerr.New(pgerr.ProgramLimitExceeded, "at most %d settings of %d bytes in all can be stored together", maxCustom/4, maxStoredBytes)
	}
	return nil
}
