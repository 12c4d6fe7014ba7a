package kafka

import (
	"slices"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/feed/kafka/debezium"
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var (
	errKeyless = unfit("the record changes a row by its key, and the table has no primary key").
			WithDetail("Give the table the primary key that the source has.")
	errNoKey     = unfit("the record deletes a row, and has no key")
	errNoBefore  = unfit(`the event has neither a key nor all of the old row in "before"`)
	errScalarKey = unfit("the record's key is no JSON object, and the primary key has several columns")
	errNoColumn  = unfit("no key of the object matches a column")

	errUnorderedTruncate = unfit("a truncate has no place in the order of several partitions").WithDetail("Truncate the table yourself.")
	errLateTruncate      = unfit("a truncate is not replayed, since it would remove newer rows").WithDetail("Truncate the table yourself.")
)

func unfit(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.DataException, format, args...)
}

// add adds the rows of a record to the batch. After an error it may have added some.
func (d *decoder) add(r *feed.Record) (truncates bool, err error) {
	switch {
	case r.Value == nil:
		return false, d.deleteByKey(r)
	case !d.format.debezium:
		return false, d.put(r, feed.Put, vector.Borrow(r.Value), nil)
	}
	e, err := d.events.Event(vector.Borrow(r.Value))
	switch {
	case err != nil:
		return false, err
	case e.Op == debezium.Truncate:
		return true, d.noTruncate
	case e.Op == debezium.Tombstone, e.Op == debezium.Delete && r.Key != nil:
		return false, d.deleteByKey(r)
	case e.Op == debezium.Delete:
		return false, d.deleteBefore(r, e)
	// A record with a key never changes it: that is a delete and a create, which the pairer joins.
	case e.Op == debezium.Update && (len(d.key) == 0 || r.Key == nil && e.Before != ""):
		return false, d.update(r, e)
	}
	return false, d.put(r, feed.Put, e.After, e.Coding)
}

func (d *decoder) put(r *feed.Record, op feed.Op, object string, coding *debezium.Coding) error {
	row := int32(d.objects.Rows())
	gaps, err := d.addRow(r, op, object, coding)
	for _, gap := range gaps {
		d.changes.Gaps = append(d.changes.Gaps, feed.Gap{Row: row, Column: gap.Column, Kind: feed.Default})
	}
	for _, column := range d.row.unavailable {
		d.changes.Gaps = append(d.changes.Gaps, feed.Gap{Row: row, Column: column, Kind: feed.Unchanged})
	}
	if len(gaps) == len(d.columns) && d.format.ignoreUnknown {
		return errNoColumn
	}
	return err
}

// update also deletes the old row, unless the new one takes its place by the key.
func (d *decoder) update(r *feed.Record, e debezium.Event) error {
	keepsKey := len(d.key) > 0
	for _, column := range d.key {
		name := d.columns[column].Name
		old := jsondoc.Member(e.Before, name, false)
		keepsKey = keepsKey && old != "" && old == jsondoc.Member(e.After, name, false)
	}
	if keepsKey {
		return d.put(r, feed.Put, e.After, e.Coding)
	}
	if err := d.deleteBefore(r, e); err != nil {
		return err
	}
	// With no key, the delete would outdate the rejected records of every row.
	d.changes.Records[len(d.changes.Records)-1].Key = e.OldKey()
	return d.put(r, feed.Move, e.After, e.Coding)
}

// deleteBefore deletes an event's old row. Where the source has a key, that row may
// have made-up values in all other columns.
func (d *decoder) deleteBefore(r *feed.Record, e debezium.Event) error {
	switch {
	case r.Key != nil:
		return errKeyless
	case e.Before == "":
		return errNoBefore
	}
	return d.delete(r, e.Before, e.Coding)
}

func (d *decoder) deleteByKey(r *feed.Record) (err error) {
	switch {
	case len(d.key) == 0:
		return errKeyless
	case r.Key == nil:
		return errNoKey
	}
	key := vector.Borrow(r.Key)
	if err := types.CheckText(key); err != nil {
		return err
	}
	var coding *debezium.Coding
	isJSON := !d.format.textKeys
	if isJSON && d.format.debezium {
		key, coding, err = d.events.Key(key)
	} else if isJSON {
		isJSON = len(key) > 0 && (key[0] == '{' || key[0] == '"')
	}
	switch {
	case err != nil:
		return err
	case isJSON && key[0] == '{':
		return d.delete(r, key, coding)
	case len(d.key) > 1:
		return errScalarKey
	}
	d.keyed = append(jsondoc.AppendString(append(d.keyed[:0], '{'), d.columns[d.key[0]].Name), ':')
	if !isJSON {
		d.keyed = jsondoc.AppendString(d.keyed, key)
	} else if d.keyed = append(d.keyed, key...); jsondoc.Check(key) != nil {
		return jsondoc.Check(key)
	}
	d.keyed = append(d.keyed, '}')
	return d.delete(r, vector.Borrow(d.keyed), coding)
}

func (d *decoder) delete(r *feed.Record, object string, coding *debezium.Coding) error {
	row := d.objects.Rows()
	gaps, err := d.addRow(r, feed.Delete, object, coding)
	if err != nil {
		return err
	}
	for _, column := range d.key {
		if d.objects.IsNull(row, column) {
			return unfit(`the record deletes a row, and has no value for column "%s" of the primary key`, d.columns[column].Name)
		}
	}
	// No row is known to equal one that lacks a value.
	hasDefault := func(gap ingest.Gap) bool { c := &d.columns[gap.Column]; return c.Default != "" || c.IsIdentity() }
	if len(d.key) == 0 && (len(d.row.unavailable) > 0 || slices.ContainsFunc(gaps, hasDefault)) {
		return errNoBefore
	}
	return nil
}

func (d *decoder) addRow(r *feed.Record, op feed.Op, object string, coding *debezium.Coding) ([]ingest.Gap, error) {
	d.row = rowCoding{debezium: coding, unavailable: d.row.unavailable[:0]}
	if op == feed.Delete {
		d.row.only = d.key
	}
	var recoder ingest.Coding
	if coding != nil || op == feed.Delete {
		recoder = &d.row
	}
	gaps, err := d.objects.Add(object, recoder)
	if err != nil && pgerr.Is(err, pgerr.UndefinedColumn) {
		err = pgerr.From(err).WithDetail("Add the column, or set the subscription's option ignore_unknown. Debezium's events need format = 'debezium'.")
	}
	d.changes.Ops, d.changes.Records = append(d.changes.Ops, op), append(d.changes.Records, *r)
	return gaps, err
}

// rowCoding is the ingest.Coding of one row.
type rowCoding struct {
	// debezium is nil for plain JSON.
	debezium *debezium.Coding
	// only, unless it is empty, has all the columns that are read.
	only []int
	// unavailable gathers the columns that have Debezium's placeholder.
	unavailable []int32
}

func (c *rowCoding) Append(dst []byte, column int, value string) ([]byte, ingest.Reading, error) {
	switch {
	case len(c.only) > 0 && !slices.Contains(c.only, column):
		return dst, ingest.Dropped, nil
	case c.debezium == nil:
		return dst, ingest.AsWritten, nil
	case debezium.IsUnavailable(value):
		c.unavailable = append(c.unavailable, int32(column))
		return dst, ingest.Dropped, nil
	}
	return c.debezium.Append(dst, column, value)
}
