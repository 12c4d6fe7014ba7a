package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/sql/parse"
)

// edits holds changes to a text, by where each begins. None may overlap.
type edits map[parse.Pos]edit

type edit struct {
	end  parse.Pos
	text string
}

// apply returns the changed form of a text that begins at start.
func (changes edits) apply(text string, start parse.Pos) string {
	var kept strings.Builder
	write := func(piece string) {
		// Only quotes may have kept two tokens apart.
		if before := kept.String(); before != "" && piece != "" && isWordByte(before[len(before)-1]) && isWordByte(piece[0]) {
			kept.WriteByte(' ')
		}
		kept.WriteString(piece)
	}
	done := start
	for _, at := range slices.Sorted(maps.Keys(changes)) {
		write(text[done-start : at-start])
		write(changes[at].text)
		done = changes[at].end
	}
	write(text[done-start:])
	return kept.String()
}

func isWordByte(c byte) bool {
	return c == '$' || c == '_' || c-'0' < 10 || c|0x20-'a' < 26 || c >= 0x80
}
