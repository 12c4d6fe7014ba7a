package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is for the linker's -X to set, in a build that Go cannot stamp.
var version string

// describeVersion returns the release or commit, and what it was built with and for.
func describeVersion() string {
	var stamped string
	if info, ok := debug.ReadBuildInfo(); ok {
		stamped = info.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", cmp.Or(version, stamped, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
