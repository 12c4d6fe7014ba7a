package postgres

import (
	"bytes"
	"errors"
	"slices"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// relation is the stream's description of a table, which holds until it sends another.
type relation struct {
	oid     uint32
	columns []wireColumn
	// leaf, for the root of partitions, is the one that was described with it.
	leaf uint32
}

// target is the way from one description's tuples into a table.
type target struct {
	*feed.Table
	relation *relation
	// old and row have a field for each column. Those past the tuple's hold the value of older rows.
	old, row []feed.Field
	// key and notNull list columns.
	key, notNull []int
	// blind says that some partition's old rows cannot be found from what it sends.
	blind bool
}

func (r *run) describe(m *message) {
	if r.described != nil {
		r.described.leaf = m.relation
	}
	r.described = &relation{oid: m.relation, columns: slices.Clone(m.columns)}
	r.relations[m.relation] = r.described
}

// change takes one change from the stream. That of a table which is unknown so far will be in its copy.
func (r *run) change(oid uint32, m *message) error {
	r.described = nil
	rel := r.relations[oid]
	if rel == nil {
		return errMalformed
	}
	if m.kind == truncateMessage {
		// The tables of one TRUNCATE are described one after the other.
		rel.leaf = 0
	}
	if t := r.byOID[oid]; t != nil && t.copy != nil {
		return r.hold(rel, m)
	}
	return r.apply(rel, m)
}

// apply gives a change to its table, if that is following.
func (r *run) apply(rel *relation, m *message) error {
	t := r.byOID[rel.oid]
	if t == nil {
		return nil
	}
	for inspected := false; ; inspected = true {
		if err := r.aim(t, rel); err != nil || t.state != feed.Following {
			return err
		}
		if m.kind == truncateMessage {
			return r.truncate(t, m.transaction)
		}
		err := r.write(t, m)
		if err == nil {
			return nil
		} else if _, unread := errors.AsType[*feed.FieldError](err); !unread {
			return err
		} else if inspected {
			return r.refuse(t, err)
		}
		// Nothing is sent when an enum gains a label.
		if err := r.inspect(t); err != nil {
			return err
		}
	}
}

// aim gives a table that is following its target for a description, or stops it.
func (r *run) aim(t *table, rel *relation) error {
	if t.target != nil && t.target.relation == rel || t.state != feed.Following {
		return nil
	}
	if t.checked <= r.commit || rel.fit(t.shape) != following {
		if err := r.inspect(t); err != nil || t.state != feed.Following {
			return err
		}
	}
	if v := rel.fit(t.shape); v != following {
		return r.set(t, v, t.shape)
	}
	into, err := r.feed.Open(t.id, t.shape.columnNames())
	if err != nil {
		return r.refuse(t, err)
	}
	d, err := r.feed.Catalog()
	if err != nil {
		return err
	}
	def := d.Table(t.id)
	if !slices.Equal(slices.Sorted(slices.Values(keyIn(def, t.shape))), slices.Sorted(slices.Values(def.Key))) {
		return r.set(t, stale("its primary key here is not the source's"), t.shape)
	}
	if def.VersionColumn != 0 && !t.toldOfVersions {
		t.toldOfVersions = true
		r.feed.Notice(pgerr.New(pgerr.Warning, "table %s has a version_column, so it ignores the source's changes that have a lower version", t.shape.name))
	}
	t.target = newTarget(into, rel, t.shape)
	return nil
}

func newTarget(into *feed.Table, rel *relation, s *shape) *target {
	t := &target{Table: into, relation: rel, blind: slices.ContainsFunc(s.Leaves, func(l leaf) bool { return !s.identifies(l.Identity) })}
	for i, local := range into.Columns() {
		field := feed.Field{Kind: feed.Null}
		if !local.Missing.IsNull() {
			field = feed.Field{Text: types.AppendText(nil, local.Missing, local.Type, nil)}
		}
		t.old, t.row = append(t.old, field), append(t.row, field)
		if slices.Contains(s.Key, local.Name) {
			t.key = append(t.key, i)
		} else if local.NotNull && s.Columns[i].NotNull {
			t.notNull = append(t.notNull, i)
		}
	}
	return t
}

// write applies an insert, an update or a delete.
func (r *run) write(table *table, m *message) error {
	t := table.target
	if !t.take(t.old, m.old) || !t.take(t.row, m.row) {
		return errMalformed
	}
	if m.kind != insertMessage && (t.blind || len(t.key)+len(m.old) == 0) {
		return r.set(table, stale("the replica identity of a partition does not identify the rows of the whole table"), table.shape)
	}
	if m.kind == deleteMessage {
		return t.Delete(t.old)
	}
	if !t.complete(m) && m.kind == insertMessage {
		return r.set(table, recopy("an update brought a row into its filter, without its long values"), table.shape)
	}
	for _, i := range t.notNull {
		if t.row[i].Kind == feed.Null {
			return r.allowNull(table, i, m)
		}
	}
	moved := func(i int) bool { return !bytes.Equal(t.old[i].Text, t.row[i].Text) }
	if len(m.old) > 0 && (len(t.key) == 0 || slices.ContainsFunc(t.key, moved)) {
		return t.Update(t.old, t.row)
	}
	return t.Put(t.row)
}

// take reads a tuple, if there is one, and reports whether it fits the description.
func (t *target) take(fields []feed.Field, tuple []value) bool {
	if len(tuple) != 0 && len(tuple) != len(t.relation.columns) {
		return false
	}
	for i, v := range tuple {
		switch v.kind {
		case textValue:
			fields[i] = feed.Field{Text: v.text}
		case nullValue:
			fields[i] = feed.Field{Kind: feed.Null}
		default:
			fields[i] = feed.Field{Kind: feed.Unchanged}
		}
	}
	return true
}

// complete takes the unchanged values that the old tuple has, and reports whether that was all.
func (t *target) complete(m *message) bool {
	whole := true
	for i, v := range m.row {
		if v.kind != unchangedValue {
			continue
		}
		if len(m.old) > 0 && m.old[i].kind == textValue {
			t.row[i] = t.old[i]
		} else {
			whole = false
		}
	}
	return whole
}

// allowNull applies a change from a time when the source's column was without its NOT NULL.
func (r *run) allowNull(t *table, column int, m *message) error {
	rel, now := t.target.relation, *t.shape
	now.Columns = slices.Clone(now.Columns)
	now.Columns[column].NotNull = false
	if err := r.evolve(t, &now, r.commit+1); err != nil {
		return err
	}
	return r.apply(rel, m)
}
