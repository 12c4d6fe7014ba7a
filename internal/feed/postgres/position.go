package postgres

import (
	"math/bits"
	"strings"

	"github.com/jackc/pglogrepl"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

const beforeSystem = " of "

// position says that each transaction whose commit starts before a place has been applied.
type position struct {
	at lsn
	// system is the identifier of the cluster whose log is meant.
	system string
}

// append appends the stored form, such as "0/1A2B3C8 of 7312345678901234567".
func (p position) append(dst []byte) []byte {
	dst = appendHex(append(appendHex(dst, uint32(p.at>>32)), '/'), uint32(p.at))
	return append(append(dst, beforeSystem...), p.system...)
}

func appendHex(dst []byte, n uint32) []byte {
	for shift := (bits.Len32(n|1) - 1) &^ 3; shift >= 0; shift -= 4 {
		dst = append(dst, "0123456789ABCDEF"[n>>shift&15])
	}
	return dst
}

func parsePosition(text string) (position, error) {
	place, system, ok := strings.Cut(text, beforeSystem)
	at, err := pglogrepl.ParseLSN(place)
	if !ok || err != nil {
		return position{}, feed.Lasting(pgerr.New(pgerr.ObjectNotInPrerequisiteState, `the subscription's position "%s" is not one of PostgreSQL`, text))
	}
	return position{at, system}, nil
}
