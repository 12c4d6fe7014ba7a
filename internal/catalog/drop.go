package catalog

import "slices"

// Drop returns d without some objects, and without all that depends on them.
func (d *Database) Drop(objects ...Object) *Database {
	if len(objects) == 0 {
		return d
	}
	objects = slices.Clip(objects)
	for _, dependency := range d.Dependents(objects...) {
		objects = append(objects, dependency.Dependent)
	}
	next := d.next()
	for _, o := range d.withSequences(objects) {
		switch old := next.Table(o.Table); {
		case next.Enum(o.Enum) != nil:
			next.enterEnum(next.Enum(o.Enum), nil)
		case old == nil:
		case o.IsRelation():
			next.put(old, nil)
		default:
			table := old.Clone()
			table.drop(o)
			next.put(old, &table)
		}
	}
	return next
}

// drop removes a part, unless it is gone.
func (t *Table) drop(o Object) {
	t.Policies = slices.DeleteFunc(t.Policies, func(p Policy) bool { return p.Name == o.Policy })
	t.Indexes = slices.DeleteFunc(t.Indexes, func(x Index) bool { return x.Name == o.Index })
	t.Checks = slices.DeleteFunc(t.Checks, func(c Check) bool { return c.Name == o.Check })
	t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(k ForeignKey) bool { return k.Name == o.ForeignKey })
	switch i := t.Position(o.Column); {
	case o.Key:
		t.dropKey()
	case i >= 0 && o.Default:
		t.Columns[i].Default, t.Columns[i].Needs = "", nil
	case i >= 0:
		t.dropColumn(i)
	}
}

// dropKey also drops a sort key that is no more than the default.
func (t *Table) dropKey() {
	if slices.Equal(t.SortKey, t.Key) {
		t.SortKey = nil
	}
	t.Key, t.KeyName, t.KeyComment, t.KeyIndexComment = nil, "", "", ""
}

// dropColumn also drops the indexes and constraints on a column, and cuts the
// sort key short there.
func (t *Table) dropColumn(i int) {
	id := t.Columns[i].ID
	t.Columns = slices.Delete(t.Columns, i, i+1)
	t.Indexes = slices.DeleteFunc(t.Indexes, func(x Index) bool { return slices.Contains(x.Columns, id) || slices.Contains(x.Reads, id) })
	t.Checks = slices.DeleteFunc(t.Checks, func(c Check) bool { return slices.Contains(c.Columns, id) })
	t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(k ForeignKey) bool { return slices.Contains(k.Columns, id) })
	if slices.Contains(t.Key, id) {
		t.dropKey()
	}
	if n := slices.Index(t.SortKey, id); n == 0 {
		t.SortKey = t.Key
	} else if n > 0 {
		t.SortKey = t.SortKey[:n]
	}
}
