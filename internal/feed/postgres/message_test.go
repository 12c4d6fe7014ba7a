package postgres

import (
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
)

func data(parts ...string) []byte {
	return []byte("w" + strings.Repeat("\x00", 24) + strings.Join(parts, ""))
}

const (
	oid7  = "\x00\x00\x00\x07"
	at9   = "\x00\x00\x00\x00\x00\x00\x00\x09"
	at300 = "\x00\x00\x00\x00\x00\x00\x01\x2c"
	tuple = "\x00\x03t\x00\x00\x00\x02abnu"
)

var values = []value{{textValue, []byte("ab")}, {kind: nullValue}, {kind: unchangedValue}}

var messages = []struct {
	frame []byte
	want  message
}{
	{[]byte("k" + at300 + at9 + "\x01"), message{kind: keepalive, at: 300, urgent: true}},
	{data("B", at300, at9, oid7), message{kind: beginMessage, at: 300, time: 9, transaction: 7}},
	{data("C\x00", at9, at300, at9), message{kind: commitMessage, at: 300, time: 9}},
	{data("I", oid7, "N", tuple), message{kind: insertMessage, relation: 7, row: values}},
	{data("U", oid7, "N", tuple), message{kind: updateMessage, relation: 7, row: values}},
	{data("U", oid7, "K", tuple, "N", tuple), message{kind: updateMessage, relation: 7, old: values, row: values}},
	{data("D", oid7, "O", tuple), message{kind: deleteMessage, relation: 7, old: values}},
	{data("T\x00\x00\x00\x02\x00", oid7, oid7), message{kind: truncateMessage, truncated: []uint32{7, 7}}},
	{
		data("R", oid7, "public\x00t\x00d\x00\x01", "\x01id\x00", oid7, "\xff\xff\xff\xff"),
		message{kind: relationMessage, relation: 7, columns: []wireColumn{{"id", 7, -1, true}}},
	},
}

func TestDecode(t *testing.T) {
	for _, test := range messages {
		var m message
		err := m.decode(test.frame)
		if m.data = nil; err != nil || !reflect.DeepEqual(m, test.want) {
			t.Errorf("%q gave %+v, %v", test.frame, m, err)
		}
		for n := range test.frame {
			if m.decode(test.frame[:n]) == nil {
				t.Errorf("%q passes for a message", test.frame[:n])
			}
		}
	}
}

func TestChangesAllocateNothing(t *testing.T) {
	var m message
	frame, p := data("U", oid7, "K", tuple, "N", tuple), position{1 << 40, "7"}
	marked := p.append(nil)
	if n := testing.AllocsPerRun(10, func() { _, marked = m.decode(frame), p.append(marked[:0]) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzDecode(f *testing.F) {
	for _, test := range messages {
		f.Add(test.frame)
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		var m message
		if _ = m.decode(frame); len(m.old)+len(m.row)+len(m.columns)+len(m.truncated) > len(frame) {
			t.Errorf("%d bytes gave %+v", len(frame), m)
		}
	})
}

func TestPositionsReadBack(t *testing.T) {
	readsBack := func(at lsn, shift uint8) bool {
		p := position{at >> (shift % 65), "7312"}
		got, err := parsePosition(string(p.append(nil)))
		return err == nil && got == p && string(p.append(nil)) == p.at.String()+" of 7312"
	}
	if err := quick.Check(readsBack, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
