package ingest

import (
	"encoding/binary"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/types"
)

// The years whose dates are looked up.
const (
	firstYear = 1800
	yearCount = 400
)

// monthStarts has the date of each month's first day, and of the day after the last month.
type monthStarts [12*yearCount + 1]int32

var months = sync.OnceValue(func() *monthStarts {
	var starts monthStarts
	for i := range starts {
		starts[i] = int32(types.DateOf(firstYear+i/12, 1+i%12, 1))
	}
	return &starts
})

// pairs returns a word in which each byte is the number that its digit and the next one make.
func pairs(w uint64) uint64 { return w*10 + w>>8 }

// date reads yyyy-mm-dd.
func (starts *monthStarts) date(text *[len(time.DateOnly)]byte) (days int64, ok bool) {
	// The words are yyyy-mm- and yy-mm-dd, and their hyphens become zeros.
	head := binary.LittleEndian.Uint64(text[:]) ^ 0x2d30302d30303030
	tail := binary.LittleEndian.Uint64(text[2:]) ^ 0x30302d30302d3030
	malformed := notDigits(head) | notDigits(tail) | head&0xff0000ff00000000
	head, tail = pairs(head), pairs(tail)
	year, month, day := head&0xff*100+tail&0xff-firstYear, tail>>24&0xff-1, tail>>48&0xff-1
	if malformed != 0 || year >= yearCount || month >= 12 {
		return 0, false
	}
	first, next := starts[12*year+month], starts[12*year+month+1]
	return int64(first) + int64(day), day < uint64(next-first)
}

func (vs *values) quickDates(elements []int64, row int) int {
	const size = len(time.DateOnly)
	starts, data, fields, stride := months(), vs.data, vs.fields, vs.stride
	for ; row < len(elements); row++ {
		f := fields[row*stride]
		ok := f.end-f.start == uint32(size)
		if ok {
			elements[row], ok = starts.date((*[size]byte)(data[f.start:f.end]))
		}
		if !ok {
			break
		}
	}
	return row
}

// quickTimestamps leaves to types a local time in any zone but UTC.
func (vs *values) quickTimestamps(withZone bool) quickRun[int64] {
	starts, needsOffset := months(), withZone && !types.IsUTC(vs.block.zone)
	return func(elements []int64, row int) int {
		for ; row < len(elements); row++ {
			f := vs.at(row)
			if int(f.end-f.start) < len(time.DateTime) {
				break
			}
			local, rest, ok := starts.timestamp(vs.data[f.start:f.end])
			offset, known := plainOffset(rest)
			if !ok || !known || len(rest) == 0 && needsOffset {
				break
			}
			if elements[row] = local; withZone {
				elements[row] -= offset
			}
		}
		return row
	}
}

// timestamp reads yyyy-mm-dd hh:mm:ss and up to six more digits, and returns what follows.
func (starts *monthStarts) timestamp(text []byte) (micros int64, rest []byte, ok bool) {
	const date = len(time.DateOnly)
	days, ok := starts.date((*[date]byte)(text))
	w := binary.LittleEndian.Uint64(text[date+1:]) ^ 0x30303a30303a3030
	malformed := notDigits(w) | w&0x0000ff0000ff0000
	w = pairs(w)
	hour, minute, second := int64(w&0xff), int64(w>>24&0xff), int64(w>>48&0xff)
	ok = ok && malformed == 0 && (text[date] == ' ' || text[date] == 'T') && hour < 24 && minute < 60 && second < 60
	micros = days*types.MicrosPerDay + ((hour*60+minute)*60+second)*types.MicrosPerSecond
	if rest = text[len(time.DateTime):]; len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		const most = 6
		n, fraction := 0, int64(0)
		for rest = rest[1:]; n < min(most, len(rest)) && isDigit(rest[n]); n++ {
			fraction = fraction*10 + int64(rest[n]-'0')
		}
		micros, rest = micros+fraction*types.Pow10[most-n], rest[n:]
	}
	return micros, rest, ok
}

// plainOffset reads nothing, Z, or a sign and hh or hh:mm, as microseconds east.
func plainOffset(text []byte) (offset int64, ok bool) {
	if len(text) < len("+hh") {
		return 0, len(text) == 0 || string(text) == "Z"
	}
	pair := func(i int, most int64) int64 {
		n := int64(text[i]-'0')*10 + int64(text[i+1]-'0')
		ok = ok && isDigit(text[i+1]) && n <= most
		return n
	}
	ok = text[0] == '+' || text[0] == '-'
	offset = pair(1, 15) * types.MicrosPerHour
	if len(text) == len("+hh:mm") && text[3] == ':' {
		offset += pair(4, 59) * types.MicrosPerMinute
	} else if len(text) != len("+hh") {
		return 0, false
	}
	if text[0] == '-' {
		offset = -offset
	}
	return offset, ok
}
