package kafka

import (
	"cmp"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/feed/kafka/debezium"
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// sink takes what records turn into, in their order.
type sink interface {
	Add(feed.Changes) error
	Truncate() error
	Reject(feed.Record, error) error
}

type tableSink struct {
	*feed.Table
	feed *feed.Feed
}

func (s tableSink) Reject(r feed.Record, reason error) error { return s.feed.Reject(r, reason) }

// decoder turns records into batches of changes.
type decoder struct {
	sink    sink
	format  format
	columns []catalog.Column
	// key has the places in columns of the primary key.
	key []int
	// noTruncate, unless it is nil, is why a truncate is rejected.
	noTruncate error

	objects *ingest.Objects
	events  *debezium.Reader
	row     rowCoding
	// entries has the records of the batch being gathered, and changes all else of it but the values.
	entries []entry
	changes feed.Changes
	// slice and keyed are scratch.
	slice *vector.Batch
	keyed []byte
}

// entry is a record whose rows and gaps end at these places in the batch.
type entry struct {
	record     *feed.Record
	rows, gaps int
	failure    error
}

// mostRows is how many changes a record can be.
const mostRows = 2

func openDecoder(f *feed.Feed, format format) (*decoder, error) {
	target := f.Subscription().Target
	table, err := f.Open(target, nil)
	if err != nil {
		return nil, err
	}
	database, err := f.Catalog()
	if err != nil {
		return nil, err
	}
	d, err := newDecoder(tableSink{table, f}, format, table.Columns(), database.Table(target).Key)
	return d, feed.Lasting(err)
}

func newDecoder(sink sink, format format, columns []catalog.Column, key []catalog.ColumnID) (_ *decoder, err error) {
	d := &decoder{sink: sink, format: format, columns: columns}
	table := &debezium.Table{Stated: format.encodings, SameTypes: format.sameTypes}
	var classes []types.Class
	for i, c := range columns {
		table.Columns, classes = append(table.Columns, ingest.Column{Name: c.Name, Type: c.Type}), append(classes, c.Type.Class())
		if slices.Contains(key, c.ID) {
			d.key, table.KeyName = append(d.key, i), c.Name
		}
	}
	if len(d.key) < len(key) {
		return nil, pgerr.Unsupported("following Kafka into a table with a generated column in its primary key")
	}
	for name := range format.encodings {
		if !slices.ContainsFunc(columns, func(c catalog.Column) bool { return c.Name == name }) {
			return nil, pgerr.New(pgerr.UndefinedColumn, `column "%s" of the option encodings does not exist`, name)
		}
	}
	if d.objects, err = ingest.NewObjects(table.Columns, format.ignoreUnknown); err != nil {
		return nil, err
	}
	table.ColumnOf = d.objects.ColumnOf
	d.events, d.slice = debezium.NewReader(table), vector.NewBatch(classes, nil)
	return d, nil
}

// decode gives the sink each record, as changes or as rejected.
func (d *decoder) decode(records []feed.Record) error {
	for i := range records {
		if d.objects.Full(mostRows) || len(d.entries) == vector.BlockRows {
			if err := d.flush(); err != nil {
				return err
			}
		}
		c := &d.changes
		rows, gaps := len(c.Ops), len(c.Gaps)
		truncates, failure := d.add(&records[i])
		if failure != nil {
			d.objects.Cut(rows)
			c.Ops, c.Records, c.Gaps = c.Ops[:rows], c.Records[:rows], c.Gaps[:gaps]
		}
		if !truncates || failure != nil {
			d.entries = append(d.entries, entry{record: &records[i], rows: len(c.Ops), gaps: len(c.Gaps), failure: failure})
		} else if err := d.truncate(); err != nil {
			return err
		}
	}
	return d.flush()
}

func (d *decoder) truncate() error {
	if err := d.flush(); err != nil {
		return err
	}
	return d.sink.Truncate()
}

// flush decodes the batch, and passes on the stretches of it between the bad records.
func (d *decoder) flush() error {
	if len(d.entries) == 0 {
		return nil
	}
	batch, failures := d.objects.Decode(types.TimestampFrom(time.Now()))
	var from, to entry
	for _, e := range d.entries {
		if failure := cmp.Or(e.failure, cmp.Or(failures[to.rows:e.rows]...)); failure != nil {
			if err := d.pass(batch, from, to); err != nil {
				return err
			}
			if err := d.sink.Reject(*e.record, failure); err != nil {
				return err
			}
			from = e
		}
		to = e
	}
	err := d.pass(batch, from, to)
	c := &d.changes
	clear(c.Records)
	d.entries, c.Ops, c.Records, c.Gaps = d.entries[:0], c.Ops[:0], c.Records[:0], c.Gaps[:0]
	return err
}

// pass adds the changes after one entry, up to those of another.
func (d *decoder) pass(batch *vector.Batch, from, to entry) error {
	if from.rows == to.rows {
		return nil
	}
	if to.rows-from.rows < batch.Rows {
		d.slice.Slice(batch, from.rows, to.rows)
		batch = d.slice
	}
	c := &d.changes
	gaps := c.Gaps[from.gaps:to.gaps]
	for i := range gaps {
		gaps[i].Row -= int32(from.rows)
	}
	return d.sink.Add(feed.Changes{Batch: batch, Ops: c.Ops[from.rows:to.rows], Gaps: gaps, Records: c.Records[from.rows:to.rows]})
}
