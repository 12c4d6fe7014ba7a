package postgres

import (
	"bytes"
	"fmt"

	"github.com/terrace/terrace/internal/sql/parse"
)

const (
	// minBacklog is the length of log from which reading in bulk pays.
	minBacklog = 4 << 20
	// maxBulk is the most log that one reading covers, from the oldest open transaction on.
	// The source keeps the changes in a temporary file meanwhile.
	maxBulk = 512 << 20
)

// catchUp takes a backlog through SQL, before the stream starts. There the source makes
// system calls for each change, which take twice as long as decoding it.
func (r *run) catchUp() error {
	for {
		from := r.position.at
		slot, _, err := r.watch.slotState(r.ctx)
		if err != nil || slot.End < from+minBacklog {
			return err
		}
		if err := r.readBulk(); err != nil || r.position.at < from+minBacklog {
			return err
		}
		if err := r.flush(); err != nil {
			return err
		}
	}
}

// readBulk applies some of the changes after the position, which must be durable. If the
// source declines, as it may for want of room or of a privilege, it leaves them to the stream.
func (r *run) readBulk() error {
	c, err := r.source.connect(r.ctx, ordinary)
	if err != nil {
		return nil
	}
	defer c.close()
	from, name := r.position.at, parse.QuoteText(r.source.slot)
	if c.execute(r.ctx, fmt.Sprintf("SELECT pg_replication_slot_advance(%s, '%v')", name, from)) != nil {
		return nil
	}
	slot, _, err := r.source.slotState(r.ctx, c)
	to := min(slot.End, slot.Restart+maxBulk)
	// The function starts at the slot, which a standby advances only as far as it has replayed.
	if err != nil || slot.Confirmed != from || to < from+minBacklog {
		return err
	}
	rows := &bulk{run: r}
	_, err = c.CopyTo(r.ctx, rows, fmt.Sprintf(`COPY (SELECT data FROM pg_logical_slot_peek_binary_changes(%s, '%v', NULL,
		'proto_version', '1', 'publication_names', %s)) TO STDOUT (FORMAT binary)`, name, to, r.source.publicationNames()))
	if rows.err != nil || !rows.begun {
		return rows.err
	}
	return translate(err)
}

// bulk takes a binary COPY of one column, a row at a time, and handles the message in each.
type bulk struct {
	run     *run
	message message
	begun   bool
	err     error
}

var (
	bulkHeader  = []byte("PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00")
	bulkTrailer = []byte{0xff, 0xff}
)

func (b *bulk) Write(row []byte) (int, error) {
	b.err = b.take(row)
	return len(row), b.err
}

func (b *bulk) take(row []byte) error {
	if !b.begun {
		// All has been decoded by now, so a slot that is still in place was in place then.
		if err := b.run.watch.checkSlot(b.run.ctx, b.run.position.at); err != nil {
			return err
		}
		row, b.begun = bytes.TrimPrefix(row, bulkHeader), true
	}
	if bytes.Equal(row, bulkTrailer) {
		return nil
	}
	fields := reader{rest: row}
	if fields.uint16() != 1 || int(fields.uint32()) != len(fields.rest) {
		return errMalformed
	}
	if err := b.message.decodeData(fields.rest); err != nil {
		return err
	}
	return b.run.handle(&b.message)
}
