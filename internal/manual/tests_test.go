package manual

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// namedTest is such as `storage/wal.TestTornTail`, with a package under internal.
var namedTest = regexp.MustCompile("`([a-z/]+\\.(?:Test|Fuzz)\\w+)`")

func TestNamedTestsExist(t *testing.T) {
	for _, page := range allPages(t) {
		for _, named := range find(namedTest, prose(t, page)) {
			dir, name, _ := strings.Cut(named, ".")
			files, _ := filepath.Glob(filepath.Join("..", dir, "*_test.go"))
			if !slices.ContainsFunc(files, func(file string) bool { return strings.Contains(read(t, file), "\nfunc "+name+"(") }) {
				t.Errorf("%s: there is no %s", page, named)
			}
		}
	}
}
